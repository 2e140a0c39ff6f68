"""A run part-way, and its picture."""

from dataclasses import replace

import numpy as np
import pytest

from explorer.data import load
from explorer.settings import Settings
from explorer.text import Text, UserError
from explorer.topics import VIEWS
from explorer.topics.view import Viewing
from explorer.training.loop import train

SETTINGS = Settings().replace(fields=4, rows=2000, steps=60, seeds=1)
DATA = load(SETTINGS.data)
EARLY = [(page, tab) for page in VIEWS for tab, view in VIEWS[page].items() if view.early]


def watched(request):
    seen = []
    run = train(*request, lambda progress: seen.append(progress.snapshot))
    return run, {one.step: one for one in seen if one}


@pytest.mark.parametrize(("page", "tab"), EARLY)
def test_a_snapshot_is_drawn_as_the_replay_has_it_and_names_its_step(page, tab):
    view = VIEWS[page][tab]
    [request] = view.needs(DATA, SETTINGS)
    run, snapshots = watched(request)
    step = int(run.history_steps[2])
    for name, frames in run.history.items():
        np.testing.assert_allclose(snapshots[step].weights[name][0], frames[2], 1e-3, 1e-4)
    assert run.steps not in snapshots

    now = Viewing(Text(), SETTINGS, DATA, [request], [None], snapshot=snapshots[step])
    figure = view.draw(now)
    no_frames = {name: frames[:0] for name, frames in run.history.items()}
    ended = replace(
        run, weights=snapshots[step].weights, history=no_frames, history_steps=run.history_steps[:0]
    )
    then = replace(now, runs=[ended], snapshot=None)
    assert figure.numbers() == view.draw(then).numbers()
    assert figure.numbers() != view.draw(replace(now, snapshot=None)).numbers()
    assert f"step {step}." in figure.caveat
    assert figure.summary.startswith(figure.caveat)
    assert (now.scene.run, now.complete) == (None, [])


def test_a_model_that_has_blown_up_is_not_shown():
    seen, wild = [], replace(SETTINGS.train, rate=10.0)
    with pytest.raises(UserError, match="diverged"):
        train(DATA, SETTINGS.model, wild, seen.append)
    wrecked = [one for one in seen if one.curves.train_loss[0, -1:].sum() > 1]
    assert wrecked
    assert not any(one.snapshot for one in wrecked)
