"""A visitor's own table in Chromium, from the upload to the exported script, on a shared host."""

import csv
import io
import shlex
import subprocess
import sys
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from threading import Thread
from urllib.parse import parse_qs, urlsplit
from xml.etree import ElementTree

import numpy as np
import psutil
import pytest
from PIL import Image
from playwright.sync_api import expect

from explorer.data import load
from explorer.data.cache import CACHE_VARIABLE
from explorer.data.coupons import ADDRESS_VARIABLE
from explorer.export.saved import open_run, save_run
from explorer.settings import Settings
from explorer.text import Text
from explorer.training.loop import train
from tests.browser.harness import (
    choose,
    drawn,
    go,
    layout_faults,
    serving,
    settle,
    slide,
    slow_line,
    tab,
    trained,
)

NAMES = ["<b>x</b>", "**x**", "$x$", "=1+1", 'it\'s "so"', "城市名称", "a very long name " * 12]
VALUES = ["<b>y</b>", "**y**", "$y$", "=2+2", 'a "quote"', "北京", "long " * 60 + "end"]
PAGES = ["Overview", "SENET", "Bilinear", "TFNet", "Parameters", "Train", "Probe"]
QUICK = "?steps=60&seeds=2&lineup=lr,fibinet"


class Unreachable(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests += 1  # and the connection drops


@pytest.fixture(scope="module")
def host(tmp_path_factory):
    with HTTPServer(("127.0.0.1", 0), Unreachable) as publisher:
        publisher.requests = 0
        Thread(target=publisher.serve_forever, args=[0.01], daemon=True).start()
        environment = {
            ADDRESS_VARIABLE: f"http://127.0.0.1:{publisher.server_port}/coupons.zip",
            CACHE_VARIABLE: str(tmp_path_factory.mktemp("cache")),
            "no_proxy": "127.0.0.1",
        }
        with serving(**environment) as server:
            server.publisher = publisher
            yield server
        publisher.shutdown()


def as_csv(rows):
    out = io.StringIO()
    csv.writer(out).writerows(rows)
    return out.getvalue().encode()


def awkward(count=900, label="clicked"):
    random = np.random.default_rng(0)
    ids = random.integers(len(VALUES), size=(count, len(NAMES)))
    clicks = random.random(count) < 0.2 + 0.6 * (ids[:, 0] % 2 == ids[:, 1] % 2)
    rows = [[*(VALUES[k] for k in row), int(y)] for row, y in zip(ids, clicks, strict=True)]
    return as_csv([[*NAMES, label], *rows])


def start(page, host, query=QUICK):
    page.goto(f"{host.url}/data{query}")
    settle(page)


def upload(page, content, name="log.csv", shows=".grid.fields"):
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    page.locator("input[type=file]").nth(int("safetensors" in name)).set_input_files(file)
    page.locator(shows).first.wait_for()
    settle(page)


def visit(page, name):
    before = page.locator("h1").first.inner_text()
    go(page, name.split()[-1].lower())
    expect(page.locator("h1").first).not_to_have_text(before)
    settle(page)


def wait_for_training(page):
    page.locator(".badge.trained, .st-key-status button[kind=primary]").first.wait_for()
    if (button := page.locator(".st-key-status button[kind=primary]")).count():
        button.click()
    trained(page)


def pick(page, key, option):
    choose(page, page.locator(f'[class*="st-key-{key}-"] input'), option)


def download(page, button):
    with page.expect_download() as waiting:
        page.get_by_role("button", name=button).first.click()
    content = Path(waiting.value.path()).read_bytes()
    settle(page)
    return content


def figure_numbers(page):
    return list(csv.reader(io.StringIO(download(page, "↓ CSV").decode("utf-8-sig"))))


def open_export(page):
    page.get_by_text("Take this model away").click()
    page.get_by_test_id("stDownloadButton").first.wait_for()


def test_the_exported_script_matches_the_app_and_the_run_reopens(browser, page, host, tmp_path):
    start(page, host)
    upload(page, awkward(), "my log.csv")
    visit(page, "SENET")
    wait_for_training(page)
    badge, gates = page.locator(".badge.trained").inner_text(), figure_numbers(page)
    open_export(page)
    zipfile.ZipFile(io.BytesIO(download(page, "the PyTorch script"))).extractall(tmp_path)
    saved = open_run(content := download(page, "the saved run"))
    words = shlex.split(page.locator(".st-key-export code").inner_text())
    assert words[words.index("--data") + 1] == "my log.csv"
    visit(page, "Overview")
    [on_screen] = [row[3] for row in figure_numbers(page) if row[0] == "Click?"]

    fields, x = saved.dataset.fields, saved.dataset.test.x
    rows = [[field.values[k] for field, k in zip(fields, row, strict=True)] for row in x.T]
    (tmp_path / "rows.csv").write_bytes(as_csv([[field.name for field in fields], *rows]))
    apart = "import runpy, sys; sys.modules['explorer'] = None; "
    apart += "runpy.run_path('predict.py', run_name='__main__')"
    output = subprocess.check_output([sys.executable, "-I", "-c", apart, "rows.csv"], cwd=tmp_path)
    found = np.array(output.split()[1:], float)
    assert abs(found[saved.settings.view.row] - float(on_screen)) < 1e-5
    assert np.abs(found - 1 / (1 + np.exp(-saved.run.models().predict(x)[0]))).max() < 1e-5
    assert found.std() > 1e-3

    with tab(browser) as other:
        start(other, host, "?dim=9")
        upload(other, content, "fibinet.ctr.safetensors", "text=The run is open")
        visit(other, "SENET")
        assert other.locator(".badge.trained").all_inner_texts() == [badge]
        assert figure_numbers(other) == gates


def test_awkward_text_stays_text_on_every_page_and_in_every_download(page, host):
    start(page, host)
    upload(page, awkward(), "<i>**log**.csv")
    shown = page.locator(".grid.fields td:first-child").all_inner_texts()
    assert {name[:39] for name in shown} == {name[:39] for name in NAMES}
    expect(page.locator(".facts")).to_contain_text("<i>**log**.csv")
    for name in ["Your data", *PAGES]:
        if name != "Your data":
            visit(page, name)
        if name not in ("Your data", "Parameters"):
            wait_for_training(page)
        marked_up = page.locator("b, strong, em, .katex").all_inner_texts()
        assert not {"x", "y", "log"} & set(marked_up) and not page.locator(".katex").count(), name
        assert not layout_faults(page), name
        assert "%3Cb" not in page.url

    visit(page, "SENET")
    assert set(NAMES[:6]) <= set(page.locator(".picture text").all_text_contents())
    cells = {cell for row in figure_numbers(page) for cell in row}
    assert {"<b>x</b>", "'=1+1", 'it\'s "so"', "城市名称"} <= cells
    assert not any(cell.startswith("=") for cell in cells)
    drawing = ElementTree.fromstring(download(page, "↓ SVG"))
    assert set(NAMES[:6]) <= set(drawing.itertext())
    image = Image.open(io.BytesIO(download(page, "↓ PNG")))
    assert (image.format, image.width) == ("PNG", 2 * int(drawing.get("width")))
    assert len(image.getcolors(10**6)) > 100


def test_a_second_visitor_with_the_same_link_sees_nothing_of_it(browser, page, host):
    start(page, host)
    upload(page, awkward())
    visit(page, "Overview")
    wait_for_training(page)
    assert "data=upload" in page.url and "城市名称" in page.locator(".picture").inner_text()
    with tab(browser) as other:
        other.goto(page.url)
        for name in PAGES:
            if name != "Overview":
                visit(other, name)
            expect(other.locator(".message.problem")).to_contain_text("no table of yours")
            assert not other.locator(".picture").count()
        other.get_by_role("button", name="Upload a table").click()
        expect(other.get_by_text("A table like this")).to_be_visible()
        assert "城市名称" not in other.content()


def test_a_bad_file_keeps_the_earlier_table_until_it_is_forgotten(page, host):
    start(page, host)
    upload(page, awkward())
    for name, content, cause in [
        ("header.csv", b"a,b,click\n", "no rows of data"),
        ("few.csv", awkward(20), "Too few rows"),
        ("run.ctr.safetensors", b"a,b,click\n", "not a saved run"),
    ]:
        upload(page, content, name, f".message.problem:has-text('{cause}')")
        expect(page.locator(".message.problem")).to_contain_text("stays in use")
    expect(page.locator(".message.problem")).not_to_contain_text("few.csv")
    page.locator(".st-key-reading").get_by_text("few.csv").wait_for()  # it can still be mended
    page.get_by_role("button", name=Text()("data.back")).click()
    expect(page.locator(".facts")).to_contain_text("900 rows")
    visit(page, "Overview")
    expect(page.locator(".picture")).to_contain_text("城市名称")
    visit(page, "Your data")
    page.get_by_role("button", name="Forget my table").click()
    expect(page.get_by_text("A table like this")).to_be_visible()
    visit(page, "Overview")
    expect(page.locator(".picture")).to_contain_text("device")


def test_questions_are_asked_and_choices_change_the_reading(page, host):
    rows = [[k % 5 + 1, f"u{k % 20}", f"ad{k % 7}", k % 13 * 1.5, k % 2] for k in range(400)]
    start(page, host)
    upload(page, as_csv([["rating", "who", "ad", "price", "new"], *rows]), shows=".message.problem")
    pick(page, "answer-label", "rating")
    pick(page, "answer-threshold", "4")
    expect(page.locator(".facts")).to_contain_text("160 clicks")
    pick(page, "choice-split", "By group, such as the user")
    pick(page, "answer-split_by", "who")
    expect(page.locator(".left-out")).to_contain_text("who The rows are split by it")
    page.get_by_text("Kinds, bins and spelling").click()
    pick(page, "column", "price")
    settle(page)
    pick(page, "choice-kinds", "category")
    expect(page.locator(".grid.fields tr", has_text="price")).to_contain_text("category")
    for name in ("ad", "price"):
        settle(page)
        pick(page, "several-fields", name)
    page.keyboard.press("Escape")
    expect(page.locator(".left-out")).to_contain_text("new You did not pick it")
    visit(page, "Overview")
    expect(page.locator(".picture select")).to_have_count(2)


def test_several_clicks_a_year_first_and_a_report(page, host):
    outcomes = ["none", "none", "click", "purchase"]
    rows = [[outcomes[k % 4], f"ad{k % 7}", f"24-03-{k % 27 + 1:02}"] for k in range(400)]
    start(page, host)
    upload(page, as_csv([["label", "ad", "day"], *rows]), shows=".message.problem")
    pick(page, "answer-click", "click")
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Use these").click()
    pick(page, "answer-date_order", "Year first (ymd)")
    expect(page.locator(".notes")).to_contain_text("is 2024-03-01")
    expect(page.locator(".facts")).to_contain_text("100 clicks")
    settle(page)
    pick(page, "several-click", "purchase")
    expect(page.locator(".facts")).to_contain_text("200 clicks")
    page.keyboard.press("Escape")

    rows = [[f"ad{k % 7}", f"site{k % 5}", 10, k % 2] for k in range(200)]
    report = as_csv([["ad", "site", "impressions", "clicks"], *rows])
    upload(page, report, "report.csv", ".message.problem")
    pick(page, "answer-impressions", "impressions")
    expect(page.locator(".facts")).to_contain_text("2,000 impressions")


def test_a_field_that_a_choice_took_away_comes_back(page, host):
    rows = [[int(k * k % 13 < 5), f"u{k % 20}", f"ad{k % 7}", f"site{k % 3}"] for k in range(400)]
    start(page, host)
    upload(page, as_csv([["click", "who", "ad", "site"], *rows]))
    pick(page, "choice-split", "By group, such as the user")
    expect(page.get_by_role("button", name="Compare models")).to_have_count(0)
    pick(page, "answer-split_by", "who")
    expect(page.get_by_text("uses every field (2)")).to_be_visible()
    pick(page, "choice-split", "At random")
    expect(page.get_by_text("uses every field (3)")).to_be_visible()


def test_a_dated_table_starts_with_its_time_all_its_fields_and_four_models(page, host):
    cells = np.random.default_rng(0).integers(2, size=(400, 13))
    rows = [[*row, *[f"2024-{k % 12 + 1:02}-01"] * 2] for k, row in enumerate(cells)]
    start(page, host, "")
    upload(page, as_csv([[*"abcdefghijkl", "click", "day", "billed"], *rows]))
    expect(page.locator(".said")).to_contain_text("split by time, in “day”")
    expect(page.get_by_text("uses every field (14)")).to_be_visible()
    pick(page, "choice-split_by", "billed")
    expect(page.locator(".said")).to_contain_text("split by time, in “billed”")
    assert parse_qs(urlsplit(page.url).query)["lineup"] == ["lr,deepfm,fibinet,tfnet"]


def test_a_saved_world_opens_with_its_truth_and_only_for_its_owner(browser, page, host):
    settings = Settings().replace(data="chequerboard", fields=4, steps=40, seeds=2, dim=3)
    dataset = load(settings.data)
    run = train(dataset, settings.model, settings.train)
    start(page, host, "")
    upload(page, save_run(dataset, run, settings), "a.ctr.safetensors", "text=The run is open")
    for name in ("Train", "Probe", "Overview"):
        visit(page, name)
        if name == "Probe":  # its first tab also needs a TFNet, which the file does not hold
            page.get_by_text(Text()("probe.tab.table.name"), exact=True).click()
            trained(page)
        assert page.locator(".badge.trained").count() == 1, name
    assert drawn(page, "probability") and "true rate" in page.locator(".picture").inner_text()
    open_export(page)
    assert "--data chequerboard" in page.locator(".st-key-export code").inner_text()
    assert open_run(download(page, "the saved run")).run.key == run.first_seed.key
    with tab(browser) as other:
        other.goto(f"{host.url}/train?data=chequerboard&steps=40&seeds=2&dim=3&lineup=fibinet")
        expect(other.locator(".st-key-train-all")).to_be_visible()


def test_a_file_that_the_browser_refuses_gets_its_reason_and_advice(page, host):
    start(page, host)
    upload(page, awkward())
    said = page.locator(".st-key-bring-table .not-sent.refused")
    expect(said).to_be_hidden()
    large = {"name": "large.csv", "mimeType": "text/csv", "buffer": bytes(11_000_000)}
    page.locator("input[type=file]").first.set_input_files(large)
    expect(said).to_be_visible()
    expect(said).to_contain_text("at most 10 MB")
    expect(said).to_contain_text("up to 500 MB. What you loaded before stays in use.")
    page.get_by_role("button", name="Remove large.csv").click()
    expect(said).to_be_hidden()
    page.locator("input[type=file]").last.set_input_files(large | {"buffer": bytes(28_000_000)})
    said = page.locator(".st-key-bring-run .not-sent.refused")
    expect(said).to_be_visible()
    expect(said).to_contain_text("26 MB. On your own machine, CTR Explorer takes up to 2,500 MB.")


def test_a_large_upload_never_touches_the_disk(page, host):
    """Even a temporary file without a name would show in the bytes that the server writes."""
    start(page, host)
    upload(page, awkward())  # so that every import is done
    content, server = awkward(9_000), psutil.Process(host.pid)
    before = server.io_counters().write_chars
    upload(page, content, shows="text=9,000 rows")
    assert server.io_counters().write_chars - before < 1_000_000 < len(content) / 2


def test_without_a_network_coupons_says_so_once_and_offers_other_data(page, host):
    page.goto(f"{host.url}/?data=coupons")
    for name in ("SENET", "Train"):
        expect(page.locator(".message.problem")).to_contain_text("could not be downloaded")
        visit(page, name)
    assert host.publisher.requests == 1
    page.get_by_role("button", name="Try again").click()
    settle(page)
    assert host.publisher.requests == 2
    page.get_by_role("button", name="Use Flights").click()
    expect(page.locator(".picture svg").first).to_be_visible()


def a_saved_run():
    settings = Settings().replace(data="chequerboard", fields=4, steps=40, seeds=1, dim=3)
    dataset = load(settings.data)
    return save_run(dataset, train(dataset, settings.model, settings.train), settings)


def test_a_run_asks_before_it_replaces_a_table_and_leaves_nothing_to_the_next(page, host):
    start(page, host)
    upload(page, awkward())
    with_table, run = page.url, a_saved_run()
    upload(page, run, "a.ctr.safetensors", "text=would replace log.csv")
    page.get_by_role("button", name="Keep my table").click()
    expect(page.get_by_role("alert")).to_have_count(0)
    expect(page.locator(".facts")).to_contain_text("900 rows")
    upload(page, run, "a.ctr.safetensors", "text=would replace log.csv")
    page.get_by_role("button", name="Open the run").click()
    expect(page.get_by_text("The run is open")).to_be_visible()
    upload(page, awkward())
    expect(page).to_have_url(with_table)


def test_an_opened_run_outlives_other_data_and_a_reload(page, host):
    start(page, host, "")
    upload(page, a_saved_run(), "a.ctr.safetensors", "text=The run is open")
    visit(page, "Train")
    with_run = page.url
    for name in ("Flights (real)", "Your table"):
        choose(page, page.get_by_role("combobox", name="Data"), name)
        settle(page)
    expect(page).to_have_url(with_run)
    page.reload()
    expect(page.locator(".badge.trained")).to_be_visible()


def test_a_smaller_f_keeps_the_fields_that_were_picked(page, host):
    rows = [[*(f"v{k % n}" for n in (3, 5, 7, 11)), k * k % 13 // 7] for k in range(400)]
    start(page, host)
    upload(page, as_csv([["a", "b", "c", "d", "click"], *rows]))
    for name in "dba":
        pick(page, "several-fields", name)
        settle(page)
    page.keyboard.press("Escape")
    slide(page, "Fields F", "ArrowLeft")
    expect(page.get_by_text("the first 2 of 3 fields")).to_be_visible()
    settle(page)
    pick(page, "several-fields", "c")
    expect(page.locator(".grid.fields td:first-child")).to_have_text(list("dbac"))


def test_a_choice_holds_though_its_visitor_leaves_the_page_at_once(page, host):
    rows = [[*(f"v{k % n}" for n in (3, 5, 7)), k * k % 13 // 7] for k in range(400)]
    slow_line(page, 0)
    start(page, host)
    upload(page, as_csv([["a", "b", "c", "click"], *rows]))
    pick(page, "several-fields", "a")
    settle(page)
    page.evaluate("line.hold()")  # so that the choice and the move arrive together
    pick(page, "several-fields", "c")
    page.keyboard.press("Escape")
    go(page, "overview")
    page.evaluate("line.release()")
    expect(page.locator(".picture select")).to_have_count(2)
