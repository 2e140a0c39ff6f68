"""The shapes of a model's one small picture on the map. Each fits a phone's width."""

from collections.abc import Mapping

import numpy as np
from torch import Tensor

from explorer.draw import theme
from explorer.draw.cells import bar, fill, legend
from explorer.draw.flow import column, table
from explorer.draw.grid import labelled
from explorer.draw.part import Part
from explorer.draw.scene.pieces import pair_heat
from explorer.draw.scene.scene import Scene
from explorer.draw.theme import MUTED, SMALL, Scale
from explorer.draw.words import label, note, text
from explorer.layers.versions import as_ids

SAMPLE = 512  # impressions, for a picture of what is typical


def sample(scene: Scene) -> Tensor:
    """The first test rows, as a model takes them."""
    return as_ids(scene.dataset.test.x[:, :SAMPLE])


def titled(said: str, *parts: Part | None) -> Part:
    return column(text(said, bold=True, maths=True), *parts, gap=2)


def by_pair(scene: Scene, said: str, values: np.ndarray, scale: Scale) -> Part:
    """A triangle of values [pair]."""
    heat = pair_heat(
        scene.names, values[None], scale, said, side=180, rows="diagonal", corner=legend(scale, 80)
    )
    return titled(said, heat)


def by_two_fields(scene: Scene, said: str, values: np.ndarray, scale: Scale) -> Part:
    """A square of values [field, field]."""
    fields = scene.names.fields
    square = labelled(fields, fields, lambda pen, at: fill(pen, at, values[None], scale), 128)
    return titled(said, square.record(said, values, fields, fields), legend(scale))


def bars(said: str, values: Mapping[str, float], top: float, form: str, under: str = "") -> Part:
    """A bar for each name, on a scale from 0 to `top`. `form` formats its number."""
    lines = [
        [
            label(name, SMALL, MUTED, most=120),
            bar(value / top, theme.PURPLE, 110, 12),
            label(format(value, form).replace("-", "−"), SMALL),
        ]
        for name, value in values.items()
    ]
    drawn = table(lines, "rlr", pitch=20).record(said, [*values.values()], [*values])
    return titled(said, drawn, note(under) if under else None)
