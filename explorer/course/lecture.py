"""The lecture's beats. Each asks the room to choose, then shows a figure and what it found."""

import numpy as np

from explorer.analysis.cache import analysed
from explorer.analysis.comparison import Comparison, requests_of
from explorer.analysis.evidence import survey
from explorer.analysis.importance import field_importance
from explorer.analysis.pairs import recovery, true_strengths
from explorer.analysis.scoring import first_seed_of
from explorer.analysis.standing import verdict as verdict_on
from explorer.course import contrasts
from explorer.course.deck import Beat, Showing, Slide, first_true
from explorer.course.evidence_beats import EVIDENCE_BEATS
from explorer.course.family_beats import FAMILY_BEATS
from explorer.course.layer_beats import LAYER_BEATS
from explorer.course.learning_beats import LEARNING_BEATS
from explorer.course.market_beats import MARKET_BEATS
from explorer.course.whole_models import TOURS, WHOLE_MODELS
from explorer.data import load
from explorer.draw.cells import unnumbered
from explorer.draw.scene.of_run import scene_of
from explorer.draw.scene.scene import Scene, frames
from explorer.draw.theme import number
from explorer.layers.versions import as_ids
from explorer.models.counts import count, total
from explorer.models.fibinet.model import FiBiNet, FibinetTrace, matrix_owners
from explorer.models.fibinet.settings import SHARING
from explorer.models.tfnet.model import TFNet, TfnetTrace
from explorer.topics.bilinear import bilinear
from explorer.topics.bilinear.by_hand import Operands
from explorer.topics.bilinear.calculator import calculator
from explorer.topics.family.morph import morph
from explorer.topics.parameters import parameters
from explorer.topics.parameters.settings import CRITEO
from explorer.topics.probe import truth
from explorer.topics.senet.senet import gates_of
from explorer.topics.train import charts
from explorer.training.baked import baked_scores
from explorer.training.options import on


def chequerboard(now: Showing) -> Slide:
    lr, fm = (run.test_auc.mean() for run in now.runs)
    figure = contrasts.click_tables(now.scene(), now.runs, now.shown)
    answer = first_true(min(lr, fm) > 0.55, lr > 0.55, fm > 0.55)
    return Slide(figure, answer, {"lr": number(lr), "fm": number(fm)})


def diagonal(now: Showing) -> Slide:
    outer, terms = contrasts.products_of(scene := now.scene())
    used = np.count_nonzero(terms)
    answer = first_true(used == 1, used == len(outer), used == outer.size)
    facts = {"used": used, "count": outer.size}
    return Slide(contrasts.outer_product(scene, now.shown), answer, facts)


def matrix(now: Showing) -> Slide:
    typed, asked = Operands.of(now.settings.view.typed), Operands.of(SWAPPED)
    operands = typed if now.shown else asked._replace(matrix=np.eye(2))
    before, after = asked._replace(matrix=np.eye(2)).work()[1], asked.work()[1]
    answer = first_true((after == before).all(), (after == before[::-1]).all(), True)
    figure = calculator(now.t, operands.numbers, None, editable=now.shown)
    if typed.numbers == asked.numbers:
        result = now.t("lecture.matrix.swap", p=", ".join(number(value, 0) for value in after))
    else:
        result = now.t("lecture.matrix.edited", result=figure.summary)
    return Slide(figure, answer, {"result": result})


def sharing(now: Showing) -> Slide:
    scene = now.scene()
    counts = {mode: matrix_owners(mode, scene.count)[1] for mode in SHARING}
    figure = bilinear.sharing(scene, opened=False, withheld=() if now.shown else SHARING[1:])
    answer = first_true(*(counts["each"] == n for n in (1, scene.count, len(scene.pairs))))
    return Slide(figure, answer, counts)


def budget(now: Showing) -> Slide:
    shape = CRITEO["fields"], CRITEO["values"], now.settings.replace(**CRITEO).model
    parts, whole = count(*shape), total(*shape)
    share = parts["bilinear"].value / whole
    if now.shown:
        figure = parameters.shares(now.t, *shape)
    else:
        scene = scene_of(now.t, now.settings.replace(hidden=(1,)), load(now.settings.data), None)
        figure = bilinear.sharing(scene, opened=False)
    facts = {name: f"{parts[name].value:,}" for name in ("bilinear", "head")} | {
        "share": f"{share:.2%}"
    }
    return Slide(figure, first_true(share < 0.01, share < 0.5, True), facts)


def _vote(now: Showing) -> Slide:
    """The vote is on the shallow head. Under the standings is what the deep one makes of it."""
    scene = now.scene()
    race, deep = (
        Comparison.of(scene.dataset, baked_scores(requests_of(now.settings.replace(head=head))))
        for head in ("shallow", "deep")
    )
    first, *rest = race.finished
    if now.shown:
        aside = now.t("lecture.deep", verdict=verdict_on(now.t, deep, (first, rest[-1])))
        figure = charts.curves(now.t, race, aside)
        figure.headline = ""  # it is on the first two; the beat's is on the first and last
    else:
        figure = bilinear.sharing(scene, opened=False, marked=False)
    clear = all(race.verdicts[first, other].decided for other in rest)
    verdict = verdict_on(now.t, race, (first, rest[-1]))
    return Slide(figure, first if clear else None, {"verdict": verdict})


def every_pair(now: Showing) -> Slide:
    return _vote(now)


def one_rule(now: Showing) -> Slide:
    return _vote(now)


def _two_impressions(now: Showing, gates: np.ndarray) -> tuple[Scene, Scene]:
    """The usual impression, and of the first few the one whose gates [row, ...] differ most."""
    first = now.scene()
    distance = np.abs(gates - gates[first.row]).reshape(len(gates), -1).sum(axis=1)
    return first, now.scene(row=int(distance.argmax()))


def _senet_scenes(now: Showing) -> tuple[Scene, Scene]:
    scene = now.scene()
    return _two_impressions(now, gates_of(scene.models, scene.dataset.test.x[:, :FEW_ROWS])[-1])


def gates(now: Showing) -> Slide:
    scenes = now.scene(), now.scene(change=((0, 1),))  # only the device differs
    a, b = (gates_of(scene.models, scene.x[:, None])[-1, 0] for scene in scenes)
    i = int(np.abs(a - b).argmax())
    answer = first_true(abs(a[i] - b[i]) < 0.05, abs(b.sum() - 1) < 0.05, True)
    facts = {"a": number(a[i]), "b": number(b[i]), "sums": [number(a.sum()), number(b.sum())]}
    figure = contrasts.senet_gates(scenes, now.shown)
    return Slide(figure, answer, facts | {"field": scenes[0].names.field(i)})


def importance(now: Showing) -> Slide:
    dataset = now.scene().dataset
    found = [analysed(field_importance, run, dataset) for run in now.runs]
    sigmoid, relu = (float(np.nanmean(one.gates.versus_lost)) for one in found if one.gates)
    if now.shown:
        figure = contrasts.gates_against_worth(now.t, now.runs, found)
    else:
        figure = contrasts.senet_gates(_senet_scenes(now), shown=True)
    answer = first_true(min(sigmoid, relu) > 0.9, max(sigmoid, relu) > 0.3, True)
    return Slide(figure, answer, {"sigmoid": number(sigmoid), "relu": number(relu)})


def slices(now: Showing) -> Slide:
    scene = now.scene()
    scores = frames(scene.trace(TfnetTrace).tensor.scores)[-1, scene.place]
    m, d = scene.settings.model.slices, scene.settings.model.dim
    answer = first_true(*(scores.size == n for n in (1, m, m * d)))
    figure = contrasts.slice_scores(scene, now.shown)
    return Slide(figure, answer, {"count": scores.size, "pair": scene.names.pair(scene.pair)})


def two_gates(now: Showing) -> Slide:
    scene = now.scene()
    many = scene.models.of(TFNet)[-1].trace(as_ids(scene.dataset.test.x[:, :FEW_ROWS])).tensor
    weighted = (many.adaptive * many.control[:, None]).numpy()  # open pairs count most
    scenes = _two_impressions(now, weighted)
    a, b = (one.trace(TfnetTrace).tensor for one in scenes)
    places = contrasts.open_and_shut(scene)
    adaptive = float((a.adaptive - b.adaptive)[:, 0, places].abs().max())
    control = float((a.control - b.control).abs().max())
    answer = first_true(adaptive and not control, control and not adaptive, adaptive and control)
    facts = {"adaptive": number(adaptive), "control": number(control)}
    return Slide(contrasts.tfnet_gates(scenes, now.shown), answer, facts)


def secrets(now: Showing) -> Slide:
    dataset = now.scene().dataset
    assert dataset.truth is not None
    true = true_strengths(dataset.truth, len(dataset.fields))
    surveys = [analysed(survey, first_seed_of(run), dataset) for run in now.runs]
    hits = [recovery(one.strengths, true).hits for one in surveys]
    whole = hits.count(int(np.count_nonzero(true)))
    figure = truth.pairs(now.t, now.settings, dataset, now.runs, now.shown)
    figure.body = unnumbered(figure.body)
    return Slide(figure, first_true(whole == 2, whole == 1, True), {"hits": hits})


def family(now: Showing) -> Slide:
    scene = now.scene()
    stops = morph(scene.models.of(FiBiNet)[-1], scene.settings.model, scene.x, scene.pair).stops
    real, last = frames(scene.trace(FibinetTrace).plain.pairs)[-1, scene.place], stops[-1]
    same, used = np.allclose(last.output, real, atol=1e-5), len(last.matrices)
    answer = first_true(same and used == 1, same and used == len(real), True)
    figure = contrasts.slices_copy(scene, last, real, now.shown)
    return Slide(figure, answer, {"count": used})


FEW_ROWS = 48
SWAPPED = (1, 2, 3, -1, 0, 1, 1, 0)
MODES = [f"fibinet.{mode}" for mode in SHARING]
WORLD = "secret-pairs"

BEATS = (
    Beat(chequerboard, "train", on("chequerboard", "lr", "fm")),
    Beat(diagonal, "bilinear", on(WORLD, "fm", tab="calculator", typed=(1, 2, 3, -1, 1, 0, 0, 1))),
    Beat(matrix, "bilinear", on(WORLD, tab="calculator", typed=SWAPPED), editable=True, minutes=4),
    Beat(sharing, "bilinear", on(WORLD, "fibinet.each", sharing="each")),
    Beat(budget, "parameters", on(WORLD, sharing="interaction", criteo=True)),
    Beat(every_pair, "train", on("every-pair-differs", *MODES, head="shallow"), heads=("deep",)),
    Beat(one_rule, "train", on("one-shared-rule", *MODES, head="shallow"), heads=("deep",)),
    Beat(gates, "senet", on("switch", "fibinet", change=((0, 0),))),
    Beat(importance, "probe", on(WORLD, "fibinet.sigmoid", "fibinet.relu", tab="gates"), minutes=4),
    Beat(slices, "tfnet", on(WORLD, "tfnet")),
    Beat(two_gates, "tfnet", on(WORLD, "tfnet", tab="gates"), minutes=2),
    Beat(secrets, "probe", on(WORLD, "fibinet", "tfnet", data_seed=1)),
    Beat(family, "family", on(WORLD, "fibinet", tab="morph", stop=5)),
    *WHOLE_MODELS,
    *FAMILY_BEATS,
    *TOURS,
    *LEARNING_BEATS,
    *LAYER_BEATS,
    *EVIDENCE_BEATS,
    *MARKET_BEATS,
)
NUMBERED = dict(enumerate(BEATS, 1))  # links and deck files hold these numbers, so none may change
