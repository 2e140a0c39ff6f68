"""A stage's lines are the model's own, and its shapes are the run's."""

import html
import json
import re

import pytest
import torch

from explorer.data import load
from explorer.draw.scene.of_run import scene_of
from explorer.draw.scene.pictures import pictures
from explorer.models import MODELS, create
from explorer.models.listing import listing
from explorer.settings import Settings
from explorer.text import Text
from explorer.topics.senet.senet import senet
from explorer.topics.tfnet.gates import gates

IDS = torch.zeros(1, 5, dtype=torch.long)
DETAILS = {"fibinet": [senet], "tfnet": [gates]}


def lines(name, stage, **options):
    found = listing(create(name, [3] * 5, **options), pictures(name).code[stage], IDS)
    source = found.source.splitlines()
    return {
        source[n - 1].strip(): found.marked.get(n) for n in sorted({*found.marked, *found.context})
    }


@pytest.mark.parametrize("name", [name for name in MODELS if pictures(name).code])
def test_the_pictures_offer_every_stage_and_each_marks_lines_with_a_shape(name):
    settings = Settings().replace(model=name, rows=200, arithmetic=True)
    scene = scene_of(Text(), settings, load(settings.data), None, coded=True)
    markup = "".join(
        draw(scene).sheet().html for draw in (pictures(name).diagram, *DETAILS.get(name, ()))
    )
    clicks = [json.loads(html.unescape(one)) for one in re.findall('data-set="([^"]*)"', markup)]
    assert {click["stage"] for click in clicks if click.get("stage")} == set(pictures(name).code)
    assert all(any(lines(name, stage).values()) for stage in pictures(name).code)


def test_a_statement_comes_with_its_equation_and_its_shape():
    assert list(lines("fibinet", "squeeze").items())[1:] == [
        ("# Squeeze: z_i = mean(e_i)", ""),
        ("z = e.mean(dim=2)", "z [1, 5]"),
    ]
    assert "projected [1, 10, 7]" in lines("fibinet", "bilinear", dim=7).values()


def test_a_line_in_a_loop_is_shown_under_its_loop():
    assert lines("fibinet", "gate")["for field, value in edits.gates:"] is None


def test_a_part_that_is_switched_off_has_lines_and_no_shapes():
    assert set(lines("fibinet", "gates", senet=False).values()) == {"", None}
