"""The page's picture: the run on one side, and the step at which it stands on the other."""

from dataclasses import replace

from explorer.draw.controls import button
from explorer.draw.figure import Figure, Frame
from explorer.draw.flow import START, card, column, equals, repainted, row, sized
from explorer.draw.part import Paint, Part, space
from explorer.draw.pen import Pen, Rect
from explorer.draw.scene.actions import action, edit
from explorer.draw.theme import MUTED
from explorer.draw.words import text
from explorer.topics.learning.moment import Moment
from explorer.topics.learning.one_step import one_step, result
from explorer.topics.learning.tables import gap_curve, model_table, outcome, truth_table

RATES = (0.02, 0.1, 0.2, 0.5, 1.0, 2.0)
RESTART = edit("frame", "clear")


def _rates(now: Moment) -> Part:
    """A rate from a link takes the place of the nearest."""
    name, rate = now.t("learning.rate"), now.run.rate
    if not now.live:
        return text(now.t("learning.rate_is", rate=f"{rate:g}"), 16, bold=True).record(name, rate)
    nearest = min(RATES, key=lambda one: abs(one - rate))
    offered = (rate if one == nearest else one for one in RATES)
    buttons = (button(f"{one:.3g}", action(sgd_rate=one), one == rate, True) for one in offered)
    even = (replace(one, least=30, most=50) for one in buttons)
    return row(sized(text(name, bold=True), 64), *even, gap=3, wraps=False).record(name, rate)


def _stepping(now: Moment) -> Part:
    """Each button keeps its place, so that a second tap does what the first did."""
    t, count = now.t, now.count
    onward = button(t("learning.next"), edit("frame", "step", 1), large=True)
    back = button(t("learning.back"), action(frame=count - 1) if count > 1 else RESTART, large=True)
    again = button(t("learning.again"), RESTART, large=True)
    places = [
        onward if count < len(now.run.steps) else None,
        *([back, again] if count else [None] * 2),
    ]
    return equals(*(one or space() for one in places), gap=4, wraps=False)


def _opening(now: Moment) -> Part:
    return column(*(text(line, 17) for line in now.t.items("learning.opening")), gap=14)


def _working(now: Moment) -> Part:
    """It speaks of one step. While the others play, their impressions flash by in its place."""
    t, (devices, topics) = now.t, now.values
    seen = [""] + [
        t(
            f"learning.seen.{'clicked' if step.clicked else 'ignored'}",
            device=devices[step.ids[0]],
            topic=topics[step.ids[1]],
        )
        for step in now.run.steps
    ]
    hints = [t("learning.pause")] * len(seen)
    seen[now.frame] = hints[now.frame] = ""

    def paint(pen: Pen, at: Rect, inner: Paint) -> None:
        pen.text(at.x, at.y + 22, seen, 20, bold=True)
        pen.text(at.x, at.y + 54, hints, 17, MUTED)
        with pen.named("working"):
            inner(pen, at)

    told = one_step(now) if now.count else _opening(now)
    inside = repainted(column(_stepping(now) if now.live else None, told, gap=10), paint)
    return replace(card(inside, tinted=True), least=480, most=560)


def learning_figure(now: Moment) -> Figure:
    t, steps = now.t, range(len(now.run.chances))
    playing = column(
        _rates(now),
        model_table(now),
        row(truth_table(now), gap_curve(now), gap=14, down=START),
        text(outcome(now), name="outcome"),
    )
    body = row(sized(playing, 400), _working(now), gap=20, down=START)
    body.record(t("figure.scrub"), list(steps), replayed=True)
    frames = [
        Frame(t("figure.step", step=step), action(frame=step) if step else RESTART)
        for step in steps
    ]
    summary = t("learning.summary", step=now.frame, rate=f"{now.run.rate:g}")
    if now.count and not now.withheld:
        summary = f"{summary} {result(now)}"
    return Figure("learning", summary, body, frames, origin=t("learning.origin"), frame=now.frame)
