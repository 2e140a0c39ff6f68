"""A file that is saved during a replay holds the frame that is on screen."""

from dataclasses import replace
from xml.etree import ElementTree

import pytest

from explorer.data import load
from explorer.models.fibinet.pictures import bilinear, senet
from explorer.models.tfnet.pictures import gates, slices
from explorer.settings import Settings
from explorer.text import Text
from explorer.training import baked
from explorer.training.request import Request
from explorer.training.scene import scene_of

T, FRAME = Text(), 2


def texts(svg):
    root = ElementTree.fromstring(svg)
    for legend in root.findall(".//*[@data-name='legend']"):  # it spans all frames
        legend.clear()
    return ["".join(text.itertext()) for text in root.iterfind(".//{*}text")]


@pytest.mark.parametrize(
    "draw", [senet.senet, bilinear.sharing, bilinear.matrices, slices.slices, gates.gates]
)
def test_an_earlier_frame_is_saved_as_the_model_of_that_step(draw):
    settings = Settings().replace(model="tfnet" if "tfnet" in draw.__module__ else "fibinet")
    dataset = load(settings.data)
    run = baked.find(Request(dataset, settings.model, settings.train).key).first_seed
    then = {name: frames[FRAME : FRAME + 1].astype("f") for name, frames in run.history.items()}
    film = draw(scene_of(T, settings, dataset, run, replay=True))
    still = draw(scene_of(T, settings, dataset, replace(run, weights=then)))
    step = int(run.history_steps[FRAME])

    saved = {line[:3]: line[3] for line in film.numbers(FRAME)}
    assert saved.pop((T("figure.scrub"), "1", "1")) == step
    assert saved == pytest.approx({line[:3]: line[3] for line in still.numbers()}, abs=1e-5)
    assert texts(film.svg(FRAME)) == [T("figure.step", step=step), *texts(still.svg())]
    assert texts(film.svg()) != texts(still.svg())
    assert film.summary not in film.svg(FRAME)
    for last in (len(film.frames) - 1, len(film.frames)):
        assert (film.svg(last), film.numbers(last)) == (film.svg(), film.numbers())
