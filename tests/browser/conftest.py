import pytest

from tests.browser.cloud import framing
from tests.browser.harness import chromium, serving, tab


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
