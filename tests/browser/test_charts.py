"""The Plotly charts of Train and Parameters."""

import re
from pathlib import Path
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from explorer.text import Text
from tests.browser.harness import settle, slide, tab, trained

RANGE = "(chart) => chart.layout.xaxis.range"
# Notes each frame in which neither a still chart nor a drawn line is on screen.
WATCH = """(sheet) => {
  window.frames_ = { seen: 0, blank: 0 };
  const look = () => {
    const shown = sheet.classList.contains("plotted") ? ".plot .js-line" : '[data-name="still"]';
    frames_.seen++;
    frames_.blank += !(sheet.isConnected && sheet.querySelector(shown));
    requestAnimationFrame(look);
  };
  look();
}"""


def plotted(page, address):
    page.goto(address)
    page.locator(".plotted").wait_for()
    settle(page)
    return page.locator(".plot").first


def at(chart, across, down):
    box = chart.locator(".nsewdrag").bounding_box()
    return box["x"] + across * box["width"], box["y"] + down * box["height"]


@pytest.mark.parametrize("size", [(1280, 720), (1920, 1080)])
def test_hover_gives_the_value_under_the_pointer(browser, url, size):
    with tab(browser, *size) as page:
        chart = plotted(page, f"{url}/parameters?tab=growth")
        chart.locator(".scatterlayer .trace").nth(3).locator(".point").nth(6).hover(force=True)
        expect(chart.locator(".hovertext")).to_have_text("Field-Interaction: 448F: 8")


def test_a_drag_zooms_and_the_button_resets(page, url):
    chart = plotted(page, f"{url}/train")
    whole = chart.evaluate(RANGE)
    page.mouse.move(*at(chart, 0.5, 0.05))
    page.mouse.down()
    page.mouse.move(*at(chart, 0.9, 0.4), steps=4)
    page.mouse.up()
    assert chart.evaluate(RANGE) == pytest.approx([0.5 * whole[1], 0.9 * whole[1]], rel=0.02)
    page.get_by_role("button", name="Reset the axes").click()
    assert chart.evaluate(RANGE) == whole


def test_a_zoom_outlasts_a_redraw_and_a_reset_gives_the_latest_ranges(page, url):
    chart, up = (
        plotted(page, f"{url}/train?steps=100&seeds=2&lineup=lr,fm&data=flights"),
        RANGE.replace("xaxis", "yaxis"),
    )
    empty = chart.evaluate(up)
    page.mouse.move(*at(chart, 0.2, 0.2))
    page.mouse.down()
    page.mouse.move(*at(chart, 0.6, 0.6), steps=4)
    page.mouse.up()
    zoomed = chart.evaluate(up)
    page.get_by_role("button", name="Train (about").click()
    trained(page)
    assert empty != zoomed == chart.evaluate(up)
    page.mouse.dblclick(*at(chart, 0.5, 0.9))
    settle(page)
    assert chart.evaluate(up) not in (empty, zoomed) and chart.evaluate(RANGE) == [0, 100]


def test_the_legend_hides_a_model_through_a_redraw_and_brings_it_back(page, url):
    chart = plotted(page, f"{url}/parameters?tab=growth")
    lines, entry = (
        chart.locator(".scatterlayer .trace"),
        page.get_by_role("button", name="Field-All").first,
    )
    expect(lines).to_have_count(5)
    entry.click()
    slide(page, "Fields F", "ArrowRight")
    expect(page.locator(".picture")).to_contain_text("at F = 9")
    expect(entry).to_have_attribute("aria-pressed", "false")
    expect(lines).to_have_count(4)
    entry.press("Enter")
    expect(lines).to_have_count(5)


def test_no_frame_is_blank_while_plotly_loads_or_a_setting_changes(page, url):
    held = []
    page.route("**/plotly.min.js", lambda route: held.append(route))
    page.goto(f"{url}/parameters?tab=growth")
    expect(page.locator('[data-name="still"]').first).to_be_visible()
    page.locator(".sheet").evaluate(WATCH)
    held[0].continue_()
    page.locator(".plotted").wait_for()
    for fields in (9, 10, 11):
        slide(page, "Fields F", "ArrowRight")
        expect(page.locator(".plot").last).to_contain_text(f"at F = {fields}")
    frames = page.evaluate("frames_")
    assert frames["seen"] > 3 and frames["blank"] == 0


def test_a_page_without_a_chart_neither_loads_plotly_nor_keeps_one(page, url):
    page.goto(f"{url}/parameters")
    settle(page)
    assert page.evaluate("typeof Plotly") == "undefined"
    page.get_by_role("radio", name="Growth").click()
    expect(page.locator(".plot")).to_have_count(2)
    page.get_by_role("radio", name="Parts").click()
    expect(page.locator(".plot")).to_have_count(0)


@pytest.mark.parametrize(
    ("kind", "holds"),
    [("PNG", rb"\A.PNG"), ("SVG", rb"@font-face.*js-line"), ("CSV", rb"TFNet: Validation AUC")],
)
def test_a_chart_is_saved(page, url, kind, holds):
    plotted(page, f"{url}/train")
    with page.expect_download() as saved:
        page.get_by_role("button", name=f"↓ {kind}").click()
    assert re.search(holds, Path(saved.value.path()).read_bytes(), re.S)


def test_a_saved_chart_keeps_its_zoom_and_leaves_out_a_hidden_model(page, url):
    chart = plotted(page, f"{url}/train")
    page.locator('[data-series="MLP"]').click()
    page.mouse.move(*at(chart, 0.45, 0.05))
    page.mouse.down()
    page.mouse.move(*at(chart, 0.9, 0.4), steps=4)
    page.mouse.up()
    with page.expect_download() as saved:
        page.get_by_role("button", name="↓ SVG").click()
    root = ElementTree.parse(saved.value.path())
    ticks = [int(tick.text) for tick in root.iterfind(".//*[@class='xtick']/{*}text")]
    assert 270 < min(ticks) < max(ticks) < 540
    assert len(root.findall(".//*[@class='js-line']")) == 6
    assert "line-through" in root.find(".//*[@data-series='MLP']").get("style")


def test_a_tap_gives_the_value_under_the_finger(browser, url):
    with tab(browser, 390, 844, has_touch=True, is_mobile=True) as page:
        chart = plotted(page, f"{url}/parameters?tab=growth")
        point = chart.locator(".scatterlayer .trace").nth(3).locator(".point").nth(6)
        point.tap(force=True)
        settle(page)
        expect(chart.locator(".hovertext")).to_have_text("Field-Interaction: 448F: 8")


# Notes the most figures that were ever on the page together.
COUNT = """() => {
  window.most = 0;
  const count = () => most = Math.max(most, document.querySelectorAll(".st-key-figure").length);
  new MutationObserver(count).observe(document.body, { childList: true, subtree: true });
}"""


def test_a_change_of_tab_replaces_the_figure_and_never_shows_two(page, url):
    plotted(page, f"{url}/train?data=textbook&tab=curves")
    page.evaluate(COUNT)
    for name in ("book", "curves", "losses", "book"):
        page.get_by_role("radio", name=Text()(f"train.tab.{name}.name")).click()
        settle(page)
    assert page.evaluate("most") == 1
