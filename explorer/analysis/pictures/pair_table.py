"""One pair opened: its click rates by value and value, true, observed and learned."""

from dataclasses import dataclass

import numpy as np

from explorer.analysis.cache import analysed
from explorer.analysis.pairs import unseen_swaps
from explorer.analysis.pictures.truth import model_buttons
from explorer.analysis.scoring import Report, quiet
from explorer.analysis.tables import FEW, PairTable, pair_table
from explorer.data.names import model_name
from explorer.draw import theme
from explorer.draw.canvas import SMALL, WIDTH, Band, Figure, Panel
from explorer.draw.lettering import width_of
from explorer.draw.theme import INK, MUTED, Scale, number, percent
from explorer.models import MODELS
from explorer.scene.scene import Scene, pair_picker

MOST_ROWS, MOST_COLUMNS = 18, 31  # each keeps its label, and a month keeps all its days
LABEL, SIDE = 72, 262  # the longest label, and the tallest table
NOTES = 60


@dataclass(frozen=True)
class _Grid:
    """The field with more values runs across."""

    rows: list[str]
    columns: list[str]
    turned: bool
    width: float

    @property
    def left(self) -> float:
        return 16 + _room(self.rows)

    @property
    def top(self) -> float:
        return 44 + _room(self.columns)

    @property
    def cell(self) -> float:
        return min(60, (self.width - self.left - 10) / len(self.columns), SIDE / len(self.rows))

    def laid(self, values: np.ndarray) -> np.ndarray:
        return values.T if self.turned else values

    def panel(self, title: str) -> Panel:
        cell, left, top = self.cell, self.left, self.top
        panel = Panel(self.width, top + cell * len(self.rows) + 14)
        panel.card()
        panel.text(16, 21, title, 17, bold=True, room=self.width - 30)
        for r, label in enumerate(self.rows):
            panel.text(
                left - 5, top + (r + 0.5) * cell, label, fill=MUTED, anchor="end", room=LABEL
            )
        for c, label in enumerate(self.columns):
            panel.text(left + (c + 0.5) * cell, top - 5, label, fill=MUTED, room=LABEL, turn=-90)
        return panel

    def fill(self, panel: Panel, title: str, name: str, table: PairTable, scale: Scale) -> None:
        cell, labels, rates = self.cell, (self.rows, self.columns), self.laid(getattr(table, name))
        panel.cells(self.left, self.top, rates[None], scale, cell, name=title, labels=labels)
        size = min(cell - 4, 12)
        slash = self._marks(
            table.few, f"m{cell - 2:.1f} {cell - 2 - size:.1f}l-{size:.1f} {size:.1f}"
        )
        panel.add("path", d=slash, stroke=theme.WHITE, stroke_width=3)
        panel.add("path", d=slash, stroke=INK, data_name="few")
        cross = self._marks(
            table.counts == 0, f"m{cell / 2 - 3:.1f} {cell / 2 - 3:.1f}l6 6m0-6l-6 6"
        )
        panel.add("path", d=cross, stroke=theme.ORANGE, stroke_width=1.5, data_name="empty")

    def _marks(self, where: np.ndarray, shape: str) -> str:
        """One path that draws `shape` from the top left corner of each of these cells."""
        corners = np.argwhere(self.laid(where)) * self.cell + (self.top, self.left)
        return "".join(f"M{x:.1f} {y:.1f}{shape}" for y, x in corners)


def _room(labels: list[str]) -> float:
    return min(LABEL, max(width_of(label[:20], SMALL) for label in labels))


def opened(scene: Scene, report: Report = quiet) -> Figure:
    t, dataset, pair, names = scene.t, scene.dataset, scene.pair, scene.names
    held = [len(dataset.fields[i].values) for i in pair]
    turned = held[0] > held[1]
    most = (MOST_COLUMNS, MOST_ROWS) if turned else (MOST_ROWS, MOST_COLUMNS)
    run = scene.run
    table = analysed(pair_table, run, dataset, pair, most, report=report) if run else None
    ids = [table.left, table.right] if table else [np.arange(n) for n in np.clip(held, 1, most)]
    labels = [
        [values[k] for k in shown]
        for values, shown in zip(map(names.values, pair), ids, strict=True)
    ]
    titles = {"true": t("probe.truth")} if dataset.truth else {}
    model = model_name(t, scene.settings.model)
    titles |= {
        "observed": t("probe.table.observed"),
        "learned": t("probe.table.learned", model=model),
    }
    grid = _Grid(labels[turned], labels[not turned], turned, WIDTH / len(titles))
    panels = {name: grid.panel(title) for name, title in titles.items()}

    picker, buttons, key = Panel(300, 36), Panel(440, 36), Panel(240, 36)
    pair_picker(picker, 4, 3, 284, names, pair)
    model_buttons(buttons, 4, 3, list(MODELS), scene.settings.model.model)
    top = [picker, buttons, key]
    if table is None:
        for panel in panels.values():
            size = grid.cell * len(grid.columns), grid.cell * len(grid.rows)
            panel.rect(grid.left, grid.top, *size, theme.FAINT)
        return scene.figure("pair-table", t("probe.untrained"), top, list(panels.values()))

    # Cells with few rows swing widely, so they do not set the scale unless there are no others.
    steady = ~table.few if (table.counts >= FEW).any() else table.few
    scale = theme.gated(*(getattr(table, name)[steady] for name in panels), least=0)
    key.text(112, 12, t("probe.table.rate"), fill=MUTED, anchor="end")
    key.legend(122, 6, 110, scale)
    for name, panel in panels.items():
        grid.fill(panel, titles[name], name, table, scale)
    key.record(t("figure.csv.rows"), grid.laid(table.counts), grid.rows, grid.columns)
    if np.isnan(table.agreement):
        summary = t("probe.table.too_few", pair=names.pair(pair))
    else:
        summary = t("probe.table.summary", pair=names.pair(pair), agreement=number(table.agreement))
    notes = _notes(scene, table, labels, held)
    return scene.figure("pair-table", summary, top, list(panels.values()), notes)


def _notes(scene: Scene, table: PairTable, labels: list[list[str]], held: list[int]) -> Band:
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
    band = Band(Panel(width, NOTES) for width in (310, 280, 390))
    for key, value in {
        "all_rows": table.counts.sum(),
        "few": table.few.sum(),
        "empty": (table.counts == 0).sum(),
        "agreement": table.agreement,
        "crossed": table.crossed_agreement,
        **{f"swaps.{name}": value for name, value in swaps._asdict().items()},
    }.items():
        band[0].record(t(f"figure.csv.{key}", least=FEW), value)
    for i, shown, count in zip(scene.pair, labels, held, strict=True):
        band[0].record(scene.names.field(i), [len(shown), count], t.items("figure.csv.values"))
    for panel, said in zip(band, (cells, fit, score), strict=True):
        end = panel.paragraph(14, 18, panel.width - 24, " ".join(said), fill=INK)
        panel.height = max(NOTES, end)
    return band
