"""The bilinear calculator: edit e_i, W and e_j, and read p_ij."""

import re

import numpy as np

from explorer.draw import theme
from explorer.draw.controls import button, entry, select
from explorer.draw.figure import Figure
from explorer.draw.flow import CENTRE, card, centred, column, row
from explorer.draw.lettering import width_of
from explorer.draw.part import Part, scaled
from explorer.draw.pen import Pen, Rect
from explorer.draw.scene.actions import action, edit
from explorer.draw.scene.scene import Scene
from explorer.draw.theme import MUTED, RULE, SMALL, Scale
from explorer.draw.words import note, text
from explorer.models.fibinet.pictures.arithmetic import matrix_of, steps, through_w
from explorer.settings import ViewSettings
from explorer.text import Text
from explorer.topics.bilinear.by_hand import READY_MADE, Operands
from explorer.topics.bilinear.settings import MOST_TYPED

DIGITS = 8  # enough for the largest result to be whole


def _written(value: float, digits: int = DIGITS) -> str:
    return re.sub(r"e\+?(-?)0*", r"e\1", f"{value:z.{digits}g}").replace("-", "−")


def _fitted(value: float, room: float) -> str:
    """With as many digits as a cell has room for. The working below it has them all."""
    texts = [_written(value, digits) for digits in range(DIGITS, 0, -1)]
    return next((said for said in texts if width_of(said, SMALL, bold=True) <= room), texts[-1])


def _factor(value: float) -> str:
    return f"({_written(value)})" if value < 0 else _written(value)


def exact(
    values: np.ndarray,  # a vector or a matrix. NaN is a question mark.
    scale: Scale | None,  # None leaves the cells white
    name: str,
    result: bool = False,
    first: int | None = None,  # its place among the typed numbers, if it can be edited
    cell: float = 76,
) -> Part:
    """Large cells with unrounded numbers, under their name."""
    grid = np.atleast_2d(values)
    rows, d = grid.shape

    def paint(pen: Pen, at: Rect) -> None:
        side = at.width / d
        for (r, c), value in np.ndenumerate(grid):
            box = Rect(at.x + c * side, at.y + r * side, side, side).inset(1.5)
            edge = {"stroke": RULE if result else MUTED, "rx": 0 if result else 6}
            pen.rect(
                box, scale.fill(np.nan_to_num([value * 0.55])) if scale else theme.WHITE, **edge
            )
            said = _fitted(value, side - 6) if np.isfinite(value) else "?"
            fitting = max(SMALL, min(26, 1.6 * side / max(3.4, len(said))))
            pen.text(*box.centre, said, fitting, anchor="middle", bold=result, name=name)
            if first is not None:
                typed = edit("typed", "cell", first + r * d + c, "#")
                entry(pen, box, f"{name} {r + 1},{c + 1}", value, typed)

    width = min(cell * d, 204)
    cells = scaled(width, width * rows / d, paint, 0.85 * width).record(name, grid)
    return column(text(name, 20, maths=True), cells, gap=2, across=CENTRE)


def learned(scene: Scene) -> Operands:
    """The chosen pair's own numbers, cut down to the size that can be typed."""
    n = MOST_TYPED
    e = through_w(scene)[0][-1, scene.pair, :n]
    w = matrix_of(scene)[-1, :n, :n]
    return Operands(*(part.astype(float).round(2).clip(-99, 99) for part in (e[0], e[1], w)))


def calculator(
    t: Text,
    numbers: tuple[float, ...],
    from_model: Operands | None,
    remark: str = "",  # shown while the numbers are the model's
    editable: bool = True,
) -> Figure:
    now = Operands.of(numbers)
    d, (projected, p) = len(now.left), now.work()
    presets = {"example": Operands.of(ViewSettings().typed)}
    presets |= {name: now._replace(matrix=matrix(d)) for name, matrix in READY_MADE.items()}
    presets |= {} if from_model is None else {"learned": from_model}
    buttons = [
        button(
            t(f"calculator.{name}"),
            edit("typed", "matrix", name) if name in READY_MADE else action(typed=preset.numbers),
            preset.numbers == numbers,
        )
        for name, preset in presets.items()
    ]
    sizes = [(f"d = {n}", edit("typed", "size", n)) for n in range(1, MOST_TYPED + 1)]
    source = note(remark) if from_model is not None and from_model.numbers == numbers else None

    scale = theme.signed(np.array(numbers), projected, p)
    left, right, matrix = (0, d, 2 * d) if editable else (None,) * 3
    arithmetic = steps(
        exact(now.left, scale, "e_i", first=left),
        exact(now.matrix, scale, "W", first=matrix),
        exact(projected, scale, "e_i W", result=True),
        exact(now.right, scale, "e_j", first=right),
        exact(p, scale, "p_ij", result=True),
    )

    lines = []
    for c in range(d):
        products = [f"{_factor(now.left[r])}·{_factor(now.matrix[r, c])}" for r in range(d)]
        line = f"({' + '.join(products)}) · {_factor(now.right[c])} = {_written(p[c])}"
        lines.append(text(f"p_ij[{c + 1}] = {line}", 19, maths=True))
    identity = (now.matrix == np.eye(d)).all()
    total = t("calculator.total_fm" if identity else "calculator.total", total=_written(p.sum()))
    body = column(
        row(*buttons, select(t("calculator.size"), sizes, d - 1, 84), source) if editable else None,
        centred(row(*arithmetic, gap=20, across=CENTRE), 240),
        card(*lines, text(total, 17, MUTED), tinted=True, gap=3),
    )
    summary = t("calculator.summary", p=", ".join(_written(value) for value in p))
    return Figure("calculator", summary, body.record(t("figure.csv.sum"), p.sum(), ["p_ij"]))
