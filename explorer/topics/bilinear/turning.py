"""What W does: it turns one field's points towards those of the other that they go with."""

from typing import NamedTuple

import numpy as np
import torch

from explorer.analysis.plane import common_plane, kept_on
from explorer.analysis.value_tables import Cells, pair_table, true_table
from explorer.draw.controls import button, select
from explorer.draw.flow import centred, column, painted, row
from explorer.draw.part import Part
from explorer.draw.pen import Pen, Point, Rect
from explorer.draw.points import MARGIN, Mark, Window, points
from explorer.draw.scene.actions import action
from explorer.draw.scene.scene import Scene
from explorer.draw.scene.swatches import value_colours
from explorer.draw.theme import FAINT, INK, MUTED, SMALL, percent
from explorer.draw.words import note, text
from explorer.models.fibinet.model import FiBiNet
from explorer.models.fibinet.pictures.arithmetic import cross_pair

INNER = 0.52  # the first field's reach on screen, as a share of the second's


class Vectors(NamedTuple):
    """Each is [frame, value, d]."""

    before: np.ndarray  # e_i
    after: np.ndarray  # e_i W
    partners: np.ndarray  # e_j

    @staticmethod
    def of(scene: Scene, cells: Cells) -> "Vectors":
        def look(model: FiBiNet, e: torch.Tensor) -> torch.Tensor:
            projected = cross_pair(model, scene.pairs[cells.pair], e).projected
            return torch.stack([e[:, 0], projected[:, 0], e[:, 1]], 1)

        found = pair_table(scene.models, cells, look)
        return Vectors(found[:, :, 0, 0], found[:, :, 0, 1], found[:, 0, :, 2])

    def best_partners(self, frame: int, k: int) -> list[int]:
        """Which of the second field's values scores highest with value k, before W and after."""
        return [int(np.argmax(self.partners[frame] @ film[frame, k])) for film in self[:2]]


def turning(scene: Scene, side: float) -> Part:
    t, view, cells = scene.t, scene.settings.view, Cells.of(scene.dataset, scene.pair)
    vectors, k = Vectors.of(scene, cells), view.followed % len(cells.left)
    names = [[mark.name for mark in marks] for marks in _marks(scene, cells)]
    options = [(name, action(followed=n)) for n, name in enumerate(names[0])]
    controls = row(
        button(t("bilinear.turn.before"), action(turned=False), not view.turned),
        button(t("bilinear.turn.after"), action(turned=True), view.turned),
        select(scene.names.field(cells.pair[0]), options, k, 130),
    )
    plane = both_fields(scene, cells, vectors, side, tappable=True)
    said = _partners(scene, cells, vectors, k, names)
    return column(controls, plane, text(said, name="working"), gap=4)


def both_fields(
    scene: Scene, cells: Cells, vectors: Vectors, side: float, tappable: bool = False
) -> Part:
    """Their points on one plane, with an arrow to the followed value, and a key."""
    t, view = scene.t, scene.settings.view
    k = view.followed % len(cells.left)
    axes = common_plane(vectors.after[-1], vectors.partners[-1])
    before, after, partners = (film @ axes for film in vectors)
    before, after, partners = INNER * _fitted(before), INNER * _fitted(after), _fitted(partners)
    firsts, seconds = _marks(scene, cells)
    names = [[mark.name for mark in marks] for marks in (firsts, seconds)]
    repeated = names[0] == names[1] and all(mark.colour for mark in firsts)  # named once is enough
    marks = [
        mark._replace(square=True, bold=n == k, chosen=n == k, named=n == k or not repeated)
        for n, mark in enumerate(firsts)
    ]
    if tappable:
        marks = [mark._replace(action=action(followed=n)) for n, mark in enumerate(marks)]
    marks += [mark._replace(colour=mark.colour or FAINT) for mark in seconds]
    window = Window(np.zeros(2), 2 / (1 - 2 * MARGIN))
    shown = after if view.turned else before

    def arrows(pen: Pen, at: Rect) -> None:
        if view.turned:
            _arrow(pen, at.centre, window.pixels(before[:, k], at), MUTED, "3 3")
        _arrow(pen, at.centre, window.pixels(shown[:, k], at), INK)

    film = np.concatenate([shown, partners], axis=1)
    tips = np.stack([before[scene.frame, k], shown[scene.frame, k]])
    shafts = np.linspace(0, tips, 8).reshape(-1, 2)
    plane = points(film, marks, side, window, SMALL, scene.frame, ruled=False, kept_clear=shafts)
    plane = painted(plane, under=arrows)
    for name, values, rows in zip(
        ("e_i", "e_i W", "e_j"), vectors, [names[0], *names], strict=True
    ):
        plane.record(name, values, rows, replayed=True)
    fields = [scene.names.field(i) for i in cells.pair]
    key = t("bilinear.turn.key", first=fields[0][:24], second=fields[1][:24])
    if view.turned:
        key += " " + t("bilinear.turn.dotted")
    if scene.settings.model.dim > 2:
        drawn = vectors.after if view.turned else vectors.before
        kept = kept_on(axes, drawn[scene.frame], vectors.partners[scene.frame])
        key += " " + t("bilinear.turn.flattened", share=percent(kept))
        plane.record(t("bilinear.turn.kept"), kept)
    return column(centred(plane), note(key), gap=4)


def _fitted(film: np.ndarray) -> np.ndarray:
    """Each frame reaches 1. Scaling a whole field changes no value's best partner."""
    return film / np.maximum(np.abs(film).max(axis=(1, 2), keepdims=True), 1e-12)


def _marks(scene: Scene, cells: Cells) -> list[list[Mark]]:
    """Of each of the two fields."""

    def of_field(i: int, ids: np.ndarray) -> list[Mark]:
        names, colours = scene.names.values(i), value_colours(scene.dataset, i)
        return [Mark(names[k], colours[k]) for k in ids]

    return [*map(of_field, cells.pair, cells[1:])]


def _arrow(pen: Pen, start: Point, tips: np.ndarray, ink: str, dash: str | None = None) -> None:
    """To a point's edge. Its places [frame, 2] are in pixels."""
    way = tips - start
    along = way / np.maximum(np.hypot(*way.T), 1e-9)[:, None]
    tip, base, aside = tips - 9 * along, tips - 19 * along, 5 * along[:, ::-1] * (1, -1)
    x, y = base.T.tolist()
    style = {"stroke": ink, "stroke_width": 2, "stroke_dasharray": dash}
    pen.add("line", x1=start[0], y1=start[1], x2=x, y2=y, **style)
    heads = np.stack([tip, base + aside, base - aside], axis=1)
    corners = [" ".join(f"{x:.1f},{y:.1f}" for x, y in head) for head in heads]
    pen.add("polygon", points=corners, fill=ink)


def _partners(scene: Scene, cells: Cells, vectors: Vectors, k: int, names: list[list[str]]) -> str:
    """Value k's best partners, in all d dimensions, and whether the truth agrees."""
    t = scene.t
    before, after = (names[1][n][:24] for n in vectors.best_partners(scene.frame, k))
    key = "same" if before == after else "moved"
    said = t(f"bilinear.turn.{key}", value=names[0][k][:24], before=before, after=after)
    true = true_table(scene.dataset, cells)
    if true is not None and np.ptp(true[k]) > 1e-9:
        tied = [names[1][n] for n in np.flatnonzero(np.isclose(true[k], true[k].max()))]
        said += " " + (
            t("bilinear.turn.true") if after in tied else t("bilinear.turn.false", best=tied[0])
        )
    return said
