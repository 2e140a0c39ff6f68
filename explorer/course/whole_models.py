"""The beats on whole models: FiBiNet's and TFNet's architecture, a recap, and the tours."""

from explorer.analysis.comparison import Comparison
from explorer.analysis.standing import verdict
from explorer.course.blocks import Block, blocks
from explorer.course.deck import Beat, Showing, Slide
from explorer.draw.figure import Figure
from explorer.draw.flow import card, column, either, table
from explorer.draw.part import Part
from explorer.draw.pen import Pen, Rect
from explorer.draw.scene.pictures import pictures
from explorer.draw.scene.scene import Scene, frames
from explorer.draw.theme import MUTED, number, percent
from explorer.draw.words import text
from explorer.models import MODELS
from explorer.models.counts import count, total
from explorer.models.fibinet.model import FibinetTrace
from explorer.models.tfnet.model import TfnetTrace
from explorer.training.options import on

WORLD = "secret-pairs"
HIDDEN = "?"


def _block(scene: Scene, name: str, marked: bool = False, **facts: object) -> Block:
    said, gives = scene.t.items(f"lecture.block.{name}")
    return Block(said, gives.format(**scene.symbols, **facts), marked)


def _chance(scene: Scene, name: str) -> Block:
    return _block(scene, name, chance=percent(scene.probability))


def fibinet_whole(now: Showing) -> Slide:
    scene = now.scene()
    trace, shape = scene.trace(FibinetTrace), (scene.count, sum(scene.dataset.sizes))
    plain, gated = (
        0 if p is None else frames(p)[-1].size for p in (trace.plain.pairs, trace.gated)
    )
    pairs = _block(scene, "bilinear")
    paths = [[_block(scene, "senet"), pairs], [pairs._replace(marked=True)]]
    if not now.shown:
        paths = [[Block(HIDDEN, scene.t("lecture.fibinet_whole.hidden"), marked=True)]]
    size = (180, 170) if now.shown else (520, 356)
    picture = blocks(_block(scene, "embeddings"), paths, _chance(scene, "network"), size)
    model = scene.settings.model
    share = percent(count(*shape, model)["head"].value / total(*shape, model))
    figure = Figure("fibinet-whole", scene.t("lecture.fibinet_whole.summary"), picture)
    answer = [(False, True), (True, False), (True, True)].index((plain > 0, gated > 0))
    return Slide(figure, answer, {"inputs": plain + gated, "share": share})


def tfnet_whole(now: Showing) -> Slide:
    scene = now.scene()
    tensor = scene.trace(TfnetTrace).tensor
    (pairs, slices), size = frames(tensor.scores)[-1].shape, frames(tensor.pooled)[-1].size
    paths = [
        [
            _block(scene, "slices"),
            _block(scene, "pool", marked=True, size=size if now.shown else HIDDEN),
            _block(scene, "small_network"),
        ],
        [_block(scene, "second_network")],
        [_block(scene, "linear")],
    ]
    picture = blocks(_block(scene, "impression"), paths, _chance(scene, "sum"), (172, 120))
    figure = Figure("tfnet-whole", scene.t("lecture.tfnet_whole.summary"), picture)
    answer = [pairs, slices, pairs * slices].index(size)
    return Slide(figure, answer, {"size": size, "pairs": pairs})


def recap(now: Showing) -> Slide:
    t, race = now.t, Comparison.of(now.scene().dataset, now.runs)
    heads = t.items("lecture.recap.columns")
    lines = [
        [
            MODELS[model.model].title,
            *t.items(f"lecture.recap.{model.model}"),
            f"{race.parameters(n):,}",
            number(now.runs[n].test_auc.mean(), 4),
        ]
        for n, model in enumerate(race.models)
    ]

    def ruled(pen: Pen, n: int, at: Rect) -> None:
        pen.line((at.x, at.y), (at.right, at.y))

    def cards() -> Part:
        def one(name: str, *cells: str) -> Part:
            pairs = zip(heads[1:], cells, strict=True)
            facts = [
                [text(head, 14, MUTED, least=84, most=84), text(said, least=60)]
                for head, said in pairs
            ]
            return card(text(name, 18, bold=True), table(facts, "ll", pitch=22), gap=2)

        return column(*(one(*line) for line in lines))

    cells = [
        [text(said, 22, bold=not n, most=290) for n, said in enumerate(of_model)]
        for of_model in lines
    ]
    head = [text(said, 18, MUTED) for said in heads]
    wide = table(cells, "lllrr", head, pitch=92, gap=24, behind=ruled, fills=True)
    first, second, *_ = race.finished
    facts = {"data": t(f"options.data.{WORLD}"), "verdict": verdict(t, race, (first, second))}
    return Slide(Figure("recap", t("lecture.recap.title"), either(wide, cards)), None, facts)


def _tour(now: Showing) -> Slide:
    scene, run = now.scene(), now.runs[0]
    size = total(scene.count, sum(scene.dataset.sizes), scene.settings.model)
    facts = {"data": now.t(f"options.data.{WORLD}"), "auc": number(run.test_auc.mean(), 3)}
    score = now.t("lecture.score", size=size, **facts)
    return Slide(pictures(run.key.model.model).diagram(scene), None, {"score": score})


def tour(model: str, minutes: int = 3) -> Beat:
    """The model's Overview, with no question."""
    settings = on(WORLD, model, model=model, arithmetic=True)
    return Beat(_tour, "overview", settings, minutes=minutes, called=model)


WHOLE_MODELS = (
    Beat(fibinet_whole, "overview", on(WORLD, "fibinet")),
    Beat(tfnet_whole, "overview", on(WORLD, "tfnet", model="tfnet")),
    Beat(recap, "train", on(WORLD, "lr", "fm", "fibinet.all", "tfnet"), minutes=2),
)
TOURS = (
    tour("fwfm"),
    tour("afm"),
    tour("deepfm"),
    tour("xdeepfm", 4),
    tour("dcn"),
    tour("dcn-v2", 4),
    tour("autoint", 4),
    tour("fibinet++"),
)
