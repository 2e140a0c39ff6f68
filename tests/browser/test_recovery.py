"""Whatever fails, a visitor keeps their settings and a page that works."""

import re

from playwright.sync_api import expect

from benchmarks.soak import table
from tests.browser.harness import free_port, go, serving, settle, tab, tampered, trained
from tests.browser.outage import cut, cuttable

QUERY = "/bilinear?steps=60&seed=7"


def dim(page):
    return page.locator('[class*="st-key-dim--"]').get_by_role("slider")


def raise_dim(page, to):
    dim(page).press("ArrowRight")
    expect(page).to_have_url(re.compile(f"dim={to}"))
    trained(page)


def bring_table(page):
    page.locator("input[type=file]").first.set_input_files(
        {"name": "clicks.csv", "mimeType": "text/csv", "buffer": table(0)}
    )


FAILS_ONCE = """
from explorer.training.learner import Learner
step = Learner.step
def fail(self, progress):
    if progress > 0.5:
        Learner.step = step
        raise MemoryError("/srv/secret")
    step(self, progress)
Learner.step = fail
"""


def test_a_run_that_fails_half_way_says_so_and_the_next_one_works(page):
    with tampered(FAILS_ONCE) as server:
        page.goto(f"{server.url}{QUERY}&dim=5")
        expect(page.get_by_role("alert")).to_contain_text("unexpected error")
        expect(page.locator("body")).not_to_contain_text("/srv/secret")
        expect(dim(page)).to_have_value("5")
        page.locator(".st-key-train-live button").first.click()
        trained(page)
        raise_dim(page, 6)


def compare_on_a_table(page, url, steps):
    cuttable(page)
    page.goto(f"{url}/data?steps={steps}&l2=0&dim=5&lineup=fm,fibinet")
    bring_table(page)
    expect(page).to_have_url(re.compile("data=upload"))
    go(page, "train")
    page.get_by_role("button", name="Train (about").click()
    expect(page.get_by_role("button", name="Stop")).to_be_visible()


def test_on_ones_own_machine_a_long_sleep_loses_neither_the_table_nor_a_comparison(page):
    with tampered("", "--server.disconnectedSessionTTL=2", CTR_EXPLORER_HOST="own") as server:
        compare_on_a_table(page, server.url, steps=1000)
        with cut(page):
            page.wait_for_timeout(3000)  # its session ends
        trained(page)
        assert "dim=5" in page.url
        expect(page.get_by_role("alert")).to_have_count(0)


def test_a_shared_host_bears_a_short_cut_and_says_what_a_longer_one_cost(page):
    ttl = 16  # a quarter of it stops the training
    with tampered("", f"--server.disconnectedSessionTTL={ttl}") as server:
        compare_on_a_table(page, server.url, steps=20_000)
        with cut(page):
            pass
        settle(page)
        expect(page.get_by_role("button", name="Stop")).to_be_visible()
        with cut(page):
            page.wait_for_timeout(1000 * (ttl / 4 + 1))
        expect(page.get_by_role("alert")).to_contain_text("Your training was stopped")
        expect(page.get_by_role("button", name="Train (about")).to_be_visible()
        with cut(page):
            page.wait_for_timeout(1000 * (ttl + 1))
        expect(page.get_by_role("alert").first).to_contain_text("table and its runs were deleted")


def test_an_upload_that_breaks_off_is_not_blamed_on_its_size(page, url):
    page.route("**/_stcore/upload_file/**", lambda route: route.abort("connectionreset"))
    page.goto(f"{url}/data")
    settle(page)
    bring_table(page)
    expect(page.locator(".not-sent:visible")).to_have_text(re.compile("^The upload broke off"))


def test_a_restart_of_the_server_keeps_the_settings(page):
    port, app = free_port(), page.get_by_test_id("stApp")
    with serving(port=port) as server:
        page.goto(server.url + QUERY)
        trained(page)
        raise_dim(page, 5)
    expect(app).not_to_have_attribute("data-test-connection-state", "CONNECTED")
    with serving(port=port):
        expect(app).to_have_attribute("data-test-connection-state", "CONNECTED")
        page.wait_for_timeout(1000)
        trained(page)
        assert "/bilinear?" in page.url
        go(page, "senet")  # which sends no query
        expect(page).to_have_url(re.compile(r"/senet\?.*dim=5"))
        trained(page)
        raise_dim(page, 6)
        assert "seed=7" in page.url


ROOM_FOR_ONE = """
from dataclasses import replace
from explorer.settings import limits
most = limits.SHARED_LIMITS
limits.SHARED_LIMITS = replace(most, memory_bytes=most.run_bytes + most.cache_bytes + 3_000_000)
"""


def test_a_full_host_refuses_a_table_until_its_first_visitor_has_left(browser, page):
    with tampered(ROOM_FOR_ONE, "--server.disconnectedSessionTTL=2") as server:
        with tab(browser) as first:
            first.goto(f"{server.url}/data")
            bring_table(first)
            expect(first).to_have_url(re.compile("data=upload"))
            page.goto(f"{server.url}/data")
            bring_table(page)
            expect(page.get_by_role("alert")).to_contain_text("try again in a few minutes")
        for _ in range(10):
            page.wait_for_timeout(3000)
            if "data=upload" in page.url:
                break
            bring_table(page)
        assert "data=upload" in page.url


def test_a_fault_in_a_page_shows_no_traceback_even_where_the_host_asks_for_one(browser):
    broken = "import explorer.draw.scene.overview as o\n"
    broken += "o.Stages.__init__ = lambda *_: open('/srv/secret')"
    with tampered(broken, "--client.showErrorDetails=full") as server, tab(browser) as page:
        page.goto(server.url)
        fault = page.get_by_test_id("stException")
        expect(fault).to_be_visible()
        expect(fault).not_to_contain_text(re.compile(r"secret|\.py|FileNotFound"))
        go(page, "bilinear")
        trained(page)
