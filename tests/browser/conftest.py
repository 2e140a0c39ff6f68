import pytest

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
    with serving() as server:
        yield server.url


@pytest.fixture
def quiet_url():
    """A server to oneself. On a warm one, earlier tests' runs may go on and make it busy."""
    with serving(CTR_EXPLORER_HOST="own") as server:
        yield server.url


@pytest.fixture
def page(browser):
    with tab(browser) as one:
        yield one
