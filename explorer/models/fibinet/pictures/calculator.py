"""The bilinear calculator: edit e_i, W and e_j, and read p_ij."""

import re

import numpy as np

from explorer.draw import theme
from explorer.draw.canvas import SMALL, WIDTH, Band, Figure, Panel
from explorer.draw.lettering import width_of
from explorer.draw.theme import MUTED, RULE
from explorer.models.fibinet.by_hand import Sum
from explorer.scene.actions import MATRICES, action, edit
from explorer.scene.scene import Scene, frames
from explorer.settings import MOST_TYPED, ViewSettings
from explorer.text import Text

HEIGHT, MIDDLE = 250, 138
DIGITS = 8  # enough for the largest result to be whole


def _written(value: float, digits: int = DIGITS) -> str:
    return re.sub(r"e\+?(-?)0*", r"e\1", f"{value:z.{digits}g}").replace("-", "−")


def _fitted(value: float, room: float) -> str:
    """With as many digits as a cell has room for. The working below it has them all."""
    texts = [_written(value, digits) for digits in range(DIGITS, 0, -1)]
    return next((text for text in texts if width_of(text, SMALL, bold=True) <= room), texts[-1])


def learned(scene: Scene) -> Sum:
    """The chosen pair's own numbers, cut down to the size that can be typed."""
    n = MOST_TYPED
    e = frames(scene.trace.embeddings)[-1, scene.pair, :n]
    w = scene.matrix[-1, :n, :n]
    return Sum(*(part.astype(float).round(2).clip(-99, 99) for part in (e[0], e[1], w)))


def calculator(
    t: Text,
    numbers: tuple[float, ...],
    from_model: Sum | None,
    note: str = "",
    editable: bool = True,
) -> Figure:
    now = Sum.of(numbers)
    d, (projected, p) = len(now.left), now.work()
    presets = {"example": Sum.of(ViewSettings().typed)}
    presets |= {name: now._replace(matrix=matrix(d)) for name, matrix in MATRICES.items()}
    presets |= {} if from_model is None else {"learned": from_model}
    bar, x = Panel(WIDTH, 36), 1.0
    for name, preset in presets.items():
        asks = edit("typed", "matrix", name) if name in MATRICES else action(typed=preset.numbers)
        x = bar.button(x, 2, t(f"calculator.{name}"), asks, preset.numbers == numbers)
    if from_model is not None and from_model.numbers == numbers:
        bar.text(x + 4, 17, note, fill=MUTED, room=WIDTH - x - 8)

    cell, scale = min(76, 204 / d), theme.signed(np.array(numbers), projected, p)

    def block(
        panel: Panel, x: float, y: float, values: np.ndarray, name: str, first: int | None
    ) -> None:
        """`first` is its place among the typed numbers; a result has none."""
        grid = np.atleast_2d(values)
        left, top = x + (204 - cell * d) / 2, y - cell * len(grid) / 2
        panel.text(x + 102, top - 18, name, 19, anchor="middle", maths=True)
        panel.record(name, grid)
        for (r, c), value in np.ndenumerate(grid):
            box = left + c * cell, top + r * cell, cell - 3, cell - 3
            edge = {"stroke": RULE if first is None else MUTED, "rx": 0 if first is None else 6}
            panel.rect(*box, scale.fill(np.array([value * 0.55])), **edge)
            text = _fitted(value, cell - 6)
            size, centre = min(24, 1.5 * cell / max(3.4, len(text))), (cell - 3) / 2
            at = box[0] + centre, box[1] + centre
            panel.text(*at, text, max(14, size), anchor="middle", bold=first is None, name=name)
            if first is not None and editable:
                typed = edit("typed", "cell", first + r * d + c, "#")
                panel.entry(box, f"{name} {r + 1},{c + 1}", value, typed)

    left, right = Panel(470, HEIGHT), Panel(510, HEIGHT)
    block(left, 6, MIDDLE, now.left, "e_i", 0)
    left.text(228, MIDDLE, "×", 26, MUTED, anchor="middle")
    block(left, 250, MIDDLE, now.matrix, "W", 2 * d)
    right.text(12, 66, "=", 26, MUTED, anchor="middle")
    block(right, 34, 66, projected, "e_i W", None)
    right.text(12, 202, "⊙", 26, MUTED, anchor="middle")
    block(right, 34, 202, now.right, "e_j", d)
    right.add(
        "path", d="M248 36q12 0 12 12v78l12 12-12 12v70q0 12-12 12", fill="none", stroke=MUTED
    )
    block(right, 290, MIDDLE, p, "p_ij", None)

    working = Panel(WIDTH, 46 + 26 * d)
    for c in range(d):
        products = [f"{_factor(now.left[r])}·{_factor(now.matrix[r, c])}" for r in range(d)]
        line = f"({' + '.join(products)}) · {_factor(now.right[c])} = {_written(p[c])}"
        working.text(18, 22 + 26 * c, f"p_ij[{c + 1}] = {line}", 18, maths=True)
    identity = (now.matrix == np.eye(d)).all()
    total = t("calculator.total_fm" if identity else "calculator.total", total=_written(p.sum()))
    working.text(18, 26 + 26 * d, total, 16, MUTED, room=WIDTH - 30)
    working.record(t("figure.csv.sum"), p.sum(), ["p_ij"])
    summary = t("calculator.summary", p=", ".join(_written(value) for value in p))
    return Figure("calculator", summary, [*[[bar]] * editable, [left, right], Band([working])])


def _factor(value: float) -> str:
    return f"({_written(value)})" if value < 0 else _written(value)
