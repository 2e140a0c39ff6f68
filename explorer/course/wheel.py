"""The colour wheel's runs and its ring, which Start here and the lecture both show."""

from typing import Any

import numpy as np

from explorer.course.deck import Showing
from explorer.draw.part import Part
from explorer.draw.points import Mark, Window, points
from explorer.topics.bilinear.why import RULES, Learned, grades
from explorer.topics.embeddings.field_map import NEIGHBOURS, FieldMap
from explorer.topics.lessons import LESSONS
from explorer.topics.rival import Rivals

AD = 1  # the field whose colours are drawn
RING = LESSONS["embeddings"].settings.replace(lineup=("fibinet",), seeds=1, field=AD)
WHY_W = LESSONS["bilinear"].settings.replace(lineup=("fibinet", "fibinet.no-w"), seeds=1)


def ad_colours(now: Showing, **view: Any) -> FieldMap:
    return FieldMap(now.scene(replay=True, **view), AD)


def colour_points(colours: FieldMap, side: float, size: float, name: str) -> Part:
    """One frame, on the scale of the whole run."""
    places, marks = colours.plane.places(colours.film), [*map(Mark, colours.names, colours.colours)]
    shown = places[[colours.scene.frame]]
    part = points(shown, marks, side, Window.around(places), size, ruled=False)
    return part.record(name, colours.now, colours.names)


def neighbours(colours: FieldMap) -> dict[str, object]:
    near = [colours.names[k] for k in colours.others[:NEIGHBOURS]]
    return {"colour": colours.names[colours.chosen], "near": near}


def learned_rules(now: Showing) -> list[Learned]:
    both = Rivals(now.scene(0), now.scene(1))
    return [Learned.of(both, pair) for pair in RULES]


def is_right(film: np.ndarray, rule: Learned) -> bool:
    return grades(film, rule.true)[-1] == "right"


def tally(rules: list[Learned]) -> dict[str, int]:
    """How many of the rules each model gets right."""
    return {
        "dot": sum(is_right(one.dot, one) for one in rules),
        "with_w": sum(is_right(one.with_w, one) for one in rules),
        "count": len(rules),
    }
