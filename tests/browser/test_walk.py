"""A seeded random walk: see docs/testing.md."""

import os

import pytest

from tests.browser.harness import free_port, serving, streamlit_command, tab
from tests.browser.walk.walker import Walker

STEPS, SEED = int(os.environ.get("WALK_STEPS", 60)), int(os.environ.get("WALK_SEED", 0))
WALKS = {
    "mouse": ({}, {}),
    "slow line": ({}, {"latency": 300}),
    "phone": ({"width": 390, "height": 800, "has_touch": True}, {"touch": True}),
}


@pytest.fixture(scope="module")
def host(tmp_path_factory):
    """It soon forgets the visitors who come only to compare a picture, and downloads nothing."""
    port = free_port()
    environment = {
        "CTR_EXPLORER_COUPONS_URL": f"http://127.0.0.1:{port}/_stcore/health",
        "CTR_EXPLORER_CACHE": str(tmp_path_factory.mktemp("cache")),
        "no_proxy": "127.0.0.1",
    }
    command = streamlit_command(port, "--server.disconnectedSessionTTL=20")
    with serving(command, port, **environment) as server:
        yield server.url


@pytest.mark.parametrize("name", WALKS)
def test_whatever_a_visitor_does_the_app_does_just_that(browser, host, name):
    screen, ways = WALKS[name]
    with tab(browser, **screen) as page:
        walker = Walker(page, f"{host}/?steps=30&seeds=2", f"{name} {SEED}", **ways)
        walker.walk(STEPS)
    print(dict(walker.tally))
    assert walker.tally["missed"] < STEPS / 2
    assert walker.tally["pictures compared"] > STEPS / 4
