import json
import subprocess
import sys
from dataclasses import fields

import pytest

from explorer import ROOT
from explorer.data.table import Choices
from explorer.export.command import command, settings_of, settled
from explorer.export.saved import open_run, save_run
from explorer.export.table_options import TABLE_OPTIONS, read_choices, write_choices
from explorer.settings import PRESETS, Settings
from explorer.training.loop import train


def in_a_shell(line, folder):
    alias = 'ctr-explorer() { PYTHONPATH="$ROOT" "$PYTHON" -m explorer "$@"; }'
    done = subprocess.run(
        ["bash", "-c", f'PYTHON="$0" ROOT="$1"; {alias}; {line} --json', sys.executable, ROOT],
        cwd=folder,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)["runs"]


@pytest.mark.slow
def test_the_line_repeats_a_run_on_a_world(tmp_path, short_run):
    _, run, settings = short_run(
        **PRESETS["paper"] | {"preset": "paper", "gate": "sigmoid", "sharing": "each"},
        **{"plant": ((0, 2, 1.5),), "noise": 0.5, "data_seed": 4, "seed": 3, "hidden": (8, 4)},
        pair=(1, 2),
    )
    (again,) = in_a_shell(command(settings), tmp_path)
    assert again["test_auc"] == run.test_auc.tolist()


@pytest.mark.slow
def test_the_line_repeats_a_run_on_a_table(tmp_path, table):
    name = "-my 'log' $HOME.csv"
    (tmp_path / name).write_bytes(table.content)
    line = command(table.settings, name, table.choices, lineup=["lr", "fibinet.all"])
    lr, again = in_a_shell(line, tmp_path)
    assert lr["model"] == "lr" and again["test_auc"] == table.run.test_auc.tolist()


def test_a_chosen_penalty_is_saved_and_gives_the_same_run(table):
    saved = open_run(save_run(table.dataset, table.run, table.settings, table.encoding))
    assert saved.settings.train.l2 is None
    own = settled(saved.run, saved.settings)
    assert own.train.l2 == table.run.chosen_l2 is not None
    assert train(saved.dataset, own.model, own.train).test_auc == pytest.approx(table.run.test_auc)


def test_the_line_is_short():
    assert command(Settings().replace(row=5, dim=8)) == "ctr-explorer train --dim 8"
    upload = Settings().replace(data="upload")
    assert command(upload, "flights") == "ctr-explorer train --data ./flights --fields 8"


def test_a_run_puts_its_own_settings_first(short_run):
    _, run, _ = short_run(model="fm", dim=3)
    found = settings_of(run, Settings().replace(slices=9, pair=(2, 7)))
    assert (found.model.model, found.model.dim, found.model.slices) == ("fm", 3, 9)
    assert found.train == run.key.train and found.view.pair == (0, 1)


def test_every_choice_has_an_option_and_survives_it():
    assert list(TABLE_OPTIONS) == [field.name for field in fields(Choices)]
    choices = Choices(
        *("a", ("-1", "x,y"), 3.5, {"x=y": "date", "z": "ignore"}, ("p,q", "r"), "time", ("t",), 9),
        *("mdy", ",", 5, 2, "Sheet 2", "gbk", "\t", False, "shown", "unix"),
    )
    texts = {}
    for option, text in write_choices(choices):
        texts.setdefault(option, []).append(text)
    assert read_choices(texts) == choices and len(texts) == len(TABLE_OPTIONS)
