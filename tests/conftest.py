import os
import shlex
from types import SimpleNamespace

import pytest

from explorer.cli import main
from tests.cache import own_cache

os.environ["CTR_EXPLORER_CORES"] = "1"  # the tests fill the cores already
os.environ["CTR_EXPLORER_AHEAD"] = "0"


@pytest.fixture(scope="session", autouse=True)
def _away_from_the_users_store():
    """For fixtures that outlast a test."""
    with own_cache() as folder, pytest.MonkeyPatch.context() as patch:
        patch.setenv("CTR_EXPLORER_CACHE", folder)
        yield


@pytest.fixture(autouse=True)
def _empty_store():
    with own_cache() as folder, pytest.MonkeyPatch.context() as patch:
        patch.setenv("CTR_EXPLORER_CACHE", folder)
        yield


@pytest.fixture
def command_line(capsys):
    """Runs one, and gives its exit code and what it printed."""

    def run(line):
        with pytest.raises(SystemExit) as stop:
            main(shlex.split(line))
        out, err = capsys.readouterr()
        return SimpleNamespace(code=stop.value.code, out=out, err=err)

    return run
