"""The lecture's beats. Each asks the room to choose, then shows a figure and what it found.

A beat's words are in assets/text under lecture.<name>. Which choice is right, and every number in
its result, is worked out here from baked runs.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from explorer.analysis.cache import analysed
from explorer.analysis.comparison import Comparison, lineup
from explorer.analysis.evidence import survey
from explorer.analysis.family import morph
from explorer.analysis.importance import field_importance
from explorer.analysis.pairs import recovery, true_strengths
from explorer.analysis.pictures import comparison, parameters, truth
from explorer.analysis.pictures.family import family as one_family
from explorer.analysis.pictures.importance import gates as importance_of_gates
from explorer.analysis.scoring import one_seed
from explorer.analysis.standing import verdict as verdict_on
from explorer.course import contrasts
from explorer.data import load
from explorer.draw.figure import Figure
from explorer.draw.theme import number
from explorer.models.counts import count, total
from explorer.models.fibinet.by_hand import Operands
from explorer.models.fibinet.model import FiBiNet, FibinetTrace, matrix_owners
from explorer.models.fibinet.pictures import bilinear
from explorer.models.fibinet.pictures.calculator import calculator
from explorer.models.fibinet.pictures.senet import gates_of
from explorer.models.tfnet.model import TFNet, TfnetTrace
from explorer.models.tfnet.pictures import slices as tfnet
from explorer.options import defaults
from explorer.scene.scene import Scene, frames
from explorer.scene.versions import as_ids
from explorer.settings import CRITEO, SHARING, Settings
from explorer.text import Text, UserError
from explorer.training import baked
from explorer.training.request import Request
from explorer.training.run import Run
from explorer.training.scene import scene_of


class Slide(NamedTuple):
    figure: Figure
    answer: int | None  # which choice the run bears out
    facts: dict[str, Any]  # for the sentence that states the result


@dataclass(frozen=True)
class Stage:
    """What a beat draws from."""

    t: Text
    settings: Settings
    runs: list[Run]
    shown: bool  # the room has voted

    def scene(self, n: int = 0, **view: Any) -> Scene:
        settings = replace(self.settings.replace(**view), model=self.runs[n].key.model)
        return scene_of(self.t, settings, load(settings.data), self.runs[n])


@dataclass(frozen=True)
class Beat:
    draw: Callable[[Stage], Slide]
    page: str  # where "explore from here" leads
    settings: Settings  # its line-up names the runs that it needs
    editable: bool = False  # once revealed
    heads: tuple[str, ...] = ()  # it also needs its line-up with each of these heads

    @property
    def name(self) -> str:
        return self.draw.__name__

    def requests(self) -> list[Request]:
        every = [self.settings, *(self.settings.replace(head=head) for head in self.heads)]
        return [request for one in every for request in lineup(load(one.data), one)]

    def slide(self, t: Text, shown: bool, typed: tuple[float, ...] | None = None) -> Slide:
        """`typed` replaces the numbers in its calculator, if it has one."""
        wanted = self.requests()
        runs = [run for request in wanted if (run := baked.find(request.key))]
        if len(runs) < len(wanted):
            raise UserError("lecture.not_baked")
        settings = self.settings.replace(typed=typed) if typed else self.settings
        return self.draw(Stage(t, settings, runs, shown))


def _choice(*holds: Any) -> int | None:
    """The first choice that holds."""
    return next((n for n, one in enumerate(holds) if one), None)


def chequerboard(stage: Stage) -> Slide:
    lr, fm = (run.test_auc.mean() for run in stage.runs)
    figure = contrasts.click_tables(stage.scene(), stage.runs, stage.shown)
    answer = _choice(min(lr, fm) > 0.55, lr > 0.55, fm > 0.55)
    return Slide(figure, answer, {"lr": number(lr), "fm": number(fm)})


def diagonal(stage: Stage) -> Slide:
    outer, terms = contrasts.products_of(scene := stage.scene())
    used = np.count_nonzero(terms)
    answer = _choice(used == 1, used == len(outer), used == outer.size)
    facts = {"used": used, "count": outer.size}
    return Slide(contrasts.outer_product(scene, stage.shown), answer, facts)


def matrix(stage: Stage) -> Slide:
    typed, asked = Operands.of(stage.settings.view.typed), Operands.of(SWAPPED)
    now = typed if stage.shown else asked._replace(matrix=np.eye(2))
    before, after = asked._replace(matrix=np.eye(2)).work()[1], asked.work()[1]
    answer = _choice((after == before).all(), (after == before[::-1]).all(), True)
    figure = calculator(stage.t, now.numbers, None, editable=stage.shown)
    if typed.numbers == asked.numbers:
        result = stage.t("lecture.matrix.swap", p=", ".join(number(value, 0) for value in after))
    else:
        result = stage.t("lecture.matrix.edited", result=figure.summary)
    return Slide(figure, answer, {"result": result})


def sharing(stage: Stage) -> Slide:
    scene = stage.scene()
    counts = {mode: matrix_owners(mode, scene.count)[1] for mode in SHARING}
    figure = bilinear.sharing(scene, opened=False, withheld=() if stage.shown else SHARING[1:])
    answer = _choice(*(counts["each"] == n for n in (1, scene.count, len(scene.pairs))))
    return Slide(figure, answer, counts)


def budget(stage: Stage) -> Slide:
    shape = CRITEO["fields"], CRITEO["values"], stage.settings.replace(**CRITEO).model
    parts, whole = count(*shape), total(*shape)
    share = parts["bilinear"].value / whole
    if stage.shown:
        figure = parameters.shares(stage.t, *shape)
    else:
        scene = scene_of(
            stage.t, stage.settings.replace(hidden=(1,)), load(stage.settings.data), None
        )
        figure = bilinear.sharing(scene, opened=False)
    facts = {name: f"{parts[name].value:,}" for name in ("bilinear", "head")} | {
        "share": f"{share:.2%}"
    }
    return Slide(figure, _choice(share < 0.01, share < 0.5, True), facts)


def _vote(stage: Stage) -> Slide:
    """The vote is on the shallow head. Under the standings is what the deep one makes of it."""
    scene = stage.scene()
    race, deep = (
        Comparison.of(scene.dataset, [run for run in stage.runs if run.key.model.head == head])
        for head in ("shallow", "deep")
    )
    first, *rest = race.finished
    if stage.shown:
        aside = stage.t("lecture.deep", verdict=verdict_on(stage.t, deep, (first, rest[-1])))
        figure = comparison.curves(stage.t, race, aside)
        figure.headline = ""  # it is on the first two; the beat's is on the first and last
    else:
        figure = bilinear.sharing(scene, opened=False, marked=False)
    clear = all(race.verdicts[first, other].decided for other in rest)
    verdict = verdict_on(stage.t, race, (first, rest[-1]))
    return Slide(figure, first if clear else None, {"verdict": verdict})


def every_pair(stage: Stage) -> Slide:
    return _vote(stage)


def one_rule(stage: Stage) -> Slide:
    return _vote(stage)


def _two_impressions(stage: Stage, gates: np.ndarray) -> tuple[Scene, Scene]:
    """The usual impression, and of the first few the one whose gates [row, ...] differ most."""
    first = stage.scene()
    distance = np.abs(gates - gates[first.row]).reshape(len(gates), -1).sum(axis=1)
    return first, stage.scene(row=int(distance.argmax()))


def _senet_scenes(stage: Stage) -> tuple[Scene, Scene]:
    scene = stage.scene()
    return _two_impressions(
        stage, gates_of(scene.models.of(FiBiNet), scene.dataset.test.x[:, :FEW_ROWS])[-1]
    )


def gates(stage: Stage) -> Slide:
    scenes = _senet_scenes(stage)
    a, b = (gates_of(scene.models.of(FiBiNet), scene.x[:, None])[-1, 0] for scene in scenes)
    i = int(np.abs(a - b).argmax())
    answer = _choice(abs(a[i] - b[i]) < 0.05, abs(b.sum() - 1) < 0.05, True)
    facts = {"a": number(a[i]), "b": number(b[i]), "sums": [number(a.sum()), number(b.sum())]}
    figure = contrasts.senet_gates(scenes, stage.shown)
    return Slide(figure, answer, facts | {"field": scenes[0].names.field(i)})


def importance(stage: Stage) -> Slide:
    dataset = stage.scene().dataset
    found = [analysed(field_importance, run, dataset).gates for run in stage.runs]
    sigmoid, relu = (float(np.nanmean(gates.versus_lost)) for gates in found if gates)
    if stage.shown:
        figure = importance_of_gates(stage.t, dataset, stage.runs)
    else:
        figure = contrasts.senet_gates(_senet_scenes(stage), shown=True)
    answer = _choice(min(sigmoid, relu) > 0.9, max(sigmoid, relu) > 0.3, True)
    return Slide(figure, answer, {"sigmoid": number(sigmoid), "relu": number(relu)})


def slices(stage: Stage) -> Slide:
    scene = stage.scene()
    scores = frames(scene.trace(TfnetTrace).tensor.scores)[-1, scene.place]
    m, d = scene.settings.model.slices, scene.settings.model.dim
    answer = _choice(*(scores.size == n for n in (1, m, m * d)))
    figure = tfnet.slices(scene, opened=False, scored=stage.shown)
    return Slide(figure, answer, {"count": scores.size, "pair": scene.names.pair(scene.pair)})


def two_gates(stage: Stage) -> Slide:
    scene = stage.scene()
    many = scene.models.of(TFNet)[-1].trace(as_ids(scene.dataset.test.x[:, :FEW_ROWS])).tensor
    weighted = (many.adaptive * many.control[:, None]).numpy()  # open pairs count most
    scenes = _two_impressions(stage, weighted)
    a, b = (one.trace(TfnetTrace).tensor for one in scenes)
    places = contrasts.widest(scene)
    adaptive = float((a.adaptive - b.adaptive)[:, 0, places].abs().max())
    control = float((a.control - b.control).abs().max())
    answer = _choice(adaptive and not control, control and not adaptive, adaptive and control)
    facts = {"adaptive": number(adaptive), "control": number(control)}
    return Slide(contrasts.tfnet_gates(scenes, stage.shown), answer, facts)


def secrets(stage: Stage) -> Slide:
    dataset = stage.scene().dataset
    assert dataset.truth is not None
    true = true_strengths(dataset.truth, len(dataset.fields))
    surveys = [analysed(survey, one_seed(run), dataset) for run in stage.runs]
    hits = [recovery(one.strengths, true).hits for one in surveys]
    whole = hits.count(int(np.count_nonzero(true)))
    figure = truth.pairs(stage.t, stage.settings, dataset, stage.runs, stage.shown)
    return Slide(figure, _choice(whole == 2, whole == 1, True), {"hits": hits})


def family(stage: Stage) -> Slide:
    scene = stage.scene()
    stops = morph(scene.models.of(FiBiNet)[-1], scene.settings.model, scene.x, scene.pair).stops
    real, last = frames(scene.trace(FibinetTrace).plain.pairs)[-1, scene.place], stops[-1]
    same, used = np.allclose(last.output, real, atol=1e-5), len(last.matrices)
    answer = _choice(same and used == 1, same and used == len(real), True)
    stop = -1 if stage.shown else [one.name for one in stops].index("learned")
    figure = one_family(scene, stop, still=True, answered=stage.shown)
    return Slide(figure, answer, {"count": used})


def _on(data: str, *entries: str, **values: Any) -> Settings:
    return defaults(data, "classroom").replace(lineup=entries, **values)


FEW_ROWS = 48
SWAPPED = (1, 2, 3, -1, 0, 1, 1, 0)
MODES = [f"fibinet.{mode}" for mode in SHARING]
WORLD = "secret-pairs"

BEATS = (
    Beat(chequerboard, "train", _on("chequerboard", "lr", "fm")),
    Beat(diagonal, "bilinear", _on(WORLD, "fm", tab="calculator", typed=(1, 2, 3, -1, 1, 0, 0, 1))),
    Beat(matrix, "bilinear", _on(WORLD, tab="calculator", typed=SWAPPED), editable=True),
    Beat(sharing, "bilinear", _on(WORLD, "fibinet.each", sharing="each")),
    Beat(budget, "parameters", _on(WORLD, sharing="interaction", criteo=True)),
    Beat(every_pair, "train", _on("every-pair-differs", *MODES, head="shallow"), heads=("deep",)),
    Beat(one_rule, "train", _on("one-shared-rule", *MODES, head="shallow"), heads=("deep",)),
    Beat(gates, "senet", _on(WORLD, "fibinet")),
    Beat(importance, "probe", _on(WORLD, "fibinet.sigmoid", "fibinet.relu", tab="gates")),
    Beat(slices, "tfnet", _on(WORLD, "tfnet")),
    Beat(two_gates, "tfnet", _on(WORLD, "tfnet", tab="gates")),
    Beat(secrets, "probe", _on(WORLD, "fibinet", "tfnet", data_seed=1)),
    Beat(family, "probe", _on(WORLD, "fibinet", tab="family", stop=5)),
)
