from playwright.sync_api import expect

from explorer.training.store import Store
from tests.browser.harness import serving, trained
from tests.server.test_trainer import until


def test_an_open_view_and_its_neighbours_are_stored_and_the_lecturer_is_told(page, tmp_path):
    ahead = {"CTR_EXPLORER_CACHE": str(tmp_path), "CTR_EXPLORER_AHEAD": "1"}
    with serving(CTR_EXPLORER_HOST="own", **ahead) as server:
        page.goto(f"{server.url}/?model=fm&fields=3&steps=10")
        trained(page)
        until(lambda: len(Store(tmp_path / "runs").names()) == 5)
        page.goto(f"{server.url}/lecture?tab=decks")
        expect(page.locator(".readiness")).to_contain_text("trained and kept: 5.")
