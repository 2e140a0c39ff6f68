"""One pair opened: its click rates by value and value, true, observed and learned."""

import numpy as np

from explorer.analysis.cache import analysed
from explorer.analysis.pairs import unseen_swaps
from explorer.analysis.scoring import Report, quiet
from explorer.analysis.tables import FEW, PairTable, pair_table
from explorer.draw import theme
from explorer.draw.cells import fill, legend
from explorer.draw.figure import Figure
from explorer.draw.flow import START, card, equals, row
from explorer.draw.grid import labelled
from explorer.draw.part import Paint, Part
from explorer.draw.pen import Pen, Rect
from explorer.draw.scene.pieces import pair_picker
from explorer.draw.scene.scene import Scene
from explorer.draw.theme import INK, SMALL, Scale, number, percent
from explorer.draw.words import note, text, title
from explorer.models import MODELS
from explorer.models.names import model_name
from explorer.topics.probe.truth import model_picker

MOST_ROWS, MOST_COLUMNS = 18, 31  # each keeps its label, and a month keeps all its days


def _rates(
    rates: np.ndarray, counts: np.ndarray, few: np.ndarray, scale: Scale, name: str
) -> Paint:
    """Cells with few rows get a slash, and those with none a cross."""

    def paint(pen: Pen, at: Rect) -> None:
        cell = at.width / rates.shape[1]
        size, middle = min(cell - 4, 12), cell / 2 - 3

        def marks(where: np.ndarray, shape: str) -> str:
            return "".join(
                f"M{x:.1f} {y:.1f}{shape}" for y, x in np.argwhere(where) * cell + (at.y, at.x)
            )

        with pen.named(name):
            fill(pen, at, rates[None], scale)
        slash = marks(few, f"m{cell - 2:.1f} {cell - 2 - size:.1f}l-{size:.1f} {size:.1f}")
        pen.add("path", d=slash, fill="none", stroke=theme.WHITE, stroke_width=3)
        pen.add("path", d=slash, fill="none", stroke=INK, data_name="few")
        cross = marks(counts == 0, f"m{middle:.1f} {middle:.1f}l6 6m0-6l-6 6")
        pen.add(
            "path", d=cross, fill="none", stroke=theme.ORANGE, stroke_width=1.5, data_name="empty"
        )

    return paint


def opened(scene: Scene, report: Report = quiet) -> Figure:
    t, dataset, pair, names, run = scene.t, scene.dataset, scene.pair, scene.names, scene.run
    held = [len(dataset.fields[i].values) for i in pair]
    turned = held[0] > held[1]  # the field with more values runs across
    most = (MOST_COLUMNS, MOST_ROWS) if turned else (MOST_ROWS, MOST_COLUMNS)
    table = analysed(pair_table, run, dataset, pair, most, report=report) if run else None
    ids = [table.left, table.right] if table else [np.arange(n) for n in np.clip(held, 1, most)]
    labels = [
        [values[k] for k in shown]
        for values, shown in zip(map(names.values, pair), ids, strict=True)
    ]
    rows, columns = labels[turned], labels[not turned]
    titles = {"true": t("probe.truth")} if dataset.truth else {}
    model = model_name(t, scene.settings.model)
    titles |= {
        "observed": t("probe.table.observed"),
        "learned": t("probe.table.learned", model=model),
    }
    choices = (
        pair_picker(names, pair),
        model_picker(scene.t, list(MODELS), scene.settings.model.model),
    )
    if table is None:
        grey = labelled(rows, columns, lambda pen, at: pen.rect(at, theme.FAINT))
        cards = [card(title(name), grey) for name in titles.values()]
        return scene.figure(
            "pair-table", t("probe.untrained"), row(*choices, gap=16), equals(*cards)
        )

    def laid(name: str) -> np.ndarray:
        return getattr(table, name).T if turned else getattr(table, name)

    # Cells with few rows swing widely, so they do not set the scale unless there are no others.
    steady = ~table.few if (table.counts >= FEW).any() else table.few
    scale = theme.gated(*(getattr(table, name)[steady] for name in titles), least=0)
    cards = [
        card(
            title(name),
            labelled(rows, columns, _rates(laid(key), laid("counts"), laid("few"), scale, name)),
        ).record(name, laid(key), rows, columns)
        for key, name in titles.items()
    ]
    key = row(note(t("probe.table.rate")), legend(scale)).record(
        t("figure.csv.rows"), laid("counts"), rows, columns
    )
    if np.isnan(table.agreement):
        summary = t("probe.table.too_few", pair=names.pair(pair))
    else:
        summary = t("probe.table.summary", pair=names.pair(pair), agreement=number(table.agreement))
    notes = _notes(scene, table, labels, held)
    return scene.figure(
        "pair-table", summary, row(*choices, key, spread=True), equals(*cards), notes
    )


def _notes(scene: Scene, table: PairTable, labels: list[list[str]], held: list[int]) -> Part:
    assert scene.run is not None
    t, dataset, enough = scene.t, scene.dataset, table.counts >= FEW
    cells = [t("probe.table.rows", rows=int(table.counts.sum()))]
    if table.few.any():
        cells.append(t("probe.table.few", count=int(table.few.sum()), least=FEW))
    if not table.counts.all():
        cells.append(t("probe.table.empty", count=int((table.counts == 0).sum())))
    for i, shown, count in zip(scene.pair, labels, held, strict=True):
        if len(shown) < count:
            field = scene.names.field(i)[:24]
            cells.append(t("probe.table.some", field=field, shown=len(shown), count=count))
    fit = []
    if enough.any():
        peak = np.unravel_index(np.where(enough, table.observed, -1).argmax(), enough.shape)
        cell = " × ".join(side[k][:24] for side, k in zip(labels, peak, strict=True))
        rates = {name: percent(getattr(table, name)[peak]) for name in ("observed", "learned")}
        fit.append(t("probe.table.peak", cell=cell, rows=int(table.counts[peak]), **rates))
    if not np.isnan(table.crossed_agreement):
        fit.append(t("probe.table.crossed", agreement=number(table.crossed_agreement)))
    swaps = analysed(unseen_swaps, scene.run, dataset, scene.pair)
    key = "possible" if not swaps.share else "all_unseen" if np.isnan(swaps.without) else "unseen"
    score = [t(f"probe.table.{key}", **swaps._asdict())]
    if (caution := f"probe.caution.{dataset.name}") in t and not dataset.private:
        score.append(t(caution))
    said = [text(" ".join(one), SMALL, least=260, most=380) for one in (cells, fit, score) if one]
    band = card(row(*said, gap=20, down=START), tinted=True)
    for key, value in {
        "all_rows": table.counts.sum(),
        "few": table.few.sum(),
        "empty": (table.counts == 0).sum(),
        "agreement": table.agreement,
        "crossed": table.crossed_agreement,
        **{f"swaps.{name}": value for name, value in swaps._asdict().items()},
    }.items():
        band.record(t(f"figure.csv.{key}", least=FEW), value)
    for i, shown, count in zip(scene.pair, labels, held, strict=True):
        band.record(scene.names.field(i), [len(shown), count], t.items("figure.csv.values"))
    return band
