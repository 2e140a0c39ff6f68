"""TFNet's slices in the data's own values: what one learns, and how several share the work."""

from typing import NamedTuple

import numpy as np
import torch

from explorer.analysis.value_tables import Cells, pair_table, true_table
from explorer.draw import theme
from explorer.draw.cells import legend
from explorer.draw.controls import button
from explorer.draw.figure import Figure
from explorer.draw.flow import START, column, either, row, sized
from explorer.draw.part import Part
from explorer.draw.pen import Pen, Rect
from explorer.draw.scene.actions import action
from explorer.draw.scene.pieces import pair_picker
from explorer.draw.scene.scene import Scene
from explorer.draw.scene.value_tables import (
    Table,
    about_truth,
    against_truth,
    left_out,
    logit_key,
    truth_table,
    value_tables,
)
from explorer.draw.theme import PURPLE, Scale, number
from explorer.draw.words import note, text, title
from explorer.layers.base import SHUT
from explorer.layers.plain import pair_indices
from explorer.layers.versions import altered
from explorer.models.tfnet.model import TFNet
from explorer.settings import ModelSettings
from explorer.text import Text
from explorer.topics.hints import hint
from explorer.topics.rival import Rivals

MODEL_SIDE, SLICE_SIDE = 184, 124  # of their tables
COUNTS = (1, 2, 4)  # of slices, to tap


def _control(scene: Scene) -> np.ndarray:
    """The chosen pair's g_c, [frame]."""
    return scene.models.weights("tensor.control")[:, scene.place]


class SliceTables(NamedTuple):
    """Each is [frame, left, right, slice]."""

    cells: Cells
    shares: np.ndarray  # g_c s_ij: what the pair passes on to the head
    gates: np.ndarray  # g_a
    control: np.ndarray  # g_c, [frame]

    @staticmethod
    def of(scene: Scene) -> "SliceTables":
        def look(model: TFNet, e: torch.Tensor) -> torch.Tensor:
            (i, j), control = pair_indices(2), model.tensor.control[scene.place, None]
            alone = altered(model.tensor, i=i, j=j, control=control).trace(e)
            return torch.stack([control * alone.scores[:, 0], alone.adaptive[:, 0]], dim=-1)

        cells = Cells.of(scene.dataset, scene.pair)
        both = pair_table(scene.models, cells, look)
        return SliceTables(cells, both[..., 0], both[..., 1], _control(scene))

    @property
    def total(self) -> np.ndarray:
        """With the shallow head, what the pair adds to the logit."""
        return self.shares.sum(axis=-1)

    @property
    def favoured(self) -> np.ndarray:
        return self.gates.argmax(axis=-1)


def adds_up(model: ModelSettings) -> bool:
    return model.head == "shallow"


def values(both: Rivals) -> Figure:
    """The rival has one slice. Only the shallow head has one."""
    scene, t, model = both.scene, both.scene.t, both.scene.settings.model
    tables = SliceTables.of(scene)
    true = true_table(scene.dataset, tables.cells)
    if adds_up(model):
        single = both.in_step(SliceTables.of(both.rival).total)
        known = [] if true is None else [true]
        scale = theme.signed(tables.shares, tables.total, single, *known)
        key, first = logit_key(scene, scale), one_or_many(both, tables, single, true, scale)
    else:
        scale = theme.signed(tables.shares)
        key, first = legend(scale), _through_the_head(scene, tables.cells, true)
    heading = row(title(t("tfnet.values.share")), note(t("tfnet.values.semantic")), gap=12)
    sharing = column(heading, each_slice(scene, tables, scale), gap=2)
    return scene.figure(
        "slices-in-values",
        _summary(scene, tables),
        row(pair_picker(scene.names, scene.pair), key, spread=True),
        first,
        sharing if model.slices > 1 else None,
    )


def one_or_many(
    both: Rivals, tables: SliceTables, single: np.ndarray, true: np.ndarray | None, scale: Scale
) -> Part:
    """The truth, what a model with one slice learns of it, and what this model learns."""
    scene, t, m = both.scene, both.scene.t, both.scene.settings.model.slices
    learned = {t("tfnet.values.one"): single}
    learned |= {t("tfnet.values.many", m=m): tables.total} if m > 1 else {}
    shown = [] if true is None else [truth_table(scene, true, scale)]
    shown += [
        Table(name, film, scale, against_truth(scene, name, film, true))
        for name, film in learned.items()
    ]
    words = column(
        text(t("tfnet.values.one_matrix"), least=250),
        text(t("tfnet.values.given_up")) if _given_up(both, true) else None,
        _verdict(both),
        note(t("tfnet.values.shallow")),
        about_truth(scene),
        left_out(scene.names, tables.cells),
        gap=6,
    )
    taps = (button(count_name(t, n), action(slices=n), n == m) for n in COUNTS)
    question = column(title(t("tfnet.values.enough")), row(*taps, gap=6), gap=4)
    pictures = value_tables(scene.names, tables.cells, *shown, side=MODEL_SIDE, least=64)
    return either(
        _explained(column(question, words, gap=6), pictures),
        lambda: column(question, pictures, words),
    )


def count_name(t: Text, m: int) -> str:
    return t("tfnet.values.one") if m == 1 else t("tfnet.values.many", m=m)


def _given_up(both: Rivals, true: np.ndarray | None) -> bool:
    """The pair has a rule, and the model with one slice has closed its control gate."""
    control = both.in_step(_control(both.rival))[both.scene.frame]
    return true is not None and bool(true.any() and control < SHUT)


def _explained(words: Part, pictures: Part | None) -> Part:
    return row(sized(words, 330, down=START), pictures, gap=24, down=START)


def _verdict(both: Rivals) -> Part | None:
    t, m = both.scene.t, both.scene.settings.model.slices
    if both.aucs is None:
        return None
    one, many = both.aucs
    key = "alone" if m == 1 else both.outcome
    said = t(f"tfnet.values.verdict.{key}", one=number(one), many=number(many), m=m)
    names = [t("tfnet.values.one"), t("tfnet.values.many", m=m)]
    return text(said, 16, PURPLE, bold=True).record(t("values.auc"), both.aucs, names)


def _through_the_head(scene: Scene, cells: Cells, true: np.ndarray | None) -> Part:
    t, picture = scene.t, None
    words = column(
        title(t("tfnet.values.deep")),
        text(hint(t, "tfnet.values.no_sum", scene.settings)),
        button(t("tfnet.values.to_shallow"), action(head="shallow")),
        about_truth(scene),
        left_out(scene.names, cells),
        gap=6,
    )
    if true is not None:
        scale = theme.signed(true)
        table = value_tables(scene.names, cells, truth_table(scene, true, scale), side=156)
        picture = row(table, logit_key(scene, scale), gap=16)
    return _explained(words, picture)


def each_slice(scene: Scene, tables: SliceTables, scale: Scale) -> Part:
    """Each slice's table, their sum if the head takes it, and the slice that the gate favours."""
    t, model = scene.t, scene.settings.model
    summed, few = adds_up(model), model.slices <= 4
    shown = [
        Table(
            t("tfnet.slice", k=k + 1), tables.shares[..., k], scale, sign="+" * (summed and k > 0)
        )
        for k in range(model.slices)
    ]
    if summed:
        shown.append(Table(t("tfnet.values.together"), tables.total, scale, sign="="))
    side = max(SLICE_SIDE, (14 if model.slices < 10 else 16) * max(tables.cells.shape))
    slices = value_tables(
        scene.names, tables.cells, *shown, side=side if few else 104, least=104 if few else 56
    )
    return row(slices, favoured(scene, tables, side), gap=12, down=START, spread=True)


def favoured(scene: Scene, tables: SliceTables, side: float) -> Part:
    """In each cell, the number of the slice with the widest adaptive gate."""
    widest = tables.favoured

    def paint(pen: Pen, at: Rect) -> None:
        cell = at.width / widest.shape[2]
        numbers, stamp = range(scene.settings.model.slices), pen.stamp(cell, cell)
        fills = np.array([*map(theme.pastel, numbers)], object)[widest.transpose(1, 2, 0)].tolist()
        texts = np.array([str(k + 1) for k in numbers], object)[widest.transpose(1, 2, 0)].tolist()
        for r, c in np.ndindex(*widest.shape[1:]):
            x, y = at.x + c * cell, at.y + r * cell
            stamp(x, y, fills[r][c])
            pen.text(x + cell / 2, y + cell / 2, texts[r][c], anchor="middle")

    table = Table(scene.t("tfnet.values.favoured"), widest + 1, paint)
    return value_tables(scene.names, tables.cells, table, side=side, least=side)


def _summary(scene: Scene, tables: SliceTables) -> str:
    t, pair, m = scene.t, scene.names.pair(scene.pair), scene.settings.model.slices
    if tables.control[scene.frame] < SHUT:
        return t("tfnet.values.closed", pair=pair)
    if m == 1:
        return t("tfnet.values.single", pair=pair)
    used = np.unique(tables.favoured[scene.frame])
    key = "unshared" if len(used) == 1 else "shared" if len(used) == m else "partly_shared"
    return t(f"tfnet.values.{key}", pair=pair, m=m, k=used[0] + 1)
