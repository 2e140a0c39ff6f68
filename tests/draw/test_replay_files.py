"""A file that is saved during a replay holds the frame that is on screen."""

from dataclasses import replace
from xml.etree import ElementTree

import pytest

from explorer.data import load
from explorer.models.fibinet.pictures import bilinear, senet
from explorer.models.tfnet.pictures import slices as tfnet
from explorer.scene.scene import Scene
from explorer.settings import Settings
from explorer.text import Text
from explorer.training import baked
from explorer.training.request import Request

T, FRAME = Text(), 2


def texts(svg):
    return ["".join(text.itertext()) for text in ElementTree.fromstring(svg).iterfind(".//{*}text")]


@pytest.mark.parametrize(
    "draw", [senet.senet, bilinear.sharing, bilinear.matrices, tfnet.slices, tfnet.gates]
)
def test_an_earlier_frame_is_saved_as_the_model_of_that_step(draw, monkeypatch):
    monkeypatch.setattr("explorer.draw.canvas.Panel.legend", lambda *_: None)  # spans all frames
    settings = Settings().replace(model="tfnet" if "tfnet" in draw.__module__ else "fibinet")
    dataset = load(settings.data)
    run = baked.find(Request(dataset, settings.model, settings.train).key).first_seed
    then = {name: frames[FRAME : FRAME + 1].astype("f") for name, frames in run.history.items()}
    film = draw(Scene(T, settings, dataset, run, replay=True))
    still = draw(Scene(T, settings, dataset, replace(run, weights=then)))
    step = int(run.history_steps[FRAME])

    saved = {line[:3]: line[3] for line in film.numbers(FRAME)}
    assert saved.pop((T("figure.scrub"), "1", "1")) == step
    assert saved == pytest.approx({line[:3]: line[3] for line in still.numbers()}, abs=1e-5)
    assert texts(film.svg(FRAME)) == [T("figure.step", step=step), *texts(still.svg())]
    assert texts(film.svg()) != texts(still.svg())
    assert film.summary not in film.svg(FRAME)
    for last in (len(film.frames) - 1, len(film.frames)):
        assert (film.svg(last), film.numbers(last)) == (film.svg(), film.numbers())
