import re
from types import SimpleNamespace

import pytest

from explorer import ROOT
from explorer.models import MODELS, add_files
from explorer.settings.limits import VARIABLE


@pytest.fixture(scope="session")
def guide():
    """The guide's words, its first file, and that file with the answer in it."""
    words = (ROOT / "docs/guides/own-model.md").read_text(encoding="utf-8")
    fm, answer = re.findall(r"```python\n(.*?)```", words, re.S)
    return SimpleNamespace(words=words, fm=fm, bilinear=fm[: fm.index("class ")] + answer)


@pytest.fixture(autouse=True)
def only_built_in_models_afterwards(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv(VARIABLE, "own")
    yield
    for name in [name for name, card in MODELS.items() if card.file]:
        del MODELS[name]


@pytest.fixture
def mine(tmp_path, guide):
    """Writes mine.py: the guide's bilinear model, with each text replaced by the one after it."""

    def write(*edits):
        code = guide.bilinear
        for old, new in zip(edits[::2], edits[1::2], strict=True):
            assert old in code
            code = code.replace(old, new)
        (file := tmp_path / "mine.py").write_text(code, encoding="utf-8")
        add_files([file])
        return file

    return write


@pytest.fixture
def cli(command_line, monkeypatch):
    monkeypatch.setattr("explorer.cli.serve.run", lambda given, t: print("serving"))
    return command_line
