"""Each control does what its user did, and nothing else, in whatever order they are used."""

import csv
import io
import json
import re
import subprocess
import sys
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

from playwright.sync_api import expect
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from explorer.text import Text
from tests.browser.harness import ROOT, choose, drawn, go, settle, slide, slow_line, tab, trained


def link(page):
    settle(page)
    return dict(parse_qsl(urlsplit(page.url).query))


def press(page, name, role="button"):
    page.get_by_role(role, name=name).first.click()
    settle(page)


def result(page):
    return page.locator('text[data-name="p_ij"]')


def test_by_mouse_alone_a_verdict_on_flights_is_the_command_lines(page, url):
    page.goto(url)
    trained(page)
    go(page, "train")
    settle(page)
    choose(page, page.get_by_role("combobox", name="Data"), "Flights (real)")
    settle(page)
    press(page, "Models")
    press(page, "Clear all")
    expect(page.get_by_role("alert")).to_contain_text("at least one model")
    for name in ("LR", "FM"):
        choose(page, page.get_by_role("combobox", name="Models to compare"), name)
        settle(page)
    page.get_by_text("Models to compare").last.click(force=True)  # closes the list
    track = page.get_by_role("group", name="Seeds").locator("> div").first
    track.click(position={"x": track.bounding_box()["width"] * 2 / 19, "y": 4})
    expect(page).to_have_url(f"{url}/train?data=flights&seeds=3&lineup=lr%2Cfm")
    page.locator("h1").click()
    press(page, "Train (about")
    trained(page)
    command = [sys.executable, "-m", "explorer", "train", "--data=flights", "--model=lr,fm"]
    printed = subprocess.check_output([*command, "--seeds=3", "--json"], cwd=ROOT)
    [verdict] = json.loads(printed)["verdicts"]
    assert (verdict["a"], verdict["decided"]) == ("fm", True)
    said = "FM beats LR by {difference:.4f} ± {margin:.4f}".format(**verdict)
    expect(page.locator(".headline")).to_contain_text(said)


def test_a_closed_menu_sends_nothing(page, url):
    page.goto(f"{url}/probe")
    trained(page)
    press(page, "Gates", "radio")
    press(page, "Plant a secret")
    page.keyboard.press("Escape")
    press(page, "Intervene", "radio")
    assert link(page) == {"tab": "intervene"}


def test_leaving_the_lab_in_mid_word_keeps_the_settings_and_the_word(page, url):
    page.goto(f"{url}/parameters")
    settle(page)
    go(page, "lab")
    settle(page)
    page.get_by_role("textbox", name="Your name").fill("Ada")
    page.keyboard.press("Enter")
    page.locator(".picture").wait_for()
    settle(page)
    page.locator(".st-key-lab-form input").fill("12")
    go(page, "parameters")
    settle(page)
    expect(page.get_by_role("slider", name="Fields F")).to_have_value("8")
    assert link(page) == {}
    go(page, "lab")
    settle(page)
    expect(page.locator(".st-key-lab-form input")).to_have_value("12")
    page.locator(".st-key-lab-form input").press("Enter")
    expect(page.locator(".st-key-lab-form .message")).to_contain_text("Not yet")


def test_criteo_size_leaves_nothing_behind(page, url):
    page.goto(f"{url}/parameters?data=flights&dim=6")
    page.locator(".st-key-status").get_by_text("Criteo size").click()
    expect(page.get_by_role("slider", name="Fields F")).to_have_value("39")
    go(page, "bilinear")
    settle(page)
    assert link(page) == {"data": "flights", "dim": "6", "criteo": "on"}
    expect(page.get_by_role("slider", name="Fields F")).to_have_value("7")


def test_a_preset_is_selected_only_while_it_holds(page, url):
    page.goto(f"{url}/parameters?preset=paper")
    page.get_by_text("More settings").click()
    paper = page.get_by_role("radio", name="Paper")
    expect(paper).to_be_checked()
    press(page, "Sigmoid", "radio")
    expect(paper).not_to_be_checked()
    paper.click()
    expect(page.get_by_role("radio", name="ReLU")).to_be_checked()


def test_a_link_to_fibinet_plus_gives_it(page, url):
    page.goto(f"{url}/parameters?model=fibinet++")
    expect(page.locator(".count")).to_contain_text("FiBiNet++")


def test_a_sweep_shows_the_values_that_it_runs(page, url):
    page.goto(f"{url}/train?lineup=fibinet&sweep=dim&sweep-values=4,16,32&tab=curves")
    press(page, "Models")
    page.get_by_role("radio", name="r", exact=True).click()
    expect(page.locator("[data-tag]:visible")).to_have_text(["FiBiNet", "4"])
    expect(page.locator(".headline")).to_contain_text("0 of 1")
    idle = page.get_by_text("None of these models has the setting")
    expect(idle).to_have_count(0)
    page.get_by_role("radio", name="L", exact=True).click()
    expect(idle).to_contain_text("Layers L")


def test_the_calculator_loses_no_entry_on_a_slow_line(page, url):
    slow_line(page)
    page.goto(f"{url}/bilinear?tab=calculator")
    trained(page)
    page.get_by_label("e_i 1,1").fill("5")
    page.get_by_role("button", name="Identity").click(delay=400)
    expect(result(page)).to_have_text(["15", "−2"])
    page.get_by_label("W 1,1").click()
    for number in ("2", "13", "4", "10"):
        page.keyboard.type(number, delay=150)
        page.keyboard.press("Tab")
        page.wait_for_timeout(100)
    expect(result(page)).to_have_text(["54", "−85"])
    page.get_by_label("W 1,1").fill("100")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("takes numbers from -99 to 99")


def test_no_quick_press_in_the_lecture_is_dropped(page, url):
    slow_line(page)
    page.goto(f"{url}/lecture")
    settle(page)
    for _ in range(5):
        page.keyboard.press("ArrowRight")
    for _ in range(3):
        page.locator(".st-key-next button").first.click()
    expect(page).to_have_url(f"{url}/lecture?beat=5")


def test_an_edit_in_the_lecture_frees_the_arrow_keys_and_survives_exploring(page, url):
    page.goto(f"{url}/lecture?beat=3&reveal=on")
    page.get_by_label("W 1,1").fill("2")
    page.keyboard.press("Enter")
    expect(result(page)).to_have_text(["12", "−1"])
    press(page, "Explore from here")
    expect(result(page)).to_have_text(["12", "−1"])
    go(page, "lecture")
    settle(page)
    expect(page.locator(".said.found")).to_contain_text("12")
    page.get_by_label("W 1,1").fill("3")
    page.keyboard.press("Enter")
    page.keyboard.press("ArrowRight")
    expect(page.locator(".place")).to_have_text("4 / 13")


def test_back_undoes_each_change_however_first_or_fresh(page, url):
    page.goto(f"{url}/parameters")
    settle(page)
    for dim in ("5", "6"):
        slide(page, "Embedding size d", "ArrowRight")
        expect(page).to_have_url(f"{url}/parameters?dim={dim}")
    for dim in ("5", "4"):
        page.go_back()
        slider = page.get_by_role("slider", name="Embedding size d")
        expect(slider.first).to_have_value(dim)
        expect(slider).to_have_count(1)  # the old one stays until the rerun ends
    assert link(page) == {}


def test_a_comparison_outlives_a_reload_and_a_second_train(page, url):
    page.goto(f"{url}/train?steps=50000&lineup=lr,fm")
    press(page, "Train (about")
    page.reload()
    expect(page.locator(".st-key-status").get_by_role("button", name="Stop")).to_be_visible()
    slide(page, "Embedding size d", "ArrowRight")
    page.get_by_role("button", name="Train (about").click()
    stops = page.get_by_role("button", name="Stop")
    expect(page.get_by_test_id("stSidebar").locator(".badge")).to_contain_text("2 models")
    for left in (2, 1):
        expect(stops).to_have_count(left)
        stops.first.click()
    expect(stops).to_have_count(0)


def test_a_download_during_a_replay_holds_the_frame_on_screen(page, url):
    page.goto(f"{url}/senet")
    trained(page)
    page.get_by_role("button", name="Replay").click()
    files = {}
    for kind in ("SVG", "CSV"):
        with page.expect_download() as download:
            page.get_by_role("button", name=kind).click()
        files[kind] = Path(download.value.path()).read_text(encoding="utf-8-sig")
    step, [gate] = page.locator(".tools output").inner_text(), drawn(page, "gate 0")
    assert f"frame={step.split()[1]}" in page.url
    assert f'data-name="gate 0">{gate}<' in files["SVG"]
    [said] = [row[3] for row in csv.reader(io.StringIO(files["CSV"])) if row[0] == "Training step"]
    assert f"step {said}" == step


def test_a_number_typed_back_to_the_one_drawn_overrules_the_one_on_its_way(page, url):
    slow_line(page, 0)
    page.goto(f"{url}/bilinear?tab=calculator")
    settle(page)
    page.evaluate("line.hold()")
    for name, typed in ("W 1,1", "5"), ("W 2,2", "7"), ("W 1,1", "1"):
        page.get_by_label(name).click()
        page.keyboard.type(typed)
        page.keyboard.press("Enter")
    page.evaluate("line.release()")
    expect(result(page)).to_have_text(["21", "−16"])


def test_streamlits_own_words_follow_the_language(browser, url):
    t = Text(lang := "zh")
    with tab(browser, width=1000) as page:
        page.goto(f"{url}/data?lang={lang}")
        settle(page)
        expect(page.locator("html")).to_have_attribute("lang", lang)
        page.get_by_text(t("app.more")).click()
        page.get_by_role("textbox", name=t("options.label.data_seed")).fill("8")
        expect(page.get_by_test_id("InputInstructions")).to_contain_text(t("streamlit.enter"))
        page.get_by_role("combobox", name=t("options.label.data")).fill("qq")
        expect(page.get_by_text(t("streamlit.no_results"))).to_be_visible()
        page.keyboard.press("Escape")
        words = page.locator("button, a, [data-testid=stFileUploader]").evaluate_all(
            "(all) => all.map((one) => `${one.ariaLabel ?? ''} ${one.innerText}`).join(' ')"
        )
        icons = page.get_by_test_id("stIconMaterial").all_text_contents()
        names = {"SENET", "TFNet", "CSV", "TSV", "Excel", "Parquet", "Sigmoid", "ReLU", "Dropout"}
        names |= {"JSON", "Lines"}
        names |= {"All", "Each", "Interaction"}  # the paper's names for the sharing modes
        assert set(re.findall("[A-Za-z_]{3,}", words)) - names - set(icons) == set()
        page.get_by_role("radio", name="EN", exact=True).click()
        expect(page.get_by_test_id("stFileUploader").first).to_contain_text("Upload")


def test_a_number_that_a_box_cannot_take_is_refused_and_not_rounded(page, url):
    slow_line(page)
    page.goto(f"{url}/parameters?data-seed=3")
    page.get_by_text("More settings").click()
    box = page.get_by_role("textbox", name=Text()("options.label.data_seed"), exact=True)
    box.fill("0.5")
    box.press("Enter")
    page.wait_for_timeout(250)
    press(page, "Growth", "radio")  # before the message can have been read
    expect(page).to_have_url(f"{url}/parameters?data-seed=3&tab=growth")
    settle(page)
    expect(page.get_by_role("alert")).to_contain_text("whole number")
    expect(box).to_have_value("3")


def test_a_refusal_is_said_once_and_goes_when_the_value_is_mended(page, url):
    page.goto(f"{url}/parameters")
    page.get_by_text("More settings").click()
    box = page.get_by_role("textbox", name="Hidden layers", exact=True)
    for wrong in ("few", "many"):
        box.fill(wrong)
        box.press("Enter")
        page.wait_for_function(f"!document.querySelector('input[value=\"{wrong}\"][type=text]')")
        settle(page)
        assert page.get_by_role("alert").inner_text().count("Give up to") == 1
    box.fill("8")
    box.press("Enter")
    expect(page).to_have_url(f"{url}/parameters?hidden=8")
    expect(page.get_by_role("alert")).to_have_count(0)


def test_no_message_refers_to_one_that_the_browser_may_have_dropped(page, url):
    """On a slow line, such a reference ended the connection."""
    frames = []
    page.on("websocket", lambda socket: socket.on("framereceived", lambda one: frames.append(one)))
    page.goto(f"{url}/senet")
    trained(page)
    assert max(map(len, frames)) > 10_000
    assert not any(ForwardMsg.FromString(frame).metadata.cacheable for frame in frames)


def test_a_poll_from_the_last_page_does_not_blank_the_next(page, url):
    slow_line(page, 1200)
    page.goto(f"{url}/?model=tfnet&steps=50000&seed=5")
    press(page, "Train (about")
    page.locator(".badge[style]").wait_for()
    page.get_by_role("button", name="Slice scores", exact=True).click()
    page.wait_for_url("**/tfnet?*")
    page.wait_for_timeout(3000)
    assert page.locator("h1").count() == page.locator(".figure").count() == 1
    page.get_by_role("button", name="Stop").click()
