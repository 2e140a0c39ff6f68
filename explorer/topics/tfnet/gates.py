"""TFNet's two gates: built up for one pair, and then as a pattern over all the pairs."""

import numpy as np

from explorer.draw import theme
from explorer.draw.cells import NUMBER_FITS, fill, legend, vector
from explorer.draw.figure import Figure
from explorer.draw.flow import START, card, column, either, row, rule, sized
from explorer.draw.part import Part, drawn
from explorer.draw.pen import Pen, Rect
from explorer.draw.scene.pieces import coded, next_impression, opens_pair, pair_picker
from explorer.draw.scene.scene import Scene, frames
from explorer.draw.theme import MUTED, Scale, each
from explorer.draw.triangle import Grid, as_grid, marked, triangle
from explorer.draw.words import label, note, text
from explorer.layers.base import SHUT
from explorer.models.tfnet.model import TensorTrace, TFNet, TfnetTrace
from explorer.models.tfnet.pictures.arithmetic import open_pair

LINE = 630  # the width of a line of numbers with its words


def gates(scene: Scene) -> Figure:
    t, tensor = scene.t, scene.trace(TfnetTrace).tensor
    control = tensor.control.numpy()
    widest = scene.names.pair(list(scene.pairs)[int(control[scene.frame].argmax())])
    closed = (control < SHUT).sum(axis=1)
    summary = t("tfnet.gates_summary", pair=widest, closed=closed[scene.frame], q=len(scene.pairs))
    both = row(
        _one_pair(scene, tensor),
        sized(_patterns(scene, tensor), 290, down=START),
        gap=16,
        down=START,
    )
    return scene.figure(
        "gates", summary, both.record(t("figure.csv.closed"), closed, replayed=True)
    )


def _one_pair(scene: Scene, tensor: TensorTrace) -> Part:
    """Each slice has a column, and the arithmetic runs down it."""
    t, models, opened = scene.t, scene.models.of(TFNet), open_pair(scene)
    t_2, t_3 = (
        one.numpy() for one in models.each(lambda m: (m.tensor.slices, m.tensor.gate_slices))
    )
    affinity, adaptive, ungated, scores = (
        frames(part)[:, scene.place]
        for part in (tensor.affinity, tensor.adaptive, tensor.ungated, tensor.scores)
    )
    share, others, pooled = frames(opened.share), frames(opened.others), frames(tensor.pooled)
    control, m = tensor.control.numpy()[:, scene.place], scores.shape[1]
    weights, signed = (
        theme.signed(t_2, t_3),
        theme.signed(affinity, ungated, scores, share, others, pooled),
    )
    width = max(min(100 * m, 400), NUMBER_FITS * m)

    def line(said: str, numbers: Part) -> Part:
        words = text(said, maths=True)
        return either(
            row(sized(words, min(230, LINE - width)), sized(numbers, width)),
            lambda: column(words, numbers, gap=1),
        )

    def values(said: str, film: np.ndarray, name: str, scale: Scale = signed) -> Part:
        return line(said, vector(film, scale, width, 26, name))

    def slices(said: str, stack: np.ndarray, name: str) -> Part:
        def paint(pen: Pen, at: Rect) -> None:
            for k in range(m):
                cell = Rect(at.x + k * at.width / m, at.y, at.width / m, at.height)
                side = min(cell.width - 4, cell.height)
                square = Rect(cell.centre[0] - side / 2, cell.centre[1] - side / 2, side, side)
                fill(pen, square, stack[:, k], weights, numbered=False)

        part = drawn(width, min(56, width / m), paint)
        for k in range(m):
            part.record(f"{name}[{k + 1}]", stack[:, k], replayed=True)
        return line(said, part)

    def step(key: str, stage: str, *lines: Part, more: Part | None = None) -> Part:
        name = t(f"tfnet.step.{key}")
        return column(
            rule(),
            row(coded(scene, text(name, 17, bold=True, maths=True), stage, name), more),
            *lines,
            gap=3,
        )

    gate = label(each(control), 19, theme.PURPLE, bold=True, name="g_c of pair").record(
        "g_c", control, [scene.names.pair(scene.pair)], replayed=True
    )
    chosen = label(" × ".join(map(scene.value, scene.pair)), 16, MUTED, most=150)
    return card(
        row(pair_picker(scene.names, scene.pair), chosen, next_impression(scene), spread=True),
        step(
            "adaptive",
            "adaptive",
            slices(t("tfnet.line.gate_slices"), t_3, "T₃"),
            values("e_iᵀ T₃[k] e_j", affinity, "e_iᵀ T₃ e_j"),
            values(
                t("tfnet.line.softmax"), adaptive, "g_a", theme.gated(adaptive, least=min(1, 2 / m))
            ),
        ),
        step(
            "scores",
            "scores",
            slices(t("tfnet.line.slices"), t_2, "T₂"),
            values("e_iᵀ T₂[k] e_j", ungated, "e_iᵀ T₂ e_j"),
            values(t("tfnet.line.scores"), scores, "s_ij"),
        ),
        step(
            "control",
            "pool",
            values(t("tfnet.line.share"), share, "g_c · s_ij"),
            values(t("tfnet.line.others"), others, t("tfnet.line.others")),
            values(t("tfnet.line.pooled"), pooled, "s_h"),
            more=row(text("g_c =", 18, maths=True), gate, gap=4),
        ),
        gap=6,
    )


def _patterns(scene: Scene, tensor: TensorTrace) -> Part:
    t, names = scene.t, scene.names
    adaptive, control = frames(tensor.adaptive), tensor.control.numpy()
    m = adaptive.shape[2]
    weights, widths = theme.gated(adaptive, least=min(1, 2 / m)), theme.gated(control, least=0)
    striped = as_grid(adaptive)  # each pair's cell is cut into m stripes

    def pattern(key: str, grid: np.ndarray, scale: Scale) -> Part:
        def cells(pen: Pen, at: Grid) -> None:
            fill(pen, at.whole, grid, scale, numbered=False)
            if at.pitch >= 12:
                pen.add("path", d=at.squares(-0.5), fill="none", stroke=theme.WHITE, stroke_width=2)

        shape = triangle(
            names.fields,
            cells,
            marked(scene.pair),
            side=186,
            click=opens_pair,
            corner=legend(scale, 70),
        )
        return column(
            text(t(f"tfnet.{key}"), 17, bold=True, maths=True),
            note(t(f"tfnet.{key}_note")),
            shape,
            gap=1,
        )

    return column(
        pattern("adaptive", striped.reshape(*striped.shape[:2], -1), weights).record(
            t("tfnet.adaptive"), adaptive, names.pairs, replayed=True
        ),
        pattern("control", as_grid(control), widths).record(
            t("tfnet.control"), control, names.pairs, replayed=True
        ),
        gap=14,
    )
