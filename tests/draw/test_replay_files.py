"""A paused replay is the model of that step: in its cells, its sums, its files and a deck."""

from dataclasses import replace
from xml.etree import ElementTree

import pytest

from explorer.course.decks.links import Link
from explorer.data import load
from explorer.draw.scene.of_run import scene_of
from explorer.settings import Settings
from explorer.text import Text
from explorer.topics.bilinear import bilinear
from explorer.topics.senet import senet
from explorer.topics.tfnet import gates, slices
from explorer.training import baked
from explorer.training.request import Request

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
    settings = settings.replace(entry=1)
    dataset = load(settings.data)
    run = baked.find(Request(dataset, settings.model, settings.train).key).first_seed
    then = {name: frames[FRAME : FRAME + 1].astype("f") for name, frames in run.history.items()}
    step, last = int(run.history_steps[FRAME]), int(run.best_steps[0])
    still = draw(scene_of(T, settings, dataset, replace(run, weights=then)))
    trained, paused, between, beyond = (
        draw(scene_of(T, settings.replace(frame=frame), dataset, run, replay=True))
        for frame in (None, step, step + 1, last + 1)
    )

    saved = {line[:3]: line[3] for line in paused.numbers()}
    assert saved.pop((T("figure.scrub"), "1", "1")) == step
    assert saved == pytest.approx({line[:3]: line[3] for line in still.numbers()}, abs=1e-5)
    said = T("figure.paused", step=step, steps=last)
    assert texts(paused.svg()) == [said, *texts(still.svg())]
    assert paused.summary == f"{said} {still.summary}"
    assert texts(trained.svg()) != texts(still.svg())
    assert (between.svg(), beyond.svg()) == (paused.svg(), trained.svg())


def test_a_view_that_is_added_to_a_deck_at_step_0_is_presented_at_step_0():
    link = Link.read(str(Link.to("bilinear", Settings().replace(tab="matrices", frame=0))))
    [(dataset, model, _)] = link.requests()
    run = baked.find(Request(dataset, model, link.settings.train).key).first_seed
    slide = link.figure(T, [run])
    on_page = bilinear.matrices(scene_of(T, link.settings, dataset, run, replay=True))
    assert slide.svg() == on_page.svg()
    assert "Paused at step 0" in link.caption(T, slide)
    assert "data-frames" not in slide.sheet(controls=False).html


def test_a_saved_picture_names_the_pairs_that_were_planted():
    settings = Settings().replace(plant=((0, 3, 1.5),))
    picture = bilinear.sharing(scene_of(T, settings, load(settings.data), None))
    assert "Planted pairs: device × age" in picture.svg()
