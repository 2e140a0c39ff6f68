"""Runs that earlier releases saved. They are never made again: if one fails, mend the reader.

In format-2, NAME.csv is the table of NAME.ctr.safetensors, and NAME.predicted.csv is what that
release's script gave for it.
"""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from safetensors.numpy import load

from explorer.data.table import prepare, read_table
from explorer.data.table.cells import encode_rows
from explorer.export.command import settled
from explorer.export.saved import PARTS, open_run, save_run
from explorer.training.metrics import aucs

HERE = Path(__file__).parent
RUNS = sorted(HERE.glob("format-*/*.ctr.safetensors"))
TABLES = ["day-first", "thousands", "list", "timed", "groups", "report", "german"]


def opened(name):
    return open_run((HERE / "format-2" / f"{name}.ctr.safetensors").read_bytes())


@pytest.mark.parametrize("path", RUNS, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_an_old_run_opens_on_its_own_rows_and_can_be_saved_again(path):
    saved, stored = open_run(path.read_bytes()), load(path.read_bytes())
    for name, part in zip(PARTS, saved.dataset.parts, strict=True):
        np.testing.assert_equal(part, [stored.get(f"{name}/{key}") for key in part._fields])
    assert saved.run.key.train.checkpoint == "auc"
    logits = saved.run.models().predict(saved.dataset.test.x)
    assert logits == pytest.approx(saved.run.test_logits, abs=2e-3, rel=2e-3)
    assert aucs(logits, saved.dataset.test.y) == pytest.approx(saved.run.test_auc, abs=0.01)
    again = open_run(save_run(saved.dataset, saved.run, saved.settings, *saved[3:]))
    assert (again.run.key, again[3:]) == (saved.run.key, saved[3:])


def test_format_1_had_no_penalty():
    for path in (HERE / "format-1").iterdir():
        run = open_run(path.read_bytes()).run
        assert run.key.model.model == path.name.partition(".")[0]
        assert (run.key.train.l2, run.key.train.steps, run.cut_short) == (0, run.steps, False)


def test_format_2_keeps_its_settings_and_choices():
    assert opened("dcn-v2").settings.model.get("layers") == 3
    assert opened("fibinet").settings.model.sharing == "each"
    penalties = {name: opened(name).run.key.train.l2 for name in ("deepfm", "tfnet", "timed")}
    assert penalties == {"deepfm": 3, "tfnet": None, "timed": 0.62}
    choices = opened("groups").choices
    assert (choices.split, choices.split_by) == ("group", ("user",))
    assert opened("timed").choices.split == "random"


@pytest.mark.parametrize("name", TABLES)
def test_an_old_encoding_gives_what_its_release_predicted(name):
    saved, folder = opened(name), HERE / "format-2"
    rows = pd.read_csv(folder / f"{name}.csv", sep=";" if name == "german" else ",", dtype=str)
    logits = saved.run.models().predict(encode_rows(rows, saved.encoding))[0]
    predicted = pd.read_csv(folder / f"{name}.predicted.csv").probability.to_numpy()
    assert (1 + np.tanh(logits / 2)) / 2 == pytest.approx(predicted, abs=1e-5)


@pytest.mark.parametrize("name", TABLES)
def test_an_old_runs_choices_give_its_split_and_fields_again(name):
    saved, content = opened(name), (HERE / "format-2" / f"{name}.csv").read_bytes()
    assert (
        prepare(read_table(content, saved.file), saved.choices).dataset.sha256
        == saved.dataset.sha256
    )


def test_an_old_run_is_repeated_with_the_steps_that_it_chose():
    saved = opened("timed")
    assert saved.settings.train.steps is None
    assert settled(saved.run, saved.settings).train == replace(saved.run.key.train, steps=2400)
