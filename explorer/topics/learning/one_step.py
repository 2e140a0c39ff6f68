"""One step, worked: the impression, the prediction, the error, the pushes, and what they did."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from explorer.draw import theme
from explorer.draw.flow import CENTRE, START, centred, clickable, column, painted, row, sized, table
from explorer.draw.part import Part, drawn
from explorer.draw.pen import Pen, Rect
from explorer.draw.scene.actions import action
from explorer.draw.theme import MUTED, PURPLE
from explorer.draw.words import label, note, text
from explorer.topics.learning.moment import Moment, whole_percent
from explorer.topics.learning.tables import ARROWS
from explorer.topics.learning.tiny_fm import DIM

SIZE = 15
MOST_DECIMALS = 12


def _decimals(now: Moment, value: float) -> int:
    """A third if the step's pushes need one."""
    digits = 2 if np.abs(now.step.push).min() >= 0.01 else 3
    return digits if abs(value) < 10 else int(abs(value) < 1000)


def _written(now: Moment, value: float) -> str:
    return theme.number(value, _decimals(now, value))


def _operands(
    now: Moment, result: float, by_hand: Callable[..., float], *values: float
) -> list[str]:
    """With enough decimals to give the written result, to within one in its last digit."""
    digits = _decimals(now, result)
    for least in range(MOST_DECIMALS):
        places = [max(least, _decimals(now, value)) for value in values]
        found = by_hand(*(round(float(v), n) for v, n in zip(values, places, strict=True)))
        if abs(found - round(float(result), digits)) < 1.49 * 10**-digits:
            break
    return [*map(theme.number, values, places)]


def _bracketed(said: str) -> str:
    return f"({said})" if said.startswith("−") else said


def _sum(said: str, size: float) -> Part:
    return text(said, size, PURPLE, bold=True, least=260)


def impression(now: Moment, size: float = SIZE) -> Part:
    t, step = now.t, now.step
    device, topic = now.present
    key = "clicked" if step.clicked else "ignored"
    said = t(f"learning.impression.{key}", device=device, topic=topic)
    if (now.run.truth[step.ids] > 0.5) != step.clicked:
        said += t("learning.impression.unusual")
    return text(said, size).record(t("learning.csv.click"), int(step.clicked), [device], [topic])


def prediction(now: Moment, size: float = SIZE) -> Part:
    t, step = now.t, now.step
    device, topic = now.present
    first, *rest = _operands(now, step.logit, lambda a, b, c, d: a * b + c * d, *step.old.T.flat)
    products = "{} × {} + {} × {}".format(first, *map(_bracketed, rest))
    said = t("learning.prediction", device=device, topic=topic, chance=whole_percent(step.chance))
    worked = _sum(f"{products} = {_written(now, step.logit)}", size)
    worked.record(t("learning.csv.score"), step.logit)
    worked.record(t("learning.csv.prediction"), step.chance)
    return column(text(said, size), worked, gap=0)


def error(now: Moment, size: float = SIZE) -> Part:
    t, step = now.t, now.step
    worked = t(
        "learning.error.sum",
        chance=_written(now, step.chance),
        click=int(step.clicked),
        error=_written(now, step.error),
    )
    verdict = "none" if abs(step.error) < 0.0005 else "low" if step.clicked else "high"
    said = text(t(f"learning.error.{verdict}"), size)
    return column(said, _sum(worked, size), gap=0).record(t("learning.csv.error"), step.error)


def pushes(now: Moment, size: float = SIZE, setting: str = "sgd_number") -> Part:
    """The impression's four numbers, before and after. Partners stand one above the other.

    A tap on one gives its place to `setting`.
    """
    t, step = now.t, now.step

    def tile(field: int, entry: int) -> Part:
        place = field, entry
        way = ARROWS[int(np.sign(step.push[place]))] or "="
        after = "→ ?" if now.withheld else f"{way} {_written(now, step.new[place])}"
        chosen = place == now.followed

        def frame(pen: Pen, at: Rect) -> None:
            fill, edge = (theme.LILAC, PURPLE) if chosen else (theme.WHITE, theme.RULE)
            pen.rect(at.inset(2), fill, stroke=edge, stroke_width=1 + chosen, rx=7)

        said = text(f"{_written(now, step.old[place])} {after}", size, bold=chosen, across=CENTRE)
        box = painted(centred(said, 2.3 * size), under=frame)
        name = t("learning.number", value=now.present[field], n=entry + 1)
        part = clickable(box, action(**{setting: field * DIM + entry}), name)
        return replace(part, least=6 * size, most=10 * size)

    lines = [
        [label(name, size), *(tile(field, entry) for entry in range(DIM))]
        for field, name in enumerate(now.present)
    ]
    tiles = table(lines, "r" + "c" * DIM, gap=4).record(
        t("learning.csv.old"), step.old, now.present
    )
    return tiles if now.withheld else tiles.record(t("learning.csv.new"), step.new, now.present)


def reason(now: Moment) -> str:
    """Why the followed number moves the way that it does."""
    t, step, (field, entry) = now.t, now.step, now.followed
    push, partner = step.push[field, entry], step.partners[field, entry]
    named = {
        "number": t("learning.number", value=now.present[field], n=entry + 1),
        "partner": _written(now, partner),
    }
    if not push:
        return t("learning.reason.still", **named)
    return t(
        "learning.reason.moves",
        sign=t(f"learning.reason.{'positive' if partner > 0 else 'negative'}"),
        aim=t(f"learning.reason.{'raise' if step.clicked else 'lower'}"),
        way=t(f"learning.reason.{'up' if push > 0 else 'down'}"),
        **named,
    )


def update(now: Moment, size: float = SIZE) -> Part:
    """The followed number's gradient, and its step of SGD."""
    t, step, at = now.t, now.step, now.followed
    rate, gradient, new = now.run.rate, step.gradient[at], step.new[at]
    miss, partner = _operands(now, gradient, lambda a, b: a * b, step.error, step.partners[at])
    old, factor = _operands(now, new, lambda a, b: a - rate * b, step.old[at], gradient)
    sums = {
        "gradient": f"= {miss} × {_bracketed(partner)} = {_written(now, gradient)}",
        "new": f"= {old} − {rate:g} × {_bracketed(factor)} = {_written(now, new)}",
    }
    lines = (
        row(text(t(f"learning.rule.{name}"), size, least=260), _sum(worked, size), gap=3)
        for name, worked in sums.items()
    )
    return column(*lines, gap=4).record(t("learning.csv.gradient"), step.gradient, now.present)


def result(now: Moment) -> str:
    run, step = now.run, now.step
    device, topic = now.present
    before, after = map(whole_percent, (step.chance, run.chances[now.count][step.ids]))
    key = "learning.result.same" if before == after else "learning.result.moved"
    return now.t(key, device=device, topic=topic, before=before, after=after)


def _numbered(n: int, part: Part) -> Part:
    def paint(pen: Pen, at: Rect) -> None:
        pen.add("circle", cx=at.centre[0], cy=at.centre[1], r=10, fill=MUTED)
        pen.text(*at.centre, str(n), ink=theme.WHITE, anchor="middle", bold=True)

    return row(drawn(20, 20, paint), sized(part, grows=True), down=START, wraps=False)


def one_step(now: Moment) -> Part:
    t = now.t
    stages = [impression(now), prediction(now), error(now)]
    if now.withheld:
        stages += [column(text(t("learning.which_way")), pushes(now), gap=2)]
    else:
        absent = now.run.embeddings[0].size - now.step.old.size
        lead = text(t("learning.push") + t("learning.tap") * now.live)
        stages += [
            column(lead, pushes(now), text(reason(now)), update(now), gap=3),
            column(text(result(now)), note(t("learning.absent", count=absent)), gap=0),
        ]
    return column(*(_numbered(n, stage) for n, stage in enumerate(stages, 1)), gap=9)
