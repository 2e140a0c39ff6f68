import os
import shlex
from types import SimpleNamespace

import pytest

from explorer.cli import main

os.environ["CTR_EXPLORER_CORES"] = "1"  # the tests fill the cores already


@pytest.fixture
def command_line(capsys):
    """Runs one, and gives its exit code and what it printed."""

    def run(line):
        with pytest.raises(SystemExit) as stop:
            main(shlex.split(line))
        out, err = capsys.readouterr()
        return SimpleNamespace(code=stop.value.code, out=out, err=err)

    return run
