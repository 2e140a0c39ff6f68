"""Format 1 is marked as it was released, for 50 names and every choice."""

import json
from dataclasses import fields
from pathlib import Path

import pytest

from explorer.course.lab import pinned, seed_of, task_of
from explorer.course.lab.contests import AGREE
from explorer.models import MODELS
from explorer.settings import TrainSettings
from explorer.settings.declaring import key_of
from explorer.training.loop import train
from tests.course.lab import released
from tests.course.lab.student import obtain

MARKS = json.loads((Path(__file__).parent / "released.json").read_text())


def tasks(name):
    return {student: task_of(name, seed_of(student), 1) for student in released.NAMES}


def recorded(name):
    return {student: marks[name] for student, marks in MARKS.items()}


def test_the_lab_names_every_setting_that_a_run_depends_on():
    read = {name for model in ("lr", "fm", "mlp", "fibinet") for name in MODELS[model].reads}
    every = {key_of(name) for name in (*read, *(one.name for one in fields(TrainSettings)))}
    assert every - set(pinned.WRITTEN) == {"seed", "seeds", "rate"}  # each task gives its own


@pytest.mark.parametrize("name", ["pair", "count", "ratio", "secret"])
def test_marks_that_read_no_run(name):
    assert {who: released.untrained(task) for who, task in tasks(name).items()} == recorded(name)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["gap", "gates"])
def test_marks_that_read_a_run(name):
    now = {
        who: released.accepted(task, released.menus(task), obtain)
        for who, task in tasks(name).items()
    }
    assert now == recorded(name)


@pytest.mark.slow
@pytest.mark.parametrize("student", released.NAMES)
def test_every_design_within_the_budget_has_its_auc_and_its_mark(student):
    """An AUC moves with the world, the starting weights, the batches and every setting.

    Another processor moves only a rare one: where it breaks a tie between two checkpoints.
    """
    task, before = task_of("budget", seed_of(student), 1), MARKS[student]["budget"]
    designs = released.affordable(task)
    assert list(designs) == list(before)
    moved = []
    for name, (auc, right) in before.items():
        run = train(*task.requests(designs[name])[0])
        moved.append(abs(run.test_auc[0] - float(auc)))
        assert (task.fault(designs[name] | {"auc": auc}, [run]) is None) == right, name
    assert max(moved) < AGREE and sorted(moved)[-2] < 0.001
