"""TFNet's two gates."""

import math

from explorer.draw import theme
from explorer.draw.cells import legend, matrix, vector
from explorer.draw.figure import Figure
from explorer.draw.flow import END, START, card, column, either, painted, row, rule, sized
from explorer.draw.part import Part, drawn, space
from explorer.draw.pen import Pen, Rect
from explorer.draw.theme import INK, MUTED, SMALL, each
from explorer.draw.triangle import LINE, marked
from explorer.draw.words import label, note, text, title
from explorer.layers.base import SHUT
from explorer.models.tfnet.model import TensorTrace, TfnetTrace
from explorer.scene.pieces import next_impression, opens_pair, pair_heat, pair_picker
from explorer.scene.scene import Scene, frames

DEPTH = 448  # of the rows of pairs


def gates(scene: Scene) -> Figure:
    t, tensor = scene.t, scene.trace(TfnetTrace).tensor
    control = tensor.control.numpy()
    widest, closed = list(scene.pairs)[int(control[-1].argmax())], (control < SHUT).sum(axis=1)
    summary = t(
        "tfnet.gates_summary", pair=scene.names.pair(widest), closed=closed[-1], q=len(scene.pairs)
    )
    per_pair = either(*(_per_pair(scene, tensor, *sizes) for sizes in ((150, 190), (104, 124))))
    both = row(per_pair, _control(scene, tensor), gap=16, down=START)
    return scene.figure(
        "gates", summary, both.record(t("figure.csv.closed"), closed, replayed=True)
    )


def _per_pair(scene: Scene, tensor: TensorTrace, indent: float, width: float) -> Part:
    """Each pair's name, its adaptive gate and its scores."""
    t, names = scene.t, scene.names.pairs
    adaptive, scores = frames(tensor.adaptive), frames(tensor.scores)
    q, m = scores.shape[1:]
    high, wide = min(36, DEPTH / q), min(48, (width - 4) / m)
    stride, scales = (
        math.ceil(LINE / high),
        (theme.gated(adaptive, least=min(1, 2 / m)), theme.signed(scores)),
    )

    def line(first: Part, *blocks: Part) -> Part:
        parts = sized(first, indent, across=END), *(sized(one, width) for one in blocks)
        return row(*parts, gap=4, down=START, wraps=False)

    def ticks(pen: Pen, at: Rect) -> None:
        for k in range(0, m, math.ceil(20 / wide)):
            pen.text(
                at.x + (k + 0.5) * at.width / m,
                at.centre[1],
                str(k + 1),
                ink=MUTED,
                anchor="middle",
            )

    def labels(pen: Pen, at: Rect) -> None:
        for place in range(scene.place % stride, q, stride):
            ink, y = INK if place == scene.place else MUTED, at.y + (place + 0.5) * high
            pen.text(at.right - 4, y, names[place], ink=ink, anchor="end", room=at.width - 4)

    def clicks(pen: Pen, at: Rect) -> None:
        for pair, place in scene.pairs.items():
            own = at._replace(y=at.y + place * high, height=high)
            with pen.clickable(opens_pair(pair), names[place], focus=False):
                pen.rect(own, "transparent")
        pen.outline(at._replace(y=at.y + scene.place * high - 1, height=high + 1).inset(-0.5))

    blocks = [
        matrix(values, scale, wide * m, high, name, (names, ()))
        for values, scale, name in zip((adaptive, scores), scales, ("g_a", "S"), strict=True)
    ]
    titles = [
        column(
            text(t(f"tfnet.{key}"), 17, bold=True, maths=True), note(t(f"tfnet.{key}_note")), gap=0
        )
        for key in ("adaptive", "scores")
    ]
    return column(
        line(space(), *titles),
        line(text(t("tfnet.which_slice"), SMALL, MUTED), *[drawn(wide * m, 18, ticks)] * 2),
        painted(line(drawn(indent, high * q, labels), *blocks), clicks),
        line(space(), *map(legend, scales)),
        gap=3,
    )


def _control(scene: Scene, tensor: TensorTrace) -> Part:
    t, control, pooled = scene.t, tensor.control.numpy(), frames(tensor.pooled)
    scale, cell = theme.gated(control, least=0), min(48, 384 / pooled.shape[1])
    own = label(each(control[:, scene.place]), 19, bold=True, name="g_c of pair")
    return card(
        column(title(t("tfnet.control"), maths=True), note(t("tfnet.control_note")), gap=0),
        pair_heat(
            scene.names,
            control,
            scale,
            "g_c",
            marked(scene.pair),
            side=260,
            largest=64,
            click=opens_pair,
            corner=legend(scale),
        ),
        row(pair_picker(scene.names, scene.pair), row(text("g_c =", 18, maths=True), own), gap=16),
        rule(),
        row(text("s_h = Sᵀ g_c", 19, maths=True), note(t("tfnet.pooled_note")), gap=16),
        vector(pooled, theme.signed(pooled), cell * pooled.shape[1], 34, "s_h"),
        next_impression(scene),
    )
