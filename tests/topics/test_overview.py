"""The front page opens calm, and its arithmetic is one click away."""

import html
import json
import re
from xml.etree import ElementTree

import pytest

from explorer.analysis.embeddings import has_embeddings
from explorer.app.clicks import values_of
from explorer.course.decks.links import Link
from explorer.data import load
from explorer.draw.cells import vector
from explorer.draw.scene.overview import shows_arithmetic
from explorer.models import MODELS
from explorer.settings import Settings
from explorer.text import Text
from explorer.topics import VIEWS
from explorer.topics.view import Viewing
from explorer.training import baked
from explorer.training.options import read_link
from tests.draw.measure import faults

VIEW = VIEWS["overview"][""]


def figure(settings):
    dataset = load(settings.data)
    requests = VIEW.needs(dataset, settings)
    runs = [baked.find(request.key) for request in requests]
    return VIEW.draw(Viewing(Text(), settings, dataset, requests, runs, live=True))


def numbers(markup):
    texts = re.findall("<text.*?</text>", markup)
    return re.findall(r"\d+(?:[.,]\d+)*", " ".join(re.sub("<[^>]*>", " ", one) for one in texts))


def press(settings, label):
    markup = figure(settings).sheet().html
    click = re.search(f'data-set="([^"]*)"[^>]*aria-label="{label}"', markup)[1]
    return settings.replace(**values_of(json.loads(html.unescape(click)), settings))


@pytest.mark.parametrize("width", [360, 980])
def test_the_front_page_opens_with_few_of_its_numbers_and_one_click_shows_all(width):
    opened = press(Settings(), Text()("overview.show"))
    calm, whole = (numbers(figure(one).sheet(width).html) for one in (Settings(), opened))
    assert len(whole) >= 102 and len(calm) <= 10 and set(calm) <= set(whole)


@pytest.mark.parametrize("model", MODELS)
def test_every_diagram_opens_without_colour_bars_or_code_and_closes_again(model):
    settings = Settings().replace(model=model)
    calm = figure(settings).sheet().html
    opened = press(settings, Text()("overview.show"))
    whole = figure(opened).sheet().html
    for mark in ('data-name="legend"', "&quot;stage&quot;"):
        assert mark not in calm and mark in whole
    assert len(numbers(calm)) < len(numbers(whole))
    assert not faults(calm) + faults(figure(settings).sheet(300).html)
    assert figure(press(opened, Text()("overview.hide"))).sheet().html == calm


@pytest.mark.parametrize("query", ["pair=1_2", "entry=0", "stage=embed"])
def test_a_link_to_a_part_of_the_arithmetic_shows_it_on_the_page_and_in_a_deck(query):
    settings = read_link(query)[0]
    assert shows_arithmetic(settings) and shows_arithmetic(Link.read(f"/?{query}").settings)
    assert not shows_arithmetic(press(settings, Text()("overview.hide")))


def test_the_filled_dots_are_the_chance():
    root = ElementTree.fromstring(figure(Settings()).svg(with_font=False))
    dots = root.find(".//*[@data-name='hundred']")
    filled = sum(dot.get("stroke") is None for dot in dots)
    assert (len(dots), f"{filled}%") == (100, root.find(".//*[@data-name='probability']").text)


@pytest.mark.parametrize("model", [*filter(has_embeddings, MODELS)])
def test_changing_one_field_recolours_no_other_fields_embedding(model, monkeypatch):
    rows = []

    def noted(values, scale, *sizes):
        rows.append(scale.fill(values[-1]))
        return vector(values, scale, *sizes)

    monkeypatch.setattr("explorer.draw.scene.overview.vector", noted)
    seen = []
    for value in (0, 3):
        rows.clear()
        figure(Settings().replace(model=model, change=tuple((i, value) for i in range(7))))
        seen.append(rows[:8])
    assert seen[0][0] != seen[1][0] and seen[0][7] == seen[1][7]
