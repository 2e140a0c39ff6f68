"""Start here: FiBiNet and TFNet in nine steps, each with one new idea and one thing to tap."""

import numpy as np

from explorer.analysis.comparison import Comparison
from explorer.analysis.tables import pair_table
from explorer.course import start_pictures as pictures
from explorer.course.deck import Beat, Showing, Slide
from explorer.draw.figure import Figure
from explorer.draw.flow import column
from explorer.draw.part import Part
from explorer.draw.scene.scene import Scene, frames
from explorer.draw.theme import number, percent
from explorer.models import MODELS
from explorer.models.counts import count, total
from explorer.models.fibinet.model import FibinetTrace, matrix_owners
from explorer.models.fibinet.settings import SHARING
from explorer.models.fm.model import FmTrace
from explorer.models.tfnet.model import TfnetTrace
from explorer.topics.bilinear.by_hand import Operands
from explorer.topics.parameters.settings import CRITEO
from explorer.training.options import on
from explorer.training.run import Run

HOURS = (0, 1, 2)  # the values to tap
MATRICES = ((1, 0, 0, 1), (0, 1, 1, 0), (1, 2, 3, 4))
PARTS = ("head", "embedding", "senet", "bilinear")
ROWS = (33, 30, 0)  # test rows
RIVALS = ("lr", "fm", "tfnet")


def _slide(
    now: Showing,
    name: str,
    choices: list[str],
    picture: Part,
    said: str = "found",
    /,
    **facts: object,
) -> Slide:
    """The choices to tap, above a picture. `said` names the sentence that states the result."""
    t = now.t
    result = t(f"start.{name}.{said}", **facts)
    body = column(
        pictures.taps(t(f"start.{name}.tap"), choices, _tapped(now, len(choices) or len(PARTS))),
        picture,
        gap=12,
    )
    return Slide(Figure(name, result, body), None, {"result": result})


def _tapped(now: Showing, count: int) -> int:
    return min(now.settings.view.tap, count - 1)


def _on_a_phone(now: Showing) -> tuple[Scene, list[str]]:
    """The impression at the tapped hour, and the hours."""
    scene = now.scene()
    return scene, [scene.names.value(1, hour) for hour in HOURS]


def impression(now: Showing) -> Slide:
    scene, hours = _on_a_phone(now)
    past = scene.dataset.train
    alike = past.y[(past.x[:2] == scene.x[:2, None]).all(axis=0)]
    facts = {"hour": scene.value(1), "chance": percent(scene.probability), "rows": len(alike)}
    return _slide(
        now, "impression", hours, pictures.impression(scene), past=percent(alike.mean()), **facts
    )


def weights(now: Showing) -> Slide:
    scene, guessed = now.scene(), _tapped(now, 2)
    table = pair_table(now.runs[0], scene.dataset, scene.pair)
    rates = (table.observed, table.learned)[guessed]
    means = [*rates.mean(axis=0), *rates.mean(axis=1)]
    ends = {"low": rates.min(), "high": rates.max(), "least": min(means), "most": max(means)}
    facts = {name: percent(value) for name, value in ends.items()}
    picture, choices = pictures.rates(scene, table, rates), now.t.items("start.weights.choices")
    return _slide(now, "weights", choices, picture, ("data", "guessed")[guessed], **facts)


def vectors(now: Showing) -> Slide:
    scene, hours = _on_a_phone(now)
    dot = float(frames(scene.trace(FmTrace).dots)[-1, 0])
    facts = {
        "hour": scene.value(1),
        "dot": number(dot, sign=True),
        "chance": percent(scene.probability),
    }
    return _slide(
        now,
        "vectors",
        hours,
        pictures.dot_product(scene),
        "raises" if dot > 0 else "lowers",
        **facts,
    )


def matrix(now: Showing) -> Slide:
    tap = _tapped(now, len(MATRICES))
    operands = Operands.of(now.settings.view.typed)
    p = operands.work()[1]
    facts = {"p": ", ".join(number(one, 0) for one in p), "total": number(p.sum(), 0)}
    choices, picture = (
        now.t.items("start.matrix.choices"),
        pictures.through_matrix(now.t, operands),
    )
    return _slide(now, "matrix", choices, picture, ("same", "swapped", "mixed")[tap], **facts)


def sharing(now: Showing) -> Slide:
    mode, scene = now.settings.model.sharing, now.scene()
    choices = [now.t(f"options.sharing.{one}") for one in SHARING]
    cost = count(scene.count, 0, scene.settings.model.replace(sharing=mode))["bilinear"].value
    facts = {
        "fields": scene.count,
        "q": len(scene.pairs),
        "d": scene.settings.model.dim,
        "cost": cost,
    }
    matrices = matrix_owners(mode, scene.count)[1]
    return _slide(
        now, "sharing", choices, pictures.owners(scene, mode), mode, matrices=matrices, **facts
    )


def gates(now: Showing) -> Slide:
    scene = now.scene()
    senet, fields = scene.trace(FibinetTrace).senet, range(1, 5)
    assert senet is not None
    levels = frames(senet.gates)[-1]
    down, up = np.split(np.array(sorted(fields, key=levels.__getitem__)), 2)
    facts = {
        way: [scene.names.field(i) for i in sorted(two)]
        for way, two in (("up", up), ("down", down))
    }
    devices, picture = scene.names.values(0)[:2], pictures.gates(scene, levels)
    return _slide(
        now,
        "gates",
        devices,
        picture,
        device=scene.value(0),
        total=number(levels.sum(), 1),
        **facts,
    )


def together(now: Showing) -> Slide:
    scene, part = now.scene(), PARTS[_tapped(now, len(PARTS))]
    shape = scene.count, sum(scene.dataset.sizes), scene.settings.model
    large = CRITEO["fields"], CRITEO["values"], now.settings.replace(**CRITEO).model
    sizes = {name: formula.value for name, formula in count(*shape).items()}
    facts = {
        "size": sizes[part],
        "total": total(*shape),
        "share": percent(sizes[part] / total(*shape)),
    }
    at_scale = percent(count(*large)[part].value / total(*large))
    return _slide(
        now,
        "together",
        [],
        pictures.two_paths(scene, sizes, PARTS, part),
        part,
        large=at_scale,
        **facts,
    )


def slices(now: Showing) -> Slide:
    scene, scenes = now.scene(), [now.scene(row=row) for row in ROWS]
    tensor = scene.trace(TfnetTrace).tensor
    adaptive = frames(tensor.adaptive)[-1, scene.place]
    facts = {"k": int(adaptive.argmax()) + 1, "weight": number(adaptive.max())}
    choices = [" ".join(map(one.value, one.pair)) for one in scenes]
    control = number(float(tensor.control[-1, scene.place]))
    return _slide(now, "slices", choices, pictures.slices(scene), control=control, **facts)


def _title(run: Run) -> str:
    return MODELS[run.key.model.model].title


def verdict(now: Showing) -> Slide:
    """The last run is FiBiNet's, and the others are its rivals."""
    *rivals, ours = now.runs
    runs = [rivals[_tapped(now, len(rivals))], ours]
    race, titles = Comparison.of(now.scene().dataset, runs), [*map(_title, runs)]
    first, second = race.finished
    gap, margin, decided = race.verdicts[first, second]
    facts = {
        "a": titles[first],
        "b": titles[second],
        "gap": number(gap, 4),
        "margin": number(margin, 4),
    }
    picture = pictures.seeds(now.t, runs[::-1], gap, margin)
    return _slide(
        now, "verdict", [*map(_title, rivals)], picture, "real" if decided else "close", **facts
    )


WORLD = "secret-pairs"
SMALLEST = on("chequerboard", "fm", model="fm", fields=2, dim=2)
EACH_HOUR = [{"change": ((0, 0), (1, hour))} for hour in HOURS]  # on a phone

STEPS = (
    Beat(impression, "overview", SMALLEST, taps=EACH_HOUR),
    Beat(weights, "probe", on("chequerboard", "lr", model="lr", tab="table")),
    Beat(vectors, "overview", SMALLEST, taps=EACH_HOUR),
    Beat(
        matrix,
        "bilinear",
        on(WORLD, tab="calculator"),
        taps=[{"typed": (1, 2, 3, -1, *w)} for w in MATRICES],
    ),
    Beat(sharing, "bilinear", on(WORLD, "fibinet"), taps=[{"sharing": mode} for mode in SHARING]),
    Beat(
        gates,
        "senet",
        on("switch", "fibinet"),
        taps=[{"change": ((0, device),)} for device in (0, 1)],
    ),
    Beat(together, "overview", on(WORLD, "fibinet")),
    Beat(
        slices,
        "tfnet",
        on(WORLD, "tfnet", model="tfnet", tab="gates"),
        taps=[{"row": row} for row in ROWS],
    ),
    Beat(
        verdict,
        "train",
        on(WORLD, *RIVALS, "fibinet.all"),
        taps=[{"lineup": (rival, "fibinet.all")} for rival in RIVALS],
    ),
)
