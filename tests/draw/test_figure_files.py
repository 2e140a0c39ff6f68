"""A figure's CSV holds every number that it prints, and in Chinese neither has any English."""

import re
from functools import cache
from xml.etree import ElementTree

import numpy as np
import pytest

from explorer.course.lab import TASKS, seed_of, task_of
from explorer.course.lab.task import Attempt
from explorer.course.lecture import BEATS
from explorer.data import load
from explorer.draw.scene.of_run import scene_of
from explorer.draw.scene.pictures import pictures
from explorer.models import MODELS
from explorer.settings import PRESETS, Settings
from explorer.text import LANGUAGES, Text
from explorer.topics.bilinear import bilinear
from explorer.topics.bilinear.calculator import calculator
from explorer.topics.embeddings.embeddings import embeddings
from explorer.topics.family.morph_figure import morph_figure
from explorer.topics.parameters import parameters
from explorer.topics.probe import gates, truth
from explorer.topics.probe.intervene import interventions
from explorer.topics.probe.pair_table import opened
from explorer.topics.senet import senet
from explorer.topics.tfnet import gates as two_gates
from explorer.topics.tfnet import slices
from explorer.training.request import Request
from tests.course.lab import student
from tests.draw.measure import faults, unpainted
from tests.topics import test_ranking as ranking
from tests.topics.test_values import BRIEF, PAIRS, SLICES, WHY, viewing

NUMBER = re.compile(r"(?<![\w.:–])−?(?:\d[\d,]*\d|\d)?\.?\d+%?(?![\w:–])", re.ASCII)
PART_OF_THE_WORDING = {"0", "1", "2", "0.5", "2013"}  # as in F(F−1)/2 and "0.5 is guessing"
# Chinese texts on these models keep such names as they are.
NAMES = (
    "FiBiNet Criteo TFNet SENET MLP AUC ReLU Field All Each Interaction sigmoid softmax logit max"
)
NAMES += " " + " ".join(card.title for card in MODELS.values()) + " Bi linear CIN"
NAMES += " Avazu Frappe MovieLens BARS RecSys"
BROWSERS = " ".join(Text().items("worlds.fields.browser.values"))


def scene(t, **values):
    settings = Settings().replace(seed=7, seeds=3, steps=150, rows=6000, **values)
    dataset = load(settings.data)
    return scene_of(
        t, settings, dataset, student.obtain(Request(dataset, settings.model, settings.train))
    )


def overview(t, arithmetic=True, **values):
    one = scene(t, arithmetic=arithmetic, **values)
    return pictures(one.settings.model.model).diagram(one)


def pairs(t):
    one, runs = scene(t), [scene(t, model=model).run for model in ("fibinet", "tfnet")]
    return truth.pairs(t, one.settings, one.dataset, runs, opens=True)


def importance(t):
    one = scene(t)
    return gates.gates(t, one.dataset, [one.run, scene(t, gate="relu").run])


@cache
def answer(name):
    return student.SOLVERS[name](task_of(name, seed_of("student 0")))


def lab(name):
    def draw(t):
        task = task_of(name, seed_of("student 0"))
        runs = [student.obtain(request) for request in task.requests(answer(name))]
        return task.figure(Attempt(t, answer(name), runs, solved=True))

    return draw


FIGURES = {
    "overview": lambda t: overview(t),
    "overview, calm": lambda t: overview(t, arithmetic=False),
    "overview, paper": lambda t: overview(t, **PRESETS["paper"]),
    **{f"overview, {name}": lambda t, name=name: overview(t, model=name) for name in MODELS},
    "embeddings": lambda t: embeddings(scene(t, data="colour-wheel", dim=2)),
    "embeddings, flights": lambda t: embeddings(scene(t, data="flights", fields=7, field=5)),
    "senet": lambda t: senet.senet(scene(t)),
    "sharing": lambda t: bilinear.sharing(scene(t, **PRESETS["paper"])),
    "matrices": lambda t: bilinear.matrices(scene(t, sharing="each")),
    "calculator": lambda t: calculator(t, Settings().view.typed, None),
    "slices": lambda t: slices.slices(scene(t, model="tfnet")),
    "two gates": lambda t: two_gates.gates(scene(t, model="tfnet")),
    "why W": lambda t: viewing(WHY, t=t)[1],
    "why W, one pair": lambda t: viewing({"tab": "why", **BRIEF}, t=t)[1],
    "pairs in values": lambda t: viewing(PAIRS, t=t)[1],
    "slices in values": lambda t: viewing(SLICES, t=t)[1],
    "parameters": lambda t: parameters.parts(t, 8, 104, Settings().model),
    "growth": lambda t: parameters.growth(t, 8, 104, Settings().model),
    "pairs": pairs,
    "one pair": lambda t: opened(scene(t)),
    "one pair, flights": lambda t: opened(scene(t, data="flights", fields=7)),
    "gates": importance,
    "intervene": lambda t: interventions(scene(t, pin=((2, 0.37),), close=((0, 1), (2, 3)))),
    "intervene, tfnet": lambda t: interventions(scene(t, model="tfnet", silence=(1,))),
    "family": lambda t: morph_figure(scene(t), 3),
    "family, slices": lambda t: morph_figure(scene(t), 5),
    **{
        f"ranking, {values}": lambda t, values=values: ranking.drawn(lang=t.lang, **values)
        for values in ({"tab": "auction"}, *ranking.EVERYWHERE)
    },
    **{f"lab, {name}": lab(name) for name in TASKS},
}


def texts(figure):
    """All but the marks of scales."""
    root = ElementTree.fromstring(figure.svg(with_font=False))
    for name in ("legend", "axes"):
        for scale in root.findall(f".//*[@data-name='{name}']"):
            scale[:] = [one for one in scale if not re.match(r"[−.\d]", one.text or "")]
    drawn = root.iterfind(".//{*}text")
    return [figure.summary, *(" ".join(text.itertext()) for text in drawn)]


def rounds_to(values, written):
    digits = written.replace("−", "-").replace(",", "").removesuffix("%")
    scaled = values * (100 if written.endswith("%") else 1)
    return (np.abs(scaled - float(digits)) <= 0.5001 * 10 ** -len(digits.partition(".")[2])).any()


@pytest.mark.parametrize("name", FIGURES)
@pytest.mark.slow
def test_the_csv_holds_every_number_that_the_figure_prints(name):
    figure = FIGURES[name](Text())
    lines = figure.numbers()
    values = np.array([value for *_, value in lines if not isinstance(value, str)])
    labels = " | ".join(part for line in lines for part in line if isinstance(part, str))
    known = {*NUMBER.findall(labels), *PART_OF_THE_WORDING}
    missing = [
        (written, text)
        for text in texts(figure)
        for written in NUMBER.findall(text)
        if written not in known
        # A count must be there exactly, and not as some weight that rounds to it.
        and not rounds_to(
            values
            if re.search("[.%]", written) or f"${written}" in text
            else values[values % 1 == 0],
            written,
        )
    ]
    assert not missing


@pytest.mark.parametrize("name", ["overview", "sharing", "pairs", "parameters", "growth"])
def test_a_saved_picture_and_a_handouts_need_no_style_sheet_to_hide_their_click_areas(name):
    figure = FIGURES[name](Text())
    saved = figure.svg(with_font=False)
    assert "transparent" not in saved and "Next row" not in saved
    for markup in (saved, f"<div>{figure.sheet(controls=False).html}</div>"):
        assert not list(unpainted(ElementTree.fromstring(markup)))


@pytest.mark.parametrize(
    "name", ["overview", "senet", "sharing", "slices", "two gates", "intervene", "family"]
)
def test_the_csv_holds_the_impressions_values(name):
    one = scene(Text())
    lines = {
        line[1]: line[3] for line in FIGURES[name](Text()).numbers() if line[0] == "Impression 34"
    }
    assert lines == {one.names.field(i): one.value(i) for i in range(one.count)}


def english(parts):
    words = set(re.findall("[a-z]{3,}", " ".join(parts).lower()))
    return words - set(re.findall("[a-z]+", f"{NAMES} {BROWSERS} ROC GAUC".lower()))


@pytest.mark.parametrize("name", [name for name in FIGURES if "flights" not in name])
def test_a_chinese_figure_and_its_csv_hold_no_english(name):
    figure = FIGURES[name](Text("zh"))
    labels = [part for line in figure.numbers() for part in line if isinstance(part, str)]
    assert not english([*texts(figure), *labels])


@pytest.mark.parametrize("beat", BEATS, ids=lambda beat: beat.name)
def test_a_chinese_slide_holds_no_english(beat):
    for shown in (False, True):
        assert not english(texts(beat.slide(Text("zh"), shown).figure))


@pytest.mark.parametrize("width", [300, 360, 600, 800, 980])
@pytest.mark.parametrize("lang", LANGUAGES)
@pytest.mark.slow
def test_at_any_width_no_text_overlaps_or_leaves_the_picture(lang, width):
    figures = {name: draw(Text(lang)) for name, draw in FIGURES.items()}
    figures |= {(b.name, s): b.slide(Text(lang), s).figure for b in BEATS for s in (False, True)}
    found = {name: faults(figure.sheet(width).html) for name, figure in figures.items()}
    assert {name: own for name, own in found.items() if own} == {}


@pytest.mark.parametrize(
    ("name", "origin"),
    [
        ("senet", "FiBiNet · Data: Secret pairs · F = 8, q = 28, d = 4, r = 2, k = 4"),
        ("pairs", "Data: Secret pairs · F = 8"),
        ("overview, lr", "LR · Data: Secret pairs · F = 8, q = 28"),
    ],
)
def test_a_saved_picture_says_where_it_is_from(name, origin):
    figure = FIGURES[name](Text())
    assert texts(figure)[-1] == origin and origin not in figure.sheet().html
