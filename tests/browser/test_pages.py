"""The explorer's pages, as a visitor uses them."""

import re
from contextlib import ExitStack
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from explorer.analysis.comparison import lineup
from explorer.app.progress import QUIET
from explorer.data import load
from explorer.draw.theme import number, percent, short
from explorer.layers.versions import as_ids
from explorer.models import MODELS, build
from explorer.settings import Settings
from explorer.text import Text
from explorer.training import baked
from explorer.training.loop import train
from explorer.training.run import RunKey
from tests.browser.harness import (
    choose,
    drawn,
    go,
    layout_faults,
    serving,
    settle,
    show,
    slide,
    tab,
    trained,
)

DEFAULT = Settings()
DATA = load(DEFAULT.data)
VIEWS = [
    *(
        "?",
        "?arithmetic=on",
        "?model=tfnet&arithmetic=on",
        "senet?",
        "senet?tab=departures",
        "bilinear?",
        "bilinear?tab=matrices&sharing=interaction",
    ),
    *("bilinear?tab=calculator", "tfnet?", "tfnet?tab=gates", "parameters?"),
    *("parameters?tab=growth", "train?", "train?tab=losses", "train?tab=sizes", "train?tab=knobs"),
]


def traced(model, row=DEFAULT.view.row, **values):
    """The baked model's own trace of an impression."""
    settings = DEFAULT.replace(model=model, **values)
    run = baked.find(RunKey.of(DATA, settings.model, settings.train))
    return run.first_seed.models()[0].trace(as_ids(DATA.test.x[:, row : row + 1]))


def text(page, name):
    return page.locator(f'text[data-name="{name}"]')


def test_a_deep_link_is_a_cold_servers_first_request(browser):
    """That every page begins in the same way is tested in test_packaging.py."""
    with serving() as server, tab(browser) as page:
        page.goto(link := f"{server.url}/lecture?ratio=3&beat=2")
        expect(page.locator("h1")).to_contain_text(Text()("lecture.diagonal.ask"))
        settle(page)
        assert page.url == link


def test_the_drawn_numbers_are_the_models_own(page, url):
    fibinet, tfnet = traced("fibinet"), traced("tfnet")
    page.goto(url)
    trained(page)
    assert drawn(page, "probability") == [percent(float(fibinet.logit.sigmoid()))]
    page.get_by_role("button", name="SENET gates", exact=True).click()
    expect(page).to_have_url(f"{url}/senet")
    expect(page.locator(".figure")).to_have_attribute("data-name", "senet")
    assert drawn(page, "gate 3") == [number(float(fibinet.senet.gates[0, 3]))]
    show(page, f"{url}/bilinear?pair=0_2")
    trained(page)
    assert drawn(page, "p_ij") == [short(v) for v in fibinet.plain.pairs[0, 1].tolist()]
    show(page, f"{url}/tfnet?slice=2")
    trained(page)
    assert drawn(page, "s_ij") == [number(float(tfnet.tensor.scores[0, 0, 2]))]
    show(page, f"{url}/train")
    trained(page)
    tested = baked.find(lineup(DATA, DEFAULT)[-1].key).test_auc.mean()
    assert drawn(page, "TFNet") == [number(tested, 4)]


def test_each_sidebar_control_changes_the_count_and_the_url(page, url):
    page.goto(f"{url}/parameters")
    settle(page)
    settings = DEFAULT

    def check(row, model, **values):
        nonlocal settings
        settings = settings.replace(**values)
        built = build(load(settings.data).sizes, replace(settings.model, model=model))
        expect(text(page, row)).to_have_text(f"{sum(p.numel() for p in built.parameters()):,}")

    slide(page, "Fields F", "ArrowRight")
    check("FiBiNet All", "fibinet", fields=9)
    slide(page, "Embedding size d", "ArrowRight")
    check("FiBiNet All", "fibinet", dim=5)
    slide(page, "Reduction ratio r", "ArrowRight")
    check("FiBiNet All", "fibinet", ratio=3)
    slide(page, "TFNet slices m", "ArrowLeft")
    check("TFNet", "tfnet", slices=3)
    page.get_by_role("radio", name="Each").click()
    expect(page.locator(".count")).to_contain_text("FiBiNet Each")
    page.get_by_role("combobox", name="Data").click()
    page.get_by_role("option", name="Flights").click()
    check("FiBiNet Each", "fibinet", data="flights", fields=7, sharing="each")
    page.get_by_text("More settings").click()
    page.get_by_role("radio", name="Shallow").click()
    check("FiBiNet Each", "fibinet", head="shallow")

    go(page, "bilinear")
    query = "data=flights&dim=5&head=shallow&ratio=3&sharing=each&slices=3"
    expect(page).to_have_url(f"{url}/bilinear?{query}")
    page.reload()
    expect(text(page, "each")).to_have_text("175 weights")


def test_a_change_redraws_untrained_then_trains_by_itself_and_is_found_again(page, url):
    page.goto(f"{url}/bilinear?seed=11")
    trained(page)
    before = drawn(page, "p_ij")
    slide(page, "Embedding size d", "ArrowLeft")
    expect(page.locator(".figure")).to_have_attribute("data-untrained", "true")
    expect(page.locator(".badge")).to_contain_text(re.compile(r"Untrained|Step \d+ of 600"))
    assert len(drawn(page, "p_ij")) == 3
    trained(page)
    settings = DEFAULT.replace(dim=3, seed=11, seeds=1)
    own = train(DATA, settings.model, settings.train)
    expect(page.locator(".badge")).to_contain_text(f"{own.test_auc[0]:.3f}")
    slide(page, "Embedding size d", "ArrowRight")
    expect(text(page, "all")).to_have_text("16 weights")
    assert page.locator(".figure").get_attribute("data-untrained") == "false"
    assert drawn(page, "p_ij") == before


def test_a_busy_server_says_so_and_promises_no_time_until_it_is_quiet(browser, page, url):
    with ExitStack() as stack:
        others = [stack.enter_context(tab(browser)) for _ in range(QUIET + 1)]
        for other in others:
            other.goto(f"{url}/?steps=50000&dim=32")
            other.get_by_role("button", name="Train (about").wait_for()
        for other in others:
            other.get_by_role("button", name="Train (about").click()
            other.get_by_role("button", name="Stop").wait_for()
        page.goto(f"{url}/?steps=50000&dim=31")
        page.get_by_role("button", name=re.compile(r"Train \([\d,]+\+ s, server busy\)")).click()
        expect(page.locator(".badge")).to_contain_text("server busy, waiting for a turn")
        for other in others:
            other.get_by_role("button", name="Stop").click()
        expect(page.locator(".badge")).to_contain_text(re.compile(r"training, \d+ s left"))


def test_a_run_that_waits_for_ones_own_runs_does_not_blame_the_server(page, url):
    page.goto(f"{url}/senet?steps=50000&dim=29")
    for _ in range(3):
        page.get_by_role("button", name="Train (about").click()
        page.locator(".st-key-status").get_by_role("button", name="Stop").wait_for()
        slide(page, "Embedding size d", "ArrowRight")
    page.get_by_role("button", name="Train (about").click()
    expect(page.locator(".st-key-status .badge")).to_contain_text("waiting for your other runs")
    expect(page.get_by_text("server busy")).to_have_count(0)
    assert page.locator(".st-key-foot").bounding_box()["height"] < 720 / 3  # it covers settings
    stop = page.locator(".st-key-foot").get_by_role("button", name="Stop").first
    expect(stop).to_be_in_viewport(ratio=1)


def test_a_view_of_two_models_counts_the_one_that_is_trained(page, url):
    page.goto(f"{url}/probe?slices=16")  # FiBiNet has no slices, so its run is shipped
    page.get_by_text("1 of 2 models trained").wait_for()
    trained(page)
    expect(page.locator(".badge")).to_have_text("Trained")


def test_a_long_run_waits_for_a_click_survives_a_change_of_page_and_stops(page, url):
    page.goto(f"{url}/senet?steps=50000")
    page.get_by_role("button", name=re.compile(r"Train \(about \d+ s\)")).click()
    expect(page.locator(".badge[style]")).to_be_visible()
    go(page, "parameters")
    sidebar = page.get_by_test_id("stSidebar")
    expect(sidebar.locator(".badge")).to_contain_text("FiBiNet")
    sidebar.get_by_role("button", name="Stop").click()
    expect(page.locator(".badge")).to_have_count(0)


def test_clicks_open_a_pair_and_an_impression_and_edits_move_the_answer(page, url):
    page.goto(f"{url}/bilinear")
    trained(page)
    page.locator("""[data-set='{"pair": "2_3"}']""").first.click()
    expect(page).to_have_url(re.compile("pair=2_3"))
    show(page, f"{url}/senet?pair=2_3")
    page.locator("""[data-set='{"row": "5"}']""").click()
    expect(text(page, "gate 0")).to_have_text(number(float(traced("fibinet", 5).senet.gates[0, 0])))
    go(page, "overview")
    expect(page.locator(".figure")).to_have_attribute("data-name", "overview")
    page.get_by_role("combobox", name="device", exact=True).select_option(label="phone")
    expect(page).to_have_url(f"{url}/?row=5&change=0_0&pair=2_3")
    expect(page.get_by_text("an edited row")).to_be_visible()


def test_the_calculator_works_the_numbers_that_are_typed(page, url):
    page.goto(f"{url}/bilinear?tab=calculator")
    expect(text(page, "p_ij")).to_have_text(["21", "−10"])
    page.get_by_role("button", name="Swap").click()
    expect(text(page, "p_ij")).to_have_text(["6", "−1"])
    page.get_by_label("W 1,1").fill("2.5")
    page.keyboard.press("Enter")
    expect(text(page, "p_ij")).to_have_text(["13.5", "−1"])
    for typed, first in ("1,5", "10.5"), ("−3", "−3"):
        page.keyboard.type(typed)
        page.keyboard.press("Enter")
        expect(text(page, "p_ij")).to_have_text([first, "−1"])
    page.keyboard.type('"')
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("such as 1.5")


@pytest.mark.parametrize(
    ("path", "name"), [("senet", "gate 0"), ("bilinear", "W"), ("tfnet", "T₂[1]")]
)
def test_a_paused_replay_is_in_the_link_and_plays_with_no_trip_to_the_server(page, url, path, name):
    sent = []
    page.on("websocket", lambda socket: socket.on("framesent", lambda frame: sent.append(frame)))
    page.goto(f"{url}/{path}?entry=0")
    trained(page)
    step, words = page.locator(".tools output"), page.locator('.tools p, [data-name="working"]')
    last, last_step, last_words = drawn(page, name), step.inner_text(), words.all_text_contents()
    page.get_by_role("slider", name="Training step").fill("0")
    expect(page).to_have_url(f"{url}/{path}?entry=0&frame=0")
    expect(page.locator(".tools p")).to_contain_text("Paused at step 0")
    expect(page.locator(".badge")).to_contain_text("Replay")
    expect(step).to_have_text("step 0")
    assert drawn(page, name) != last
    assert not set(words.all_text_contents()) & set(last_words)
    settle(page)
    assert sent
    sent.clear()
    page.get_by_role("button", name="Replay").click()
    expect(step).not_to_have_text("step 0")
    assert (words.filter(visible=True).count(), sent) == (0, [])
    expect(page).to_have_url(f"{url}/{path}?entry=0")
    expect(words).to_have_text(last_words)
    assert (drawn(page, name), step.inner_text(), len(sent)) == (last, last_step, 1)


BAD_LINKS = {
    "senet?dim=banana": "dim cannot be “banana”",
    "?fields=<b>x</b>": "“<b>x</b>”",
    "bilinear?fields=2&pair=3_5": "pair repeats itself",
    "?rate=100&steps=50": "diverged",
    "?fields=40&dim=32": "MB to train",
    "?fields=40&dim=32&hidden=4096,4096": "too large to build",
    "train?fields=40&dim=32": "FiBiNet All: This model needs",
    "senet?senet=off": "turned off",
    "train?lineup=none": "at least one model",
}


def test_bad_input_gets_a_plain_message(page, shared_url):
    for query, said in BAD_LINKS.items():
        show(page, f"{shared_url}/{query}")
        expect(page.locator(".message", has_text=said)).to_be_visible()


@pytest.mark.parametrize(
    "size", ["", "lang=zh", "fields=2&dim=1&ratio=8&slices=1", "fields=40&dim=32&slices=16"]
)
def test_nothing_overlaps_is_cut_off_or_is_too_small(page, url, size):
    faults = {}
    for view in VIEWS:
        show(page, f"{url}/{view}&{size}")
        box = page.locator(".picture").bounding_box()
        faults[view] = layout_faults(page) + ["below the fold"] * (box["y"] + box["height"] > 720)
    assert {view: found for view, found in faults.items() if found} == {}


def test_a_picture_follows_the_window(page, url):
    page.goto(f"{url}/bilinear?dim=banana")
    for window, picture in (1280, 980), (390, 360), (1280, 980):
        page.set_viewport_size({"width": window, "height": 720})
        expect(page.locator(".picture svg")).to_have_attribute(
            "viewBox", re.compile(f"0 0 {picture} ")
        )
    expect(page.locator(".message")).to_contain_text("banana")


def test_every_model_works_on_the_pages_that_take_any(page, url):
    for model, card in MODELS.items():
        show(page, f"{url}/")
        choose(page, page.get_by_role("combobox", name="Model"), card.title)
        expect(page.locator(".count")).to_contain_text(f"in {card.title}")
        trained(page)
        for name in {"layers"} & {*card.reads}:
            before = page.locator(".count b").inner_text()
            slide(page, Text()(f"options.label.{name}"), "ArrowRight")
            expect(page.locator(".count b")).not_to_have_text(before)
            settle(page)
        assert layout_faults(page) == [], model
        for path, figure in ("parameters", "parameters"), ("probe", "pairs"):
            show(page, f"{url}/{path}?model={model}")
            expect(page.locator(".figure")).to_have_attribute("data-name", figure)
            expect(page.locator(".picture")).to_contain_text(card.title)


def test_the_language_follows_the_browser_and_a_switch_keeps_the_settings(browser, url):
    with tab(browser, locale="zh-CN") as page:
        page.goto(f"{url}/bilinear?sharing=each&pair=1_2")
        trained(page)
        assert re.search("[一-鿿]", page.locator("h1").inner_text())
        numbers = drawn(page, "p_ij")
        page.get_by_role("radio", name="EN", exact=True).click()
        expect(page.locator("h1")).to_have_text("Who shares which matrix?")
        expect(page).to_have_url(f"{url}/bilinear?sharing=each&lang=en&pair=1_2")
        assert drawn(page, "p_ij") == numbers


@pytest.mark.parametrize("query", ["bilinear?", "?model=dcn-v2&"])
def test_a_view_shows_its_run_as_it_learns_and_its_files_name_the_step(page, url, query):
    page.goto(f"{url}/{query}steps=50000&seed=12")
    page.get_by_role("button", name=re.compile(r"Train \(about \d+ s\)")).click()
    expect(page.locator(".badge")).to_contain_text(re.compile(r"Step [\d,]+ of 50,000"))
    expect(page.locator(".figure .tools p")).to_contain_text("Still learning: this is step")
    expect(page.locator(".figure")).to_have_attribute("data-untrained", "true")
    expect(page.locator(".badge")).not_to_contain_text("AUC")
    for kind in ("SVG", "CSV"):
        with page.expect_download() as download:
            page.get_by_role("button", name=kind).click()
        assert "Still learning: this is step" in download.value.path().read_text("utf-8")
    page.get_by_text(Text()("export.title")).click()
    expect(page.get_by_text(Text()("export.untrained"))).to_be_visible()
    page.get_by_role("button", name="Stop").click()
    expect(page.locator(".badge")).to_have_text("Untrained")
    expect(page.locator(".figure .tools p")).not_to_contain_text("Still learning")
