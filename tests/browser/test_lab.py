import csv
import json
import re

from playwright.sync_api import expect

from explorer.cli import recheck
from explorer.course.lab import seed_of, task_of
from explorer.text import LANGUAGES, Text
from tests.browser.harness import (
    ROOT,
    choose,
    drawn,
    free_port,
    go,
    layout_faults,
    serving,
    settle,
    tab,
)
from tests.browser.outage import connected, cut, cuttable, unnoticed
from tests.browser.test_votes import open_room
from tests.course.lab import student

NAME, T = "Zoë <b>李</b> *2041*", Text()
SEED = seed_of(NAME)


def sign_in(page, url, query=""):
    page.goto(f"{url}/lab{query}")
    page.get_by_label(T("lab.name")).fill(NAME)
    page.get_by_role("button", name=T("lab.start")).click()
    page.locator('.figure[data-name="pair"]').wait_for()
    settle(page)


def open_tab(page, name):
    page.locator(".st-key-title").get_by_text(T(f"lab.tab.{name}.name")).click()
    expect(page.locator(".lead")).to_contain_text(T(f"lab.tab.{name}.try")[-15:])
    settle(page)


def answer(page, name, entries):
    task, form = task_of(name, SEED), page.locator(".st-key-lab-form")
    for one in (one for one in task.inputs if one.name in entries):
        label = task.say(T, f"input.{one.name}")
        for part in entries[one.name].split(",") if one.several else [entries[one.name]]:
            if not one.options:
                form.get_by_label(label).filter(visible=True).fill(part)
                continue  # as people do, with no Enter and no pause before Check
            if one.start or one.several:
                box = form.get_by_role("combobox", name=label)
                choose(page, box, task.option(T, one.name, part))
                page.keyboard.press("Escape")
            else:
                form.get_by_text(task.option(T, one.name, part), exact=True).click()
            settle(page)
    form.get_by_role("button", name=T("lab.check")).click()


def told(page, name, key):
    said = task_of(name, SEED).say(T, key).replace("_", "")
    expect(page.locator(".st-key-lab-form .message")).to_contain_text(said)
    settle(page)


def fits(page):
    assert not layout_faults(page)
    box = page.locator(".st-key-lab-task").bounding_box()
    assert box["y"] + box["height"] <= 720


def rechecked(folder):
    """The row of the folder's one report, without the file's name."""
    recheck.run({"folder": folder, "out": folder / "m.csv"}, T)
    _, row = csv.reader((folder / "m.csv").read_text(encoding="utf-8-sig").splitlines())
    return row[1:]


def test_a_student_does_the_lab_and_the_lecturer_rechecks_it(page, url, tmp_path):
    right = student.solve(SEED)
    sign_in(page, url)
    answer(page, "pair", {"p": "11"})
    told(page, "pair", "hint.scalar")
    for name in ("pair", "count", "ratio"):
        if name != "pair":
            open_tab(page, name)
        answer(page, name, right[name])
        told(page, name, "right")
        fits(page)

    page.reload()
    told(page, "ratio", "right")
    expect(page.locator(".badge.score")).to_have_text("3 of 7 right")
    go(page, "parameters")
    page.locator(".st-key-lab-task").wait_for(state="detached")
    settle(page)
    assert page.url == f"{url}/parameters"
    go(page, "lab")
    told(page, "ratio", "right")

    wrong = {"gap": {"winner": "a"}, "secret": {"pairs": right["secret"]["pairs"][:3]}}
    for name, key in [
        ("budget", "right"),
        ("gap", "hint.one_seed"),
        ("secret", "hint.missing"),
        ("gates", "right"),
    ]:
        open_tab(page, name)
        answer(page, name, wrong.get(name, right[name]))
        told(page, name, key)
        fits(page)
        if name == "budget":
            assert drawn(page, "test_auc") == [right[name]["auc"]]
    assert page.url == f"{url}/lab?tab=gates"

    open_tab(page, "report")
    with page.expect_download() as download:
        page.get_by_role("button", name=T("lab.report.download")).click()
    html = download.value.path().read_text(encoding="utf-8")
    page.set_content(html)  # `tab` fails on any request that it makes
    expect(page.locator("h1")).to_have_text(f"Lab report: {NAME}")
    assert page.locator("section > svg").count() == 7

    tampered, claims = re.subn(r'(?<=: )"wrong"', '"right"', html)
    assert claims == 2
    (tmp_path / download.value.suggested_filename).write_text(tampered, encoding="utf-8")
    assert rechecked(tmp_path) == [NAME, *"1111001", "5", ""]


def test_a_lecturer_chooses_tasks_and_a_student_keeps_answers_across_choices(
    browser, url, tmp_path
):
    with tab(browser) as lecturer:
        lecturer.goto(f"{url}/lab?dim=6")
        lecturer.get_by_text(T("lab.choice.title")).click()
        for name in ("slices", "triple", "count", "ratio", "budget", "gap", "secret", "gates"):
            lecturer.locator(".st-key-lab-choice").get_by_text(T(f"lab.tab.{name}.name")).click()
        link = f"{url}/lab?tasks=1,8,9"
        expect(lecturer.locator(".st-key-lab-choice code")).to_have_text(link)
        expect(lecturer.locator(".st-key-lab-choice")).to_contain_text("3 tasks, about 20 minutes")

    right = student.solve(SEED, ["pair", "slices", "triple"])
    with tab(browser) as page:
        sign_in(page, url, "?tasks=9,1,8")
        tabs = page.locator(".st-key-title").get_by_role("radio")
        expect(tabs).to_have_text(["1 Pair", "8 Slices", "9 Triple", "Report"])
        for name, entries in right.items():
            open_tab(page, name)
            answer(page, name, entries)
            told(page, name, "right")
            fits(page)
        page.goto(f"{url}/lab?tab=report")  # they come back without the link
        expect(page.locator(".badge.score")).to_have_text("1 of 7 right")
        expect(page.locator(".message.note")).to_contain_text("8 Slices, 9 Triple")
        page.go_back()
        expect(page.locator(".badge.score")).to_have_text("3 of 3 right")
        open_tab(page, "report")
        with page.expect_download() as download:
            page.get_by_role("button", name=T("lab.report.download")).click()
        download.value.save_as(tmp_path / "report.html")
    assert rechecked(tmp_path) == [NAME, *"111", "3", ""]


def test_the_last_task_cannot_be_turned_off(page, url):
    page.goto(f"{url}/lab?tasks=2")
    page.get_by_text(T("lab.choice.title")).click()
    page.locator(".st-key-lab-choice").get_by_text(T("lab.tab.count.name")).click()
    expect(page.locator(".message.problem")).to_have_text(T("lab.choice.none"))
    expect(page.get_by_role("switch", name=T("lab.tab.count.name"))).to_be_checked()


def test_progress_outlives_the_server_and_stays_in_its_own_browser(browser, page):
    port, right = free_port(), student.pair(task_of("pair", SEED))
    with serving(port=port) as server:
        sign_in(page, server.url)
        answer(page, "pair", right)
        told(page, "pair", "right")
        link, lecturer = page.url, page.context.new_page()
        code = open_room(lecturer, f"{server.url}/lecture")
        open_tab(page, "count")
        box = page.locator(".st-key-lab-form input").first
        box.fill("4096")  # and never left, so the first server does not hear of it
    with serving(port=port) as server:
        connected(page)
        page.wait_for_function("JSON.stringify(localStorage).includes('4096')")
        expect(box).to_have_value("4096")
        expect(lecturer.get_by_role("alert")).to_contain_text(f"Room {code} and its tallies have")
        lecturer.close()
        go(page, "lab")  # with no reload
        expect(page.locator(".badge.score")).to_have_text("1 of 7 right")
        with tab(browser) as stranger:
            stranger.goto(link)
            expect(stranger.get_by_label(T("lab.name"))).to_have_value("")

        for t in map(Text, reversed(LANGUAGES)):
            page.locator(".st-key-status").get_by_text(t("app.language"), exact=True).click()
            expect(page.locator(".badge.score")).to_have_text(t("lab.score", right=1, count=7))
        open_tab(page, "report")
        page.get_by_role("button", name=T("lab.report.erase")).click()
        page.get_by_role("button", name=T("lab.report.erase_sure")).click()
        page.get_by_label(T("lab.name")).wait_for()
        page.wait_for_function("!Object.keys(localStorage).some((key) => key.includes('.lab.'))")


def test_a_cut_connection_loses_neither_what_is_typed_nor_check(page, url):
    cuttable(page)
    sign_in(page, url)
    form = page.locator(".st-key-lab-form")
    form.locator("input").fill("11")
    with cut(page):
        expect(form.locator("input")).to_be_disabled()
    answer(page, "pair", {})
    told(page, "pair", "hint.scalar")
    unnoticed(page)
    answer(page, "pair", student.pair(task_of("pair", SEED)))
    with cut(page):
        pass
    told(page, "pair", "right")


def test_two_tabs_hold_the_same_marks(page, url):
    right = student.solve(SEED)
    sign_in(page, url)
    second = page.context.new_page()
    second.goto(f"{url}/lab?tab=report")
    expect(second.locator(".badge.score")).to_have_text("0 of 7 right")
    answer(page, "pair", right["pair"])
    expect(second.locator(".lab-marks")).to_contain_text("right")
    with second.expect_download() as download:
        second.get_by_role("button", name=T("lab.report.download")).click()
    assert download.value.path().read_text(encoding="utf-8").count(': "right"') == 1

    second.get_by_role("button", name=T("lab.report.erase")).click()
    second.get_by_role("button", name=T("lab.report.erase_sure")).click()
    page.get_by_label(T("lab.name")).fill(NAME)
    page.keyboard.press("Enter")
    expect(page.locator(".badge.score")).to_have_text("0 of 7 right")


def test_what_a_browser_kept_of_the_lab_and_of_my_deck_opens_whole(page, url):
    """The two files are its storage as an earlier release left it. Neither is written again."""
    page.goto(f"{url}/lab")
    for name in ("lab", "decks"):
        items = json.loads((ROOT / f"tests/course/{name}/browser-1.json").read_text())
        page.evaluate("(items) => Object.assign(localStorage, items)", items)
    page.goto(f"{url}/lab?tasks=1,2,3,4,5,6,7,8,9&tab=slices")
    expect(page.locator(".badge.student")).to_have_text("学生 2")
    expect(page.locator(".badge.score")).to_have_text("2 of 9 right")
    expect(page.locator(".st-key-lab-form input[type=text]")).to_have_value("1, 2")
    open_tab(page, "report")
    page.get_by_role("button", name=T("lab.report.leave")).click()
    page.get_by_label(T("lab.name")).fill(NAME)
    page.keyboard.press("Enter")
    expect(page.locator(".badge.score")).to_have_text("9 of 9 right")
    told(page, "pair", "right")

    page.goto(f"{url}/lecture?tab=decks")
    expect(page.locator(".st-key-my-deck")).to_contain_text("195 min · beats: 26")
    page.get_by_role("button", name="Undo").click()
    expect(page.locator(".st-key-my-deck")).to_contain_text("193 min · beats: 25")


def test_kept_progress_stays_unless_its_question_has_changed(page, url):
    sign_in(page, url)
    for name, kept in ("pair", student.pair(task_of("pair", SEED))), ("gates", {"field": "none"}):
        items = {"draft": kept, "answer": kept, "mark": "right"}
        for key, value in items.items():
            item = f"ctr-explorer.lab.1/{SEED}/{name}/{key}", json.dumps(value)
            page.evaluate("([key, value]) => localStorage.setItem(key, value)", item)
    page.reload()
    told(page, "pair", "right")
    expect(page.locator(".badge.score")).to_have_text("1 of 7 right")


def test_a_student_goes_on_from_their_report_and_loses_no_newer_answer(page, url):
    def bring(name):
        page.locator("input[type=file]").set_input_files(ROOT / "tests/course/lab" / name)

    page.goto(f"{url}/lab?tasks=1,2")
    expect(page.get_by_text("Safari erases them")).to_be_visible()
    bring("released.json")
    expect(page.get_by_role("alert")).to_have_text(T("lab.resume.no_report"))
    bring("format-2/mixed.html")
    expect(page.locator(".badge.student")).to_have_text("学生 2")
    expect(page.locator(".badge.score")).to_have_text("1 of 2 right")
    open_tab(page, "pair")
    expect(page.locator(".st-key-lab-form input")).to_have_value("11")
    answer(page, "pair", student.pair(task_of("pair", seed_of("学生 2"))))
    expect(page.locator(".badge.score")).to_have_text("2 of 2 right")

    open_tab(page, "report")
    bring("format-2/all-right.html")
    expect(page.get_by_role("alert")).to_contain_text(f"This report is by {NAME}")
    bring("format-2/mixed.html")
    expect(page.get_by_role("note").first).to_contain_text("so it kept them: 1 Pair.")
    expect(page.locator(".badge.score")).to_have_text("2 of 2 right")
    page.get_by_role("button", name=T("lab.resume.prefer")).click()
    expect(page.locator(".badge.score")).to_have_text("1 of 2 right")
