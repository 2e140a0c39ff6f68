from contextlib import contextmanager

import pytest

from tests.browser import harness
from tests.browser.cloud import framing
from tests.browser.harness import chromium, tab
from tests.cache import own_cache

_serving = harness.serving


@contextmanager
def serving(*given, **more):
    """Each server has an empty store, and trains nothing ahead unless its test says so."""
    with own_cache() as cache:
        usual = {"CTR_EXPLORER_CACHE": cache, "CTR_EXPLORER_AHEAD": "0"}
        with _serving(*given, **usual | more) as server:
            yield server


harness.serving = serving


@pytest.fixture(scope="package")
def browser():
    with chromium() as one:
        yield one


@pytest.fixture(scope="package")
def url():
    """A warm server with the limits of one's own machine."""
    with serving(CTR_EXPLORER_HOST="own") as server:
        yield server.url


@pytest.fixture(scope="package")
def shared_url():
    """A warm server with the limits of a shared host."""
    with serving(STREAMLIT_CLIENT_ALLOWED_ORIGINS="http://127.0.0.1:*") as server:
        yield server.url


@pytest.fixture(scope="package")
def hosted_url(shared_url):
    """The same server, in a frame like Community Cloud's."""
    with framing(shared_url) as address:
        yield address


@pytest.fixture
def page(browser):
    with tab(browser) as one:
        yield one
