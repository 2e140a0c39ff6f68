"""True pair strengths beside learned ones, on one scale."""

from collections.abc import Callable, Sequence

import numpy as np

from explorer.analysis.cache import analysed
from explorer.analysis.evidence import CANDIDATES, Survey, survey
from explorer.analysis.importance import SHUT, control_gates
from explorer.analysis.pairs import all_pairs, recovery, strongest, true_strengths
from explorer.analysis.scoring import Report, one_seed, quiet, share
from explorer.data.dataset import Dataset, Pair
from explorer.data.names import Names, model_name
from explorer.draw import theme
from explorer.draw.canvas import WIDTH, Action, Band, Figure, Panel
from explorer.draw.chart import marker
from explorer.draw.theme import INK, MUTED, Scale, number
from explorer.draw.triangle import Triangle
from explorer.models import MODELS
from explorer.scene.actions import action
from explorer.scene.scene import pair_picker
from explorer.settings import ModelSettings, Settings
from explorer.text import Text
from explorer.training.run import Run

HEIGHT, BAND = 396, 132
TOP, SIDE = 56, 238  # of a triangle
NOTES = TOP + SIDE + 16
LISTED = 3  # pairs named in a sentence
Click = Callable[[Pair], Action | None]


def pairs(
    t: Text,
    settings: Settings,
    dataset: Dataset,
    entries: Sequence[Run | ModelSettings],
    reveal_truth: bool = True,
    report: Report = quiet,
    opens: bool = False,
) -> Figure:
    """The truth, then each run's first seed. An untrained model's settings give an empty triangle.

    With `opens`, a click on a pair opens its table.
    """
    names, count = Names(dataset, t), len(dataset.fields)
    true = None if dataset.truth is None else true_strengths(dataset.truth, count)
    runs = {n: entry for n, entry in enumerate(entries) if isinstance(entry, Run)}
    surveys = {
        n: analysed(survey, one_seed(run), dataset, report=share(report, n, len(entries)))
        for n, run in runs.items()
    }
    scale = theme.gated(
        np.zeros(1) if true is None else true, *(s.strengths for s in surveys.values()), least=0.5
    )
    models = [entry.key.model if isinstance(entry, Run) else entry for entry in entries]
    first, *panels = row = [
        Panel(WIDTH / (1 + len(models)), HEIGHT) for _ in range(1 + len(models))
    ]
    known = true if reveal_truth else None
    _truth(first, names, true, reveal_truth, scale, _opener(opens))

    first.record(t("figure.csv.sizes"), [count, len(names.pairs)], ["F", "q"])

    said = []
    for n, (panel, model) in enumerate(zip(panels, models, strict=True)):
        name, result = model_name(t, model, models), surveys.get(n)
        panel.card()
        marker(panel, 22, 21, theme.look(model))
        panel.text(34, 21, name, 17, bold=True, room=panel.width - 130)
        values = result.strengths if result else None
        shade(_grid(panel, names), values, scale, name, _opener(opens, model=model.model))
        if result is None:
            panel.text(16, NOTES, t("probe.untrained"), 15, theme.ORANGE, bold=True)
            continue
        auc = t("probe.pairs.auc", auc=runs[n].test_auc[0])
        panel.text(panel.width - 14, 21, auc, fill=MUTED, anchor="end")
        panel.record(t("train.test_auc"), runs[n].test_auc[0], [name])
        if reveal_truth:
            _verdict(panel, names, name, result, known)
            said.append(_tally(panel, t, name, result, known))
    hoped = 0 if true is None else np.count_nonzero(true)
    if said and max(hoped, *(len(s.found) for s in surveys.values())) >= CANDIDATES:
        said.append(t("probe.pairs.tested", most=CANDIDATES))
    summary = " ".join(said) or t("probe.pairs.hidden" if runs else "probe.untrained")
    return Figure("pairs", summary, [row], caveat="" if runs else t("probe.untrained"))


def _grid(panel: Panel, names: Names) -> Triangle:
    return Triangle(panel, names, 70, TOP, min(SIDE, panel.width - 94), 60)


def shade(
    triangle: Triangle, values: np.ndarray | None, scale: Scale, name: str, click: Click
) -> None:
    """Colour a triangle by values [pair], or leave it grey. `click` gives each cell's action."""
    panel, names, side = triangle.panel, triangle.names, triangle.pitch
    if values is not None:
        triangle.paint(values[None], scale, name)
    fill = theme.FAINT if values is None else "transparent"
    for pair, label in zip(all_pairs(triangle.count), names.pairs, strict=True):
        with panel.clickable(click(pair), label, focus=False):
            panel.rect(*triangle.corner(pair), side - 1, side - 1, fill)
    triangle.label(right=panel.width - 4)


def _opener(opens: bool, **more: str) -> Click:
    return lambda pair: action(pair=pair, tab="table", **more) if opens else None


def _ring(panel: Panel, names: Names, places: Sequence[int], dash: str | None = None) -> None:
    triangle = _grid(panel, names)
    side, every = triangle.pitch - 1, all_pairs(triangle.count)
    style = {"stroke": INK, "stroke_width": 2.5 if side > 15 else 1, "stroke_dasharray": dash}
    for place in places:
        panel.rect(*triangle.corner(every[place]), side, side, "none", class_="mark", **style)


def _truth(
    panel: Panel,
    names: Names,
    true: np.ndarray | None,
    reveal: bool,
    scale: Scale,
    click: Click,
) -> None:
    t, room = names.t, panel.width - 30
    panel.card()
    panel.text(16, 21, t("probe.truth"), 17, bold=True)
    panel.legend(panel.width - 116, 40, 100, scale)
    panel.text(panel.width - 16, 24, t("probe.pairs.strength"), fill=MUTED, anchor="end")
    if true is None:
        y = panel.paragraph(16, 100, room, t("probe.pairs.real"), 16)
        if (caution := f"probe.caution.{names.dataset.name}") in t and not names.dataset.private:
            panel.paragraph(16, y + 14, room, t(caution), 16, fill=INK)
    elif not reveal:
        panel.text(panel.width / 2, 190, "?", 120, MUTED, anchor="middle", bold=True)
    else:
        planted = strongest(true)
        shade(_grid(panel, names), true, scale, t("probe.truth"), click)
        _ring(panel, names, planted, theme.TRUTH_DASH)
        panel.text(
            16,
            NOTES,
            t("probe.pairs.planted", count=len(planted), q=len(true)),
            15,
            bold=True,
            room=room,
        )
        _name_pairs(panel, NOTES + 20, names, planted, true)
        panel.record(t("figure.csv.planted"), len(planted))


def _name_pairs(
    panel: Panel, y: float, names: Names, places: Sequence[int], values: np.ndarray
) -> None:
    labels = names.pairs
    for n, place in enumerate(places[:LISTED]):
        panel.text(16, y + 18 * n, labels[place], room=panel.width - 140)
        panel.text(panel.width - 88, y + 18 * n, number(values[place]), anchor="end")


def _verdict(
    panel: Panel, names: Names, name: str, result: Survey, true: np.ndarray | None
) -> None:
    """Only what the held-out labels bear out is ringed and named."""
    t, room = names.t, panel.width - 30
    _ring(panel, names, result.found)
    if result.found:
        found = t("probe.pairs.found", count=len(result.found))
        panel.text(16, NOTES, found, 15, bold=True, room=room, name="found")
        _name_pairs(panel, NOTES + 20, names, result.found, result.strengths)
    else:
        panel.text(16, NOTES, t("probe.pairs.none"), 15, bold=True, room=room, name="found")
        why = "unproven" if result.strengths.any() else "additive"
        panel.paragraph(16, NOTES + 20, room, t(f"probe.pairs.{why}"))
    if true is not None and true.any():
        match = recovery(result.strengths, true).match
        panel.text(panel.width - 16, 62, f"{match:.0%}", 30, anchor="end", bold=True, name="match")
        panel.text(panel.width - 16, 88, t("probe.pairs.match"), fill=MUTED, anchor="end")
        panel.record(t("probe.pairs.match"), match, [name])


def _tally(panel: Panel, t: Text, name: str, result: Survey, true: np.ndarray | None) -> str:
    panel.record(t("figure.csv.found"), len(result.found), [name])
    if not result.found:
        return t("probe.pairs.tally_none", model=name)
    if true is None:
        return t("probe.pairs.tally_real", model=name, count=len(result.found))
    hits = int(np.count_nonzero(true[result.found]))
    others = len(result.found) - hits
    panel.record(t("figure.csv.hits"), hits, [name])
    panel.record(t("figure.csv.others"), others, [name])
    key = "probe.pairs.tally_others" if others else "probe.pairs.tally"
    return t(key, model=name, hits=hits, planted=np.count_nonzero(true), others=others)


def model_buttons(panel: Panel, x: float, y: float, offered: Sequence[str], chosen: str) -> None:
    for model in offered:
        x = panel.button(x, y, MODELS[model].title, action(model=model), model == chosen) - 3


def pairs_band(names: Names, pair: Pair, chosen: str, tfnet: Run | None) -> Band:
    """The other models, the way to any pair's table, and TFNet's control gates."""
    t, left = names.t, Panel(380, BAND)
    left.text(16, 18, t("probe.pairs.beside"), fill=MUTED)
    model_buttons(left, 14, 30, [model for model in MODELS if model != "tfnet"], chosen)
    left.text(16, 78, t("probe.pairs.open"), fill=MUTED)
    pair_picker(left, 14, 90, 250, names, pair)
    left.button(274, 90, t("probe.pairs.table"), action(tab="table"))

    middle, right = Panel(270, BAND), Panel(330, BAND)
    middle.text(12, 20, t("probe.pairs.control"), 15, bold=True, maths=True)
    gates = None if tfnet is None else control_gates(tfnet)
    if gates is None:
        middle.text(12, 46, t("probe.untrained"), fill=MUTED, room=250)
        return Band([left, middle, right])
    gates, labels = gates[0], names.pairs
    closed = int((gates < SHUT).sum())
    note = t("probe.pairs.closed", closed=closed, q=len(gates), below=SHUT)
    middle.record(t("figure.csv.closed"), closed, [f"g_c < {SHUT}"])
    middle.paragraph(12, 46, 250, note)
    scale = theme.gated(gates)
    for n, place in enumerate(strongest(gates, 5)):
        y = 20 + 23 * n
        right.text(150, y, labels[place], anchor="end", room=146)
        right.bar(158, y - 7, (116, 14), gates[place : place + 1], scale)
        right.text(316, y, number(gates[place]), anchor="end")
    right.record("g_c", gates, labels)
    return Band([left, middle, right])
