"""SENET: the gates of many impressions, and one impression's way through the layer."""

from itertools import groupby

import numpy as np

from explorer.analysis.importance import senet_gates
from explorer.draw import theme
from explorer.draw.cells import fill, gauge, legend, vector
from explorer.draw.controls import button, select
from explorer.draw.figure import Figure
from explorer.draw.flow import CENTRE, START, card, column, either, repainted, row, rule
from explorer.draw.lettering import width_of
from explorer.draw.part import Paint, Part, drawn, space
from explorer.draw.pen import Pen, Rect
from explorer.draw.scene.actions import NEXT_ROW, action
from explorer.draw.scene.pieces import FieldRows, coded
from explorer.draw.scene.scene import Scene, frames
from explorer.draw.theme import MUTED, RULE, SMALL, Scale, each, number
from explorer.draw.triangle import LINE, spaced
from explorer.draw.words import label, note, text, title
from explorer.layers.base import Model
from explorer.layers.versions import Versions, as_ids
from explorer.models.fibinet.card import CARD as FIBINET
from explorer.models.fibinet.card import field_gates
from explorer.models.fibinet.model import FiBiNet, FibinetTrace

IMPRESSIONS = 48
MOST_WIRES = 60
STEADY = 0.15  # a gate's standard deviation over impressions
LABEL = 76  # the longest beside the heatmap
DEPTH = 284  # of the layer's rows
OPENED = "impression"  # names the part that a click on a row opens


def gates_of(models: Versions[Model], x: np.ndarray) -> np.ndarray:
    """FiBiNet's, [version, impression, field], for ids [field, impression]."""
    gates = senet_gates(FIBINET.id, models, x)
    assert gates is not None
    return gates


def why_steady(scene: Scene) -> str | None:
    """If the trained gates hardly move, and the cause is known."""
    if not scene.trained or scene.paused:
        return None
    model, settings = scene.models.of(FiBiNet)[-1], scene.settings.model
    assert model.senet is not None
    layer = model.senet.trace(model.embedding(as_ids(scene.dataset.test.x[:, : 4 * IMPRESSIONS])))
    if not layer.hidden.any():
        k = layer.hidden.shape[1]
        advice = scene.t("senet.dead.lower" if settings.ratio > 1 else "senet.dead.seed")
        return scene.t("senet.dead.why", r=settings.ratio, k=k, advice=advice)
    truth = scene.dataset.truth
    if truth and not truth.beyond_pairs and layer.gates.std(dim=0).max() < STEADY:
        return scene.t("senet.little_to_do")
    return None


def senet(scene: Scene, departures: bool = False) -> Figure:
    """The heatmap holds the test rows around the chosen impression.

    With `departures`, it shows how far each gate is from its field's mean over those rows.
    """
    test, start = scene.dataset.test, scene.row // IMPRESSIONS * IMPRESSIONS
    rows = np.arange(start, min(start + IMPRESSIONS, len(test.y)))
    x = test.x[:, rows]
    x[:, scene.row - start] = scene.x
    ids = as_ids(x)
    film = scene.film(lambda model: field_gates(model, ids))
    assert film is not None
    gates = film.numpy()
    scale = theme.gated(gates)
    varied = int(np.ptp(now := gates[scene.frame], axis=0).argmax())
    low, high = (number(extreme(now[:, varied])) for extreme in (np.min, np.max))
    said = "senet.constant" if low == high else "senet.summary"
    summary = scene.t(said, field=scene.names.field(varied), low=low, high=high)
    shown = gates - gates.mean(axis=1, keepdims=True) if departures else gates
    heatmap = _heatmap(scene, rows, x, shown, theme.signed(shown) if departures else scale)
    if departures:
        names = [scene.t("figure.impression", n=n + 1) for n in rows]
        heatmap.record("a", gates, names, scene.names.fields, replayed=True)
    layer = repainted(_layer(scene, scale), _as_opened)
    return scene.figure("senet", summary, row(heatmap, layer, gap=16, down=START))


def _as_opened(pen: Pen, at: Rect, inner: Paint) -> None:
    with pen.named(OPENED):
        inner(pen, at)


def _heatmap(
    scene: Scene, rows: np.ndarray, x: np.ndarray, gates: np.ndarray, scale: Scale
) -> Part:
    t, sort, fields = scene.t, scene.settings.view.sort, scene.names.fields
    if sort < 0:
        keys, groups = scene.dataset.test.y[rows].astype(int), t.items("senet.outcomes")
        keys[rows == scene.row] = 2 if scene.clicked is None else scene.clicked
    else:
        keys, groups = x[sort], scene.names.values(sort)
    order = np.argsort(keys, kind="stable")
    keys, rows, gates = keys[order], rows[order], gates[:, order]
    what, words = ("a", "senet") if scale.low == 0 else (t("senet.departure"), "senet.departures")
    names = [t("figure.impression", n=n + 1) for n in rows]

    def paint(pen: Pen, at: Rect) -> None:
        grid = Rect(at.x + LABEL + 8, at.y + 72, at.width - LABEL - 32, at.height - 72)
        wide, high = grid.width / scene.count, grid.height / len(rows)
        with pen.named("a"):
            fill(pen, grid, gates, scale)
        for i in spaced(scene.count, wide * 0.78):
            pen.text(grid.x + (i + 0.5) * wide, grid.y - 8, fields[i], turn=-60, room=70)
        y, free = grid.y, 0.0
        for key, members in groupby(keys.tolist()):
            tall = high * len(list(members))
            pen.line((grid.x - 6, y), (grid.right, y), stroke=theme.WHITE)
            if y + tall / 2 >= free:
                pen.text(grid.x - 8, y + tall / 2, groups[key], ink=MUTED, anchor="end", room=LABEL)
                free = y + tall / 2 + LINE
            y += tall
        lines = {
            n: grid._replace(y=grid.y + k * high, height=high) for k, n in enumerate(rows.tolist())
        }
        with pen.group(data_opens=OPENED):
            for (n, line), name in zip(lines.items(), names, strict=True):
                pen.target(line, action(row=n), name)
        pen.outline(lines[scene.row].inset(-1))
        pen.text(grid.right + 5, lines[scene.row].centre[1], "▶")

    options = [(said, action(sort=k - 1)) for k, said in enumerate([t("senet.label"), *fields])]
    sorter = select(
        t("senet.sort"), options, sort + 1, 170, prefix=width_of(t("senet.sort"), SMALL)
    )
    return column(
        row(title(t(f"{words}.heatmap")), sorter),
        drawn(380, 456, paint, 330)
        .record(what, gates, names, fields, replayed=True)
        .record(options[sort + 1][0], [groups[key] for key in keys], names),
        row(legend(scale), note(t(f"{words}.rows", count=len(rows)))),
    )


def network(rows: FieldRows, hidden: np.ndarray) -> Part:
    """Every field's z goes through the k hidden units, and out to every gate."""
    count, scale = hidden.shape[1], theme.signed(hidden)

    def paint(pen: Pen, at: Rect) -> None:
        (x, middle), step = at.centre, min(44, (DEPTH - 10) / count)
        ys = (middle + rows.pitch * (np.arange(n := len(rows.fields)) - (n - 1) / 2)).tolist()
        units = (middle + step * (np.arange(count) - (count - 1) / 2)).tolist()
        if len(ys) * count <= MOST_WIRES:
            for y in ys:
                for unit in units:
                    pen.line((at.x, y), (x, unit), (at.right, y), stroke=RULE)
        else:
            top = (at.x, ys[0]), (x, units[0]), (at.right, ys[0])
            pen.polygon(*top, (at.right, ys[-1]), (x, units[-1]), (at.x, ys[-1]), fill=theme.FAINT)
        for k, y in enumerate(units):
            colours = scale.fill(hidden[:, k])
            pen.add("circle", cx=x, cy=y, r=min(12, step / 2 - 0.5), fill=colours, stroke=MUTED)

    return drawn(90, rows.pitch * len(rows.fields), paint, 50)


def equations(scene: Scene) -> tuple[str, str, str]:
    """Squeeze, excite and reweight."""
    model = scene.settings.model
    activation = {"sigmoid": "sigmoid", "relu": "ReLU"}[model.gate]
    first, second = (" + b₁", " + b₂") if model.senet_bias else ("", "")
    excite = f"a = {activation}(W₂ ReLU(W₁ z{first}){second})"
    return scene.t("senet.mean"), excite, "v_i = a_i · e_i"


def _layer(scene: Scene, scale: Scale) -> Part:
    t, model, whole = scene.t, scene.settings.model, scene.trace(FibinetTrace)
    assert whole.senet is not None
    e, (z, hidden, a, v) = frames(whole.embeddings), map(frames, whole.senet)
    rows = FieldRows(scene, scene.window(max(0, scene.settings.view.sort)), DEPTH)
    signed, width = theme.signed(scene.embedding_reach, v), min(72, 30 * model.dim)

    def step(key: str, symbol: str, body: Part) -> Part:
        name = text(key and t(f"senet.{key}"), SMALL, bold=True)
        code = coded(scene, space(height=18), key, t(f"senet.{key}")) if key else space(height=18)
        return column(
            name,
            text(symbol, 16, MUTED, maths=True),
            body,
            code if scene.stages else None,
            gap=2,
            across=CENTRE,
        )

    def gate(i: int) -> Part:
        return row(
            gauge(a[:, i], scale, 44), label(each(a[:, i]), name=f"gate {i}"), gap=4, wraps=False
        )

    before = [
        step("", "", rows.each(rows.picker)),
        step("embed", "e_i", rows.each(lambda i: vector(e[:, i], signed, width, rows.high))),
        step("squeeze", "z_i", rows.each(lambda i: vector(z[:, i, None], signed, 42, rows.high))),
    ]
    after = [
        step("excite", f"k = {hidden.shape[1]}", network(rows, hidden)),
        step("gate", "a_i", rows.each(gate)),
        step("scaled", "v_i", rows.each(lambda i: vector(v[:, i], signed, width, rows.high))),
    ]
    names = step("", "", rows.each(lambda i: label(scene.names.field(i), most=LABEL)))
    lines = [row(*parts, gap=4, wraps=False) for parts in (before + after, before, [names, *after])]
    layer = either(lines[0], lambda: column(*lines[1:]))
    for name, values in (("e", e), ("z", z), ("a", a), ("v", v)):
        layer.record(name, values, scene.names.fields, replayed=True)
    layer.record(t("senet.excite"), hidden, replayed=True)
    layer.record(t("figure.csv.gate_total"), a.sum(axis=1), replayed=True)

    squeeze, excite, reweight = equations(scene)
    units = f"k = max(1, F // r) = max(1, {scene.count} // {model.ratio}) = {hidden.shape[1]}"
    worked = squeeze, units, excite, reweight
    total = label(each(a.sum(axis=1)), 30, bold=True)
    some = note(rows.caption) if len(rows.fields) < scene.count else None
    return card(
        row(title(scene.impression), some, button(t("overview.next"), NEXT_ROW), spread=True),
        layer,
        rule(),
        row(
            column(*(text(line, 18, maths=True, least=300) for line in worked), gap=3),
            column(
                note(t("senet.total")), total, note(t("senet.no_softmax")), gap=2, across=CENTRE
            ),
            spread=True,
        ),
    )
