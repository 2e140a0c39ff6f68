"""Each pair's output as a table of its values, in which the pairs that matter stand out."""

import numpy as np
import torch

from explorer.analysis.value_tables import (
    MOST_VALUES,
    Cells,
    pair_table,
    traced_tables,
    true_table,
)
from explorer.draw import theme
from explorer.draw.cells import legend
from explorer.draw.controls import button
from explorer.draw.figure import Figure
from explorer.draw.flow import START, column, row, sized
from explorer.draw.part import Part
from explorer.draw.scene.actions import action
from explorer.draw.scene.pieces import opens_pair, pair_picker
from explorer.draw.scene.scene import Scene
from explorer.draw.scene.value_tables import (
    Table,
    about_truth,
    left_out,
    truth_table,
    value_tables,
)
from explorer.draw.theme import TRUTH_DASH
from explorer.draw.triangle import boxed, marked, ringed, triangle
from explorer.draw.words import note, text
from explorer.models.fibinet.model import BilinearTrace
from explorer.models.fibinet.pictures.arithmetic import cross_pair

SIDE = 476  # of the triangle
MOST_CELLS = 120  # along that side
LISTED = 3  # pairs, in the summary


def switch(scene: Scene) -> Part:
    t, on = scene.t, scene.settings.view.in_values
    return row(
        button(t("bilinear.values.off"), action(in_values=False), not on),
        button(t("bilinear.values.on"), action(in_values=True), on),
    )


def pair_tables(scene: Scene) -> Figure:
    t, names, dataset = scene.t, scene.names, scene.dataset
    summed = scene.settings.model.head == "shallow"

    def look(plain: BilinearTrace) -> torch.Tensor:
        """A deep head weighs the entries of p_ij as it likes, so their sum would mean nothing."""
        return plain.pairs.sum(dim=2) if summed else plain.pairs.norm(dim=2)

    most, cells = min(MOST_VALUES, MOST_CELLS // (scene.count - 1)), Cells.of(dataset, scene.pair)
    tables = traced_tables(scene.models, dataset, most, lambda trace: look(trace.plain))
    chosen = pair_table(scene.models, cells, lambda m, e: look(cross_pair(m, scene.place, e))[:, 0])
    scale = theme.signed(tables, chosen) if summed else theme.gated(tables, chosen, least=0)
    planted = _planted(scene)
    name = t("bilinear.values.sum" if summed else "bilinear.values.length")
    every = triangle(
        names.fields,
        boxed(tables, scale),
        ringed(planted, TRUTH_DASH),
        marked(scene.pair),
        side=SIDE,
        largest=140,
        click=opens_pair,
        corner=column(text(name, maths=True), legend(scale), gap=2),
    )
    sizes = np.sqrt(np.nanmean(np.square(tables), axis=(2, 3)))
    every.record(t("bilinear.values.size"), sizes, names.pairs, replayed=True)

    shown = [Table(name, chosen, scale)]
    if (true := true_table(dataset, cells)) is not None:
        true_scale = theme.signed(true)
        key = sized(legend(true_scale), height=33)
        shown.append(truth_table(scene, true, true_scale)._replace(below=key))
    several = any(len(field.values) > most for field in dataset.fields)
    opened = column(
        pair_picker(names, scene.pair),
        value_tables(names, cells, *shown, side=158),
        text(t("bilinear.values.summed" if summed else "bilinear.values.passed_on")),
        note(t("bilinear.values.gated")) if scene.settings.model.senet else None,
        note(t("bilinear.values.dashed")) if planted else None,
        note(t("bilinear.values.some", most=most)).record(t.items("figure.csv.values")[0], most)
        if several
        else None,
        about_truth(scene),
        left_out(names, cells),
    )
    largest = np.argsort(-sizes[scene.frame], kind="stable")[:LISTED]
    summary = t(
        "bilinear.values.summary", pairs=t("list.comma").join(names.pairs[k] for k in largest)
    )
    body = row(sized(every, 560, down=START), sized(opened, 400, down=START), gap=20, down=START)
    return scene.figure("pairs-in-values", summary, switch(scene), body)


def _planted(scene: Scene) -> list[int]:
    """The places of the pairs that truly interact, unless all do."""
    truth = scene.dataset.truth
    places = [place for pair, place in scene.pairs.items() if truth and truth.acts_alone(*pair)]
    return places if len(places) < len(scene.pairs) else []
