"""A model is one folder: others can be taken away, and a new one brings its own settings."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from explorer import ASSETS, PACKAGE
from explorer.models import FOLDERS
from explorer.settings import SETTINGS, ModelSettings
from explorer.settings.declaring import Declared, Setting, check
from explorer.settings.kinds import Real, Switch, Whole
from explorer.text import BadDeclaration

MINE = {
    "__init__.py": "",
    "settings.py": """
from explorer.settings.declaring import Setting
from explorer.settings.kinds import Switch
MODEL = {"doubled": Setting(True, Switch(), variants={"single": False})}
""",
    "model.py": """
from typing import NamedTuple
from explorer.layers.base import NO_EDITS, Model
from explorer.layers.plain import LinearTerm
class MineTrace(NamedTuple):
    logit: object
class Mine(Model):
    def __init__(self, sizes, rng, *, doubled):
        super().__init__()
        self.linear, self.factor = LinearTerm(sizes, rng), 1 + doubled
    def trace(self, ids, edits=NO_EDITS):
        return MineTrace(self.factor * self.linear(ids))
""",
    "card.py": """
from explorer.models.card import Card
from explorer.models.mine.model import Mine
CARD = Card("mine", "Mine", 90, Mine, lambda _: {"linear": "V + 1"}, lambda _: "3·F")
""",
    **dict.fromkeys(
        ["en.toml", "zh.toml"],
        'cli.option.doubled = "x2"\noptions.label.doubled = "x2"\noptions.variant.single = "x1"',
    ),
}
USE_THE_LIBRARY = """
import json, pkgutil, sys
from importlib import import_module
import explorer
for folder in ("export", "analysis", "training", "layers", "data", "settings"):
    package = import_module(f"explorer.{folder}")
    for found in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
        import_module(found.name)
from explorer.analysis.comparison import Comparison, requests_of
from explorer.analysis.standing import entry_names, verdict
from explorer.export.bundle import bundle
from explorer.export.saved import open_run, save_run
from explorer.models import MODELS
from explorer.text import Text
from explorer.training.loop import train
from explorer.training.options import read_link
settings, problems = read_link("lineup=autoint,mine,mine.single&steps=10&seeds=2&rows=200&layers=1")
wanted = requests_of(settings)
runs, data = [train(*one) for one in wanted], wanted[0].dataset
race = Comparison.of(data, runs)
assert verdict(Text("zh"), race) and bundle(data, runs[0], settings) and not problems
above = ("explorer.draw", "explorer.topics", "explorer.course", "explorer.app", "streamlit", "PIL")
print(json.dumps({
    "models": list(MODELS),
    "reopened": [open_run(save_run(data, one, settings)).run.key.model.doubled for one in runs],
    "names": len({run.key.name for run in runs}),
    "titles": entry_names(Text("en"), race),
    "drawing": [one for one in sys.modules if one.startswith(above) or "pictures" in one],
}))
"""


@pytest.fixture
def scratch(tmp_path):
    """The library with AutoInt as its only model, and then a new one."""
    gone = {folder.rpartition(".")[2] for folder in FOLDERS.values()} - {"autoint"}
    gone |= {"draw", "topics", "course", "app"}
    shutil.copytree(PACKAGE, tmp_path / "explorer", ignore=shutil.ignore_patterns(*gone))
    (tmp_path / "assets").symlink_to(ASSETS)
    (mine := tmp_path / "explorer" / "models" / "mine").mkdir()
    for name, text in MINE.items():
        (mine / name).write_text(text, encoding="utf-8")
    return mine


def run(mine, code):
    root = mine.parents[2]
    return subprocess.run(
        [sys.executable, "-c", code],
        cwd=root,
        env=os.environ | {"PYTHONPATH": str(root)},
        capture_output=True,
        text=True,
    )


@pytest.mark.slow
def test_the_library_works_with_no_app_and_any_models(scratch):
    done = run(scratch, USE_THE_LIBRARY)
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout) == {
        "models": ["autoint", "mine"],
        "reopened": [True, True, False],
        "names": 3,
        "titles": ["AutoInt", "Mine", "Mine x1"],
        "drawing": [],
    }


@pytest.mark.parametrize(
    ("file", "old", "new", "said"),
    [
        ("zh.toml", "cli.option", "cli.other", "'doubled' needs cli.option.doubled"),
        ("settings.py", '"doubled"', '"rows"', "'rows' has a name that is taken"),
        ("en.toml", "cli.", 'cli.option.dim = "d"\ncli.', "cli.option.dim is already worded"),
        pytest.param("card.py", '"mine"', '"autoint"', "is taken", marks=pytest.mark.slow),
    ],
)
def test_a_mistake_is_found_on_loading_and_names_its_file(scratch, file, old, new, said):
    (scratch / file).write_text(MINE[file].replace(old, new, 1), encoding="utf-8")
    code = "import explorer.settings, explorer.text as t; t.catalogue('en'); import explorer.models"
    last = run(scratch, code).stderr.splitlines()[-1]
    assert said in last and str(scratch / file) in last


@pytest.mark.parametrize(
    ("name", "setting", "said"),
    [
        ("rank", Setting(2, Whole(1, 8), symbol="r"), "the symbol 'r', which is taken"),
        ("rank", Setting(2, Whole(1, 8), symbol="F"), "the symbol 'F', which is taken"),
        ("rank", Setting(0.5, Real(0, 1), symbol="z"), "for a whole number"),
        ("rank", Setting(9, Whole(1, 8)), "cannot be 9"),
        ("rank", Setting("yes", Switch()), "cannot be 'yes'"),
        ("rank", Setting(2, Whole(1, 8), mode=True), "only if it is a Choice"),
        ("rank", Setting(True, Switch(), variants={"each": False}), "'each', which is taken"),
        ("rank", 2, "must be a Setting"),
        ("ratio", Setting(2, Whole(1, 8)), "a name that is taken"),
        ("replace", Setting(2, Whole(1, 8)), "a name that is taken"),
        ("my-rank", Setting(2, Whole(1, 8)), "with underscores"),
        ("rank", Setting(2, Whole(1, 8)), "needs cli.option.rank, options.label.rank"),
    ],
)
def test_a_setting_that_cannot_work_is_refused(tmp_path, name, setting, said):
    with pytest.raises(BadDeclaration, match=said) as refusal:
        check(
            Declared(name, "model", setting, tmp_path / "settings.py"), SETTINGS, dir(ModelSettings)
        )
    assert str(tmp_path) in str(refusal.value)
