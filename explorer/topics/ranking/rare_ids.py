"""The error by how often an id was seen: after one pass, after several, and with a penalty."""

from dataclasses import replace
from math import ceil

import numpy as np

from explorer.analysis import rarity
from explorer.analysis.cache import analysed
from explorer.analysis.rarity import Band
from explorer.data.dataset import Dataset
from explorer.data.names import Names
from explorer.draw.cells import swatch
from explorer.draw.figure import Figure
from explorer.draw.flow import column, either, row, sized, table
from explorer.draw.part import Part, drawn
from explorer.draw.pen import Pen, Rect
from explorer.draw.scene.actions import action
from explorer.draw.theme import BLUE, INK, MUTED, ORANGE, number, percent
from explorer.draw.words import label, note, text
from explorer.settings import KIND, Settings
from explorer.topics.ranking.shared import (
    figure,
    model_picker,
    picker,
    waiting,
    whole_percent,
)
from explorer.topics.view import Viewing, one_seed
from explorer.training.automatic import batch_rows
from explorer.training.request import Request
from explorer.training.thinning import rows_kept

COLOURS = ("#9AA1AD", ORANGE, BLUE)
CHOICES = {"passes": (2, 3, 5, 10, 20), "penalty": (1, 3, 10, 30, 100, 300)}
CLEAR = 1.1  # a ratio of two errors that counts as a difference


def field_of(dataset: Dataset, settings: Settings) -> int:
    return rarity.busiest_field(dataset) if settings.view.ids is None else settings.view.ids


def trainings(dataset: Dataset, settings: Settings) -> list[Request]:
    """Each is kept as it ends, since the usual rule would stop it before it overfits."""
    if not rarity.has_rare_ids(dataset, field_of(dataset, settings)):
        return []
    ((_, model, train),), view = one_seed(dataset, settings), settings.view
    batch = batch_rows(dataset, train)

    def request(passes: int, l2: float) -> Request:
        steps = max(KIND["steps"].low, ceil(passes * rows_kept(dataset, train.non_clicks) / batch))
        return Request(dataset, model, replace(train, steps=steps, l2=l2, checkpoint="last"))

    return [request(1, 0.0), request(view.passes, 0.0), request(view.passes, float(view.penalty))]


def _controls(now: Viewing, field: int) -> Part:
    def of_setting(name: str) -> Part:
        amounts = sorted({*CHOICES[name], chosen := now.settings.get(name)})
        options = [(str(one), action(**{name: one})) for one in amounts]
        part = picker(now.t(f"ranking.rare.{name}"), options, amounts.index(chosen), 34)
        return part.record(now.t(f"ranking.rare.{name}"), chosen)

    fields = [(name, action(ids=i)) for i, name in enumerate(Names(now.dataset, now.t).fields)]
    of_field = picker(now.t("ranking.rare.field"), fields, field, 86)
    return row(of_setting("passes"), of_setting("penalty"), of_field, model_picker(now))


def band_name(now: Viewing, field: int, band: Band) -> str:
    if not band.least:
        return now.t(
            "ranking.rare.pooled" if rarity.pools(now.dataset, field) else "ranking.rare.new"
        )
    key = "ranking.rare.between" if band.most else "ranking.rare.from"
    return now.t(key, least=band.least, most=band.most)


def _bars(values: np.ndarray, top: float, high: float, guess: bool) -> Part:
    """One for each training, in the order of the key. `guess` marks an error of 1."""
    top = max(top, guess)

    def paint(pen: Pen, at: Rect) -> None:
        x = at.x + (at.width - 44) / top
        for k, (value, colour) in enumerate(zip(values, COLOURS, strict=True)):
            piece = Rect(at.x, at.y + k * high, (at.width - 44) * value / top, high - 2)
            pen.rect(piece, colour)
            left = max(piece.right, x * guess)
            pen.text(left + 5, piece.centre[1], whole_percent(value))
        if guess:
            pen.line((x, at.y - 5), (x, at.bottom + 5), stroke=INK, stroke_dasharray="2 3")

    return drawn(740, 3 * high, paint, 300)


def _finding(now: Viewing, names: list[str], errors: np.ndarray, rare: int) -> str:
    """Of the rarest ids that have one of their own. `errors` is [training, band]."""
    once, many, penalised = errors[:, rare]
    passes = "worse" if many > CLEAR * once else "better" if once > CLEAR * many else "same"
    helped = (
        "helps" if many > CLEAR * penalised else "harms" if penalised > CLEAR * many else "same"
    )
    said = {"band": names[rare], "passes": now.settings.view.passes}
    said |= {
        "once": whole_percent(once),
        "many": whole_percent(many),
        "penalised": whole_percent(penalised),
    }
    return " ".join(
        now.t(f"ranking.rare.{key}", **said) for key in (f"more.{passes}", f"l2.{helped}")
    )


def rare_ids(now: Viewing) -> Figure:
    t, dataset, field = now.t, now.dataset, field_of(now.dataset, now.settings)
    controls = _controls(now, field)
    if not now.requests:
        said = t("ranking.rare.none", times=rarity.RARE)
        controls.record(t("ranking.rare.csv.rare"), rarity.RARE)
        return figure(now, "rare-ids", said, t("ranking.rare.elsewhere"), controls)
    if not now.complete:
        return waiting(now, "rare-ids", controls)
    bands = rarity.bands(dataset, field)
    names = [band_name(now, field, band) for band in bands]
    errors = np.array([analysed(rarity.errors, run, dataset, field) for run in now.complete])
    measure = t("ranking.rare.miss" if dataset.truth else "ranking.rare.loss")
    runs = [said.format(passes=now.settings.view.passes) for said in t.items("ranking.rare.runs")]
    shares = [len(band.rows) / len(dataset.test.y) for band in bands]

    def chart(width: float, high: float) -> Part:
        def line(k: int) -> list[Part | None]:
            about = note(t("ranking.rare.rows", share=percent(shares[k])), least=80)
            name = sized(column(text(names[k], bold=True, least=80), about, gap=0), width)
            return [name, _bars(errors[:, k], errors.max(), high, not dataset.truth)]

        return table([line(k) for k in range(len(bands))], "ll", pitch=3 * high + 10)

    def key(k: int) -> Part:
        auc = now.complete[k].test_auc[0]
        about = label(f"AUC {number(auc, 3)}", 14, MUTED).record(
            runs[k], auc, [t("train.test_auc")]
        )
        return row(swatch(COLOURS[k]), label(runs[k]), about, gap=5, wraps=False)

    body = either(chart(200, 17), lambda: chart(122, 16)).record(measure, errors.T, names, runs)
    body.record(t("ranking.rare.csv.rows"), shares, names)
    rare = next((k for k, band in enumerate(bands) if 0 < band.least < rarity.RARE), 0)
    heading = column(text(measure, bold=True), row(*map(key, range(3)), gap=22), gap=4)
    said = _finding(now, names, errors, rare)
    misled = not bands[0].least and errors[1, rare] > CLEAR * errors[1, 0]
    summary = [t("ranking.rare.beaten_by_new")] * bool(misled) + [t("ranking.rare.summary")]
    return figure(now, "rare-ids", said, " ".join(summary), controls, heading, body)
