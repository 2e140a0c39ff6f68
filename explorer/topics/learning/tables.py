"""The run as it plays: the model's table of chances, the truth's, and the gap between them."""

from dataclasses import replace
from itertools import product

import numpy as np

from explorer.draw import theme
from explorer.draw.flow import column
from explorer.draw.lettering import wrap
from explorer.draw.part import Part, drawn
from explorer.draw.pen import Pen, Rect
from explorer.draw.theme import INK, MUTED, PURPLE, SMALL
from explorer.draw.words import label, text
from explorer.topics.learning.moment import Moment, points, whole_percent
from explorer.topics.learning.tiny_fm import DIM, VALUES

CHANCES = replace(theme.signed(np.ones(1)), low=0.0)  # white at 50%, where the score is 0
NAME, HEAD = 54, 20  # the room for a row's name, and for a column's
ENTRY_WIDTH, ENTRY_HEIGHT, GUTTER = 46, 22, 6
ARROWS = {1: "▲", 0: "", -1: "▼"}


def _places(grid: Rect) -> dict[tuple[int, int], Rect]:
    wide, high = grid.width / VALUES, grid.height / VALUES
    return {
        (r, c): Rect(grid.x + c * wide, grid.y + r * high, wide, high)
        for r, c in product(range(VALUES), repeat=2)
    }


def _chances(pen: Pen, at: Rect, grid: Rect, now: Moment, chances: np.ndarray, size: float) -> None:
    """Chances [frame, row, column] in `grid`, with their names along the edges of `at`."""
    places = _places(grid)
    for (r, c), place in places.items():
        film = chances[:, r, c]
        inks = CHANCES.palette.inks[CHANCES.index(film)].tolist()
        pen.rect(place.inset(1), CHANCES.fill(film), rx=3)
        pen.text(*place.centre, [*map(whole_percent, film)], size, inks, anchor="middle")
    for k, (down, across) in enumerate(zip(*now.values, strict=True)):
        x, y = places[k, k].centre
        pen.text(at.x + NAME - 4, y, down, anchor="end")
        pen.text(x, at.y + HEAD / 2 - 1, across, anchor="middle")


def _margins(pen: Pen, grid: Rect, now: Moment) -> None:
    """Each value's embedding, beside its row or above its column, with the way it was pushed."""
    weights, places = now.run.embeddings, _places(grid)
    ways = np.sign(np.diff(weights, axis=0, prepend=weights[:1])) * (not now.withheld)
    for field, k, entry in np.ndindex(weights.shape[1:]):
        line, back = places[k, k], DIM - entry
        if field == 0:
            at = line._replace(x=grid.x - GUTTER - back * ENTRY_WIDTH, width=ENTRY_WIDTH)
        else:
            at = line._replace(y=grid.y - GUTTER - back * ENTRY_HEIGHT, height=ENTRY_HEIGHT)
        film, pushed = weights[:, field, k, entry], ways[:, field, k, entry]
        said = [theme.short(value) + ARROWS[way] for value, way in zip(film, pushed, strict=True)]
        pen.rect(at.inset(1), [theme.LILAC if way else theme.TINT for way in pushed], rx=3)
        pen.text(*at.centre, said, anchor="middle")


def _impression(pen: Pen, grid: Rect, now: Moment) -> None:
    """Frames the row and the column of each step's impression, embeddings and all."""
    places = _places(grid)
    steps = [now.step] if now.withheld and now.count else [now.run.steps[0], *now.run.steps]
    cells = [places[step.ids[0], step.ids[1]] for step in steps]
    xs, ys = [cell.x for cell in cells], [cell.y for cell in cells]
    shown = [1] * bool(now.count) if now.withheld else [0] + [1] * len(now.run.steps)
    wide, high = DIM * ENTRY_WIDTH, DIM * ENTRY_HEIGHT
    with pen.group(opacity=shown or 0, fill="none", stroke=INK, stroke_width=2):
        for x, y, width, height in (
            (xs, ys, cells[0].width, cells[0].height),
            (grid.x - GUTTER - wide, ys, wide, cells[0].height),
            (xs, grid.y - GUTTER - high, cells[0].width, high),
        ):
            pen.add("rect", x=x, y=y, width=width, height=height, rx=4)


def model_table(now: Moment, row_height: float = 40) -> Part:
    """Every chance, with the embeddings that make it in the margins."""
    t, run = now.t, now.run
    left, top = NAME + DIM * ENTRY_WIDTH + GUTTER, HEAD + DIM * ENTRY_HEIGHT + GUTTER

    def paint(pen: Pen, at: Rect) -> None:
        grid = Rect(at.x + left, at.y + top, at.width - left - 1, at.height - top - 1)
        said = t("learning.embeddings", count=run.embeddings[0].size)
        for n, line in enumerate(wrap(said, left - 12, SMALL)):
            pen.text(at.x, at.y + HEAD + 10 + 18 * n, line, ink=MUTED, explain=True)
        with pen.named("chances"):
            _chances(pen, at, grid, now, run.chances, 17)
        with pen.named("embeddings"):
            _margins(pen, grid, now)
        _impression(pen, grid, now)

    table = drawn(400, top + VALUES * row_height, paint, least=280, grows=True)
    table.record(t("learning.csv.chance"), run.chances, *now.values, replayed=True)
    weights = run.embeddings.reshape(len(run.embeddings), -1, DIM)
    table.record(t("learning.csv.embedding"), weights, [*np.ravel(now.values)], replayed=True)
    titles = [t("learning.model", step=step) for step in range(len(run.chances))]
    return column(label(titles, 16, bold=True, most=400), table, gap=2)


def truth_table(now: Moment) -> Part:
    def paint(pen: Pen, at: Rect) -> None:
        grid = Rect(at.x + NAME, at.y + HEAD, at.width - NAME - 1, at.height - HEAD - 1)
        with pen.named("truth"):
            _chances(pen, at, grid, now, now.run.truth[None], SMALL)
        pen.rect(grid, "none", stroke=INK, stroke_dasharray=theme.TRUTH_DASH, rx=3)

    table = drawn(NAME + VALUES * 44, HEAD + VALUES * 26, paint)
    table.record(now.t("learning.truth"), now.run.truth, *now.values)
    return column(text(now.t("learning.truth"), 16, bold=True), table, gap=2)


def gap_curve(now: Moment) -> Part:
    """The whole run's, with a dot at the step on screen."""
    t, gaps = now.t, now.run.gaps

    def paint(pen: Pen, at: Rect) -> None:
        plot = Rect(at.x + 5, at.y + HEAD + 4, at.width - 10, at.height - 2 * HEAD - 4)
        xs = np.linspace(plot.x, plot.right, len(gaps)).round(1).tolist()
        ys = (plot.bottom - plot.height * gaps / max(0.5, gaps.max())).round(1).tolist()
        said = [t("learning.off", points=points(gap)) for gap in gaps]
        pen.text(at.x, at.y + HEAD / 2 - 1, said, ink=PURPLE, bold=True)
        floor = (plot.x, plot.bottom), (plot.right, plot.bottom)
        pen.line(*floor, stroke=INK, stroke_dasharray=theme.TRUTH_DASH)
        pen.line(*zip(xs, ys, strict=True), stroke=PURPLE, stroke_width=1.5)
        pen.add("circle", cx=xs, cy=ys, r=5, fill=PURPLE, stroke=theme.WHITE)
        foot = plot.bottom + HEAD / 2 + 2
        pen.text(plot.x, foot, "0", ink=MUTED)
        pen.text(plot.right, foot, t("figure.step", step=len(gaps) - 1), ink=MUTED, anchor="end")

    curve = drawn(200, HEAD + VALUES * 26, paint, least=125, grows=True)
    curve.record(t("learning.csv.gap"), gaps, [str(step) for step in range(len(gaps))])
    return column(text(t("learning.gap"), 16, bold=True), curve, gap=2)


def outcome(now: Moment) -> str:
    """Of the whole run."""
    run = now.run
    return now.t(
        f"learning.outcome.{run.outcome}",
        rate=f"{run.rate:g}",
        steps=len(run.steps),
        first=points(run.gaps[0]),
        last=points(run.gaps[-1]),
        jump=points(run.late_jump),
    )
