"""How it learns draws autograd's gradients and SGD's steps, and says what the run did."""

import json
import re
from xml.etree import ElementTree

import numpy as np
import pytest
import torch

from explorer.app.clicks import values_of
from explorer.course.decks.links import Link
from explorer.draw.part import space
from explorer.draw.theme import number
from explorer.models import create
from explorer.settings import Settings
from explorer.text import LANGUAGES, Text
from explorer.topics.learning import one_step
from explorer.topics.learning.figure import RATES, learning_figure
from explorer.topics.learning.moment import Moment
from explorer.topics.learning.one_step import reason
from explorer.topics.learning.tables import outcome
from explorer.topics.learning.tiny_fm import STEPS, run_at, small_world
from tests.draw.measure import faults

T = Text()


def moment(t=T, withheld=False, **view):
    return Moment.of(t, Settings().replace(**view), withheld, live=True)


def recorded(figure, key):
    return np.array([value for what, *_, value in figure.numbers() if what == T(key)])


def texts(figure, name):
    found = ElementTree.fromstring(figure.sheet().html).iterfind(f".//*[@data-name='{name}']")
    return [text for group in found for text in group.iter("text")]


def words(figure, name="working"):
    return " ".join("".join(text.itertext()) for text in texts(figure, name))


@pytest.mark.parametrize("rate", [0.02, 0.2, 1.0])
def test_the_gradients_are_autograds_and_the_steps_are_those_of_pytorchs_sgd(rate):
    model, train = create("fm", [3, 3], dim=2).double(), small_world().train
    start = recorded(learning_figure(moment(sgd_rate=rate)), "learning.csv.embedding")
    weight = model.embedding.weight
    weight.data = torch.tensor(start).view(6, 2)
    for held in model.linear.parameters():
        held.data.zero_()
    optimiser = torch.optim.SGD([weight], lr=rate)
    for count, ((device, topic), click) in enumerate(zip(train.x.T, train.y, strict=True), 1):
        rows, old = [int(device), 3 + int(topic)], weight.detach().clone()
        chance = model(torch.tensor([[int(device), int(topic)]])).sigmoid()
        optimiser.zero_grad()
        (-(chance if click else 1 - chance).log()).backward()
        optimiser.step()
        if count not in (1, 2, 37, STEPS):
            continue
        new, gradient = weight.detach(), weight.grad[rows].ravel()
        figure = learning_figure(moment(sgd_rate=rate, frame=count, sgd_number=count % 4))
        for key, right in {
            "prediction": chance.detach(),
            "error": chance.detach() - float(click),
            "old": old[rows],
            "gradient": gradient,
            "new": new[rows],
            "embedding": new,
            "chance": (new[:3] @ new[3:].T).sigmoid(),
        }.items():
            assert recorded(figure, f"learning.csv.{key}") == pytest.approx(right.numpy().ravel())
        written = re.findall(r"error × partner .*? × \S+ = (\S+) .* × \S+ = (\S+)", words(figure))
        for said, right in zip(*written, (gradient, new[rows].ravel()), strict=True):
            assert said == number(float(right[count % 4]), len(said.partition(".")[2]))


@pytest.mark.parametrize("rate", [0.2, 2.0])
def test_a_gradient_is_the_error_times_the_partner_and_absent_values_stay_still(rate):
    run = run_at(rate)
    for step, moved in zip(run.steps, np.diff(run.embeddings, axis=0), strict=True):
        assert step.gradient == pytest.approx((step.chance - step.clicked) * step.partners)
        moved[[0, 1], step.ids] = 0
        assert not moved.any()


@pytest.mark.parametrize("rate", [0.01, *RATES, 1.37])
def test_every_printed_sum_checks_to_its_last_digit(rate, monkeypatch):
    sums, run = [], run_at(rate)
    monkeypatch.setattr(one_step, "text", lambda said, *_, **__: sums.append(said) or space())
    for count in range(1, STEPS + 1):
        one_step.prediction(Moment(T, run, count))
        one_step.error(Moment(T, run, count))
        for place in np.ndindex(2, 2):
            one_step.update(Moment(T, run, count, place))
    as_python = str.maketrans({"−": "-", "×": "*", ",": ""})
    worked = [
        one.translate(as_python).split("= ")[-2:] for one in sums if re.search(r"= −?\d", one)
    ]
    assert len(worked) == 10 * STEPS
    for left, right in worked:
        last_digit = 10 ** -len(right.partition(".")[2])
        assert abs(eval(left) - float(right)) < 1.5 * last_digit, f"{left}= {right}"


def test_the_reason_given_for_a_push_is_the_true_one():
    reasons = set()
    for count, place in np.ndindex(20, 4):
        now = moment(frame=count + 1, sgd_number=place)
        sign, aim, way = re.search(r"is (\w+), so to (\w+) .* goes (\w+)", reason(now)).groups()
        assert (way == "up") == ((sign == "positive") == (aim == "raise"))
        assert (way == "up") == (now.step.gradient.flat[place] < 0)
        reasons.add((sign, aim))
    assert len(reasons) == 4


def test_a_low_rate_crawls_and_a_high_one_thrashes():
    said = [outcome(moment(sgd_rate=rate)) for rate in RATES]
    verbs = ("crawls", "is slow", "learns", "jitters", "thrashes", "thrashes")
    assert all(verb in one for verb, one in zip(verbs, said, strict=True))
    run = run_at(Settings().view.sgd_rate)
    assert ((run.chances[-1] > 0.5) == (run.truth > 0.5)).all()


def test_what_plays_is_what_each_pause_draws():
    opening = learning_figure(moment())
    for count in (0, 1, 50, STEPS):
        settings = Settings().replace(**values_of(opening.frames[count].pause, Settings()))
        paused = learning_figure(Moment.of(T, settings))
        for name in ("chances", "embeddings"):
            played = (json.loads(one.get("data-frames")) for one in texts(opening, name)[:9])
            drawn = [one.text for one in texts(paused, name)[:9]]
            assert [film["text"][count] for film in played] == drawn


def test_withheld_pushes_are_neither_drawn_nor_recorded():
    asked, before = learning_figure(moment(withheld=True, frame=5)), moment(frame=4)
    assert not set("▲▼") & set(asked.svg(with_font=False))
    assert words(asked).count("→ ?") == 4
    assert not recorded(asked, "learning.csv.gradient").size
    assert not recorded(asked, "learning.csv.new").size
    assert words(asked, "chances") == words(learning_figure(before), "chances")


def test_a_slide_keeps_the_step_and_the_rate_and_nothing_that_the_page_ignores():
    link = Link.read("/learning?data=flights&dim=8&frame=7&sgd-rate=0.35")
    assert "dim" not in str(link) and "flights" not in str(link)
    figure = Link.read(str(link)).figure(T, [])
    assert figure.frame == 7 and recorded(figure, "learning.rate") == [0.35]
    assert "Next step" not in words(figure) and "Next step" in words(learning_figure(moment()))
    assert Link.read("/learning?frame=5000").figure(T, []).frame == STEPS


@pytest.mark.parametrize("lang", LANGUAGES)
@pytest.mark.parametrize(("rate", "count"), [(0.2, None), (0.01, 1), (1.0, 60), (2.0, STEPS)])
def test_it_fits_a_phone_and_a_laptop(lang, rate, count):
    figure = learning_figure(moment(Text(lang), sgd_rate=rate, frame=count))
    for width in (300, 358, 980):
        html = figure.sheet(width).html
        assert not faults(html) and len(html) < 120_000
    assert float(re.search(r'viewBox="0 0 980 (\d+)', html)[1]) <= 500
