"""The lecture's beats on the rest of the family: the map, attention, and three fields at once."""

import numpy as np

from explorer.analysis.comparison import Comparison
from explorer.analysis.tables import split_rates
from explorer.course.back_row import SIZE
from explorer.course.deck import Beat, Showing, Slide, first_true
from explorer.data import load
from explorer.draw import theme
from explorer.draw.cells import fill, gauge, legend, unnumbered
from explorer.draw.figure import Figure
from explorer.draw.flow import card, column, equals, row, table
from explorer.draw.grid import labelled
from explorer.draw.part import Part
from explorer.draw.scene.pieces import pair_heat
from explorer.draw.scene.scene import Scene, frames
from explorer.draw.theme import MUTED, number
from explorer.draw.triangle import ringed
from explorer.draw.words import label, text
from explorer.models.afm.model import AfmTrace
from explorer.models.fibinet.model import FibinetTrace
from explorer.topics.family.baked import scores_on
from explorer.topics.family.lineage import NEAR, near_ceiling
from explorer.topics.family.model_map import Map
from explorer.topics.train.charts import curves
from explorer.training.options import on


def model_map(now: Showing) -> Slide:
    data, head = now.settings.data, now.settings.model.head
    world, runs = load(data), scores_on(data.data, head)
    near = len(near_ceiling(world, runs))
    figure = Map(now.t, world, runs, scored=now.shown).figure()
    answer = first_true(near <= 1, 2 * near < len(runs), True)
    return Slide(figure, answer, {"near": near, "count": len(runs), "within": NEAR})


def attention(now: Showing) -> Slide:
    t, afm, fibinet = now.t, now.scene(0), now.scene(1)
    senet = fibinet.trace(FibinetTrace).senet
    assert senet is not None
    a, gates = frames(afm.trace(AfmTrace).attention), frames(senet.gates)
    sums = {"attention": float(a.sum()), "gates": float(gates.sum())}

    def side(name: str, body: Part) -> Part:
        total = t("lecture.attention.sum", total=number(sums[name]) if now.shown else "?")
        heading = (text(said, SIZE, bold=True) for said in (t(f"lecture.attention.{name}"), total))
        return card(row(*heading, spread=True), body)

    top = int(a[-1].argmax())
    named = {afm.names.pairs[top]: a[-1, top]}
    if now.shown:
        named[t("lecture.attention.rest", count=a.shape[1] - 1)] = a.sum() - a[-1, top]
    said = [[text(name, SIZE, MUTED), text(number(share), SIZE)] for name, share in named.items()]
    scale, corner = theme.gated(a, least=0), table(said, "rr")
    shares = unnumbered(pair_heat(afm.names, a, scale, "a", ringed([top]), side=320, corner=corner))
    lines = [
        [
            label(fibinet.names.field(i), SIZE, MUTED),
            gauge(gates[:, i], theme.gated(gates), 220, 26),
            text(number(gates[-1, i]), SIZE),
        ]
        for i in range(fibinet.count)
    ]
    both = equals(side("attention", shares), side("gates", table(lines, "llr", pitch=42, gap=16)))
    one, other = (abs(total - 1) < 0.005 for total in sums.values())
    figure = Figure("attention", t("lecture.attention.summary"), both)
    facts = {name: number(total) for name, total in sums.items()}
    return Slide(figure, first_true(one and not other, other and not one, one), facts)


def three_way(now: Showing) -> Slide:
    scene = now.scene()
    race = Comparison.of(scene.dataset, now.runs)
    near = near_ceiling(scene.dataset, {str(n): run for n, run in enumerate(now.runs)})
    figure = curves(now.t, race, now.t("lecture.three_way.aside")) if now.shown else _hidden(scene)
    figure.headline = ""
    aucs = (number(run.test_auc.mean()) for run in now.runs)
    facts = dict(zip(("fm", "one", "two"), aucs, strict=True))
    answer = first_true(*(str(n) in near for n in range(len(now.runs))))
    return Slide(figure, answer, facts)


def _hidden(scene: Scene) -> Figure:
    """Two of the three fields say nothing, until the rows are split by the third."""
    t, names, truth = scene.t, scene.names, scene.dataset.truth
    assert truth is not None
    i, j, k = max(truth.terms, key=len)
    whole, split = split_rates(scene.dataset, (i, j), k)
    scale = theme.gated(whole)

    def rates(said: str, values: np.ndarray) -> Part:
        sides = names.values(i)[:-1], names.values(j)[:-1]
        cells = labelled(*sides, lambda pen, at: fill(pen, at, values[None], scale, False), 232)
        return card(text(said, SIZE, bold=True), cells)

    cards = [rates(t("lecture.three_way.all"), whole)]
    cards += [
        rates(f"{names.field(k)} = {names.value(k, v)}", of_value) for v, of_value in split.items()
    ]
    said = t("lecture.three_way.rates", pair=names.pair((i, j)))
    return Figure("three-way", said, column(equals(*cards), row(legend(scale), text(said, SIZE))))


FAMILY_BEATS = (
    Beat(model_map, "family", on("secret-pairs"), minutes=4),
    Beat(attention, "overview", on("switch", "afm", "fibinet", model="afm"), minutes=4),
    Beat(
        three_way,
        "train",
        on("three-way", "fm", "dcn-v2", head="shallow", sweep="layers", sweep_values=(1, 2)),
        minutes=5,
    ),
)
