"""The lecture's beats on learning: the wheel, W, one step, and the loss."""

from dataclasses import replace

import numpy as np
import torch

from explorer.course import wheel
from explorer.course.back_row import SIZE, for_any_screen, upright
from explorer.course.deck import Beat, Showing, Slide, first_true
from explorer.course.start_pictures import guesses
from explorer.draw import theme
from explorer.draw.cells import fill, swatch
from explorer.draw.figure import Figure
from explorer.draw.flow import END, card, centred, column, either, equals, row, sized, table
from explorer.draw.grid import Axis, Panel, side_by_side
from explorer.draw.part import Part, drawn, space
from explorer.draw.pen import Pen, Rect
from explorer.draw.scene.swatches import value_colours
from explorer.draw.theme import INK, MUTED, RULE, TRUTH_DASH, number, percent
from explorer.draw.words import sign, text
from explorer.topics.bilinear.why import RULES, Learned, grades
from explorer.topics.learning import one_step as worked
from explorer.topics.learning.moment import Moment
from explorer.topics.learning.tiny_fm import WORLD
from explorer.training.metrics import log_loss
from explorer.training.options import on

PLANE, TABLE = 350, 83  # px on a side
CLICKS, GUESSES = np.array([1.0] * 2 + [0.0] * 8), (0.01, 0.2, 0.5)  # of the loss's worked example


def ring(now: Showing) -> Slide:
    t, first, last = now.t, wheel.ad_colours(now, frame=0), wheel.ad_colours(now)
    before, after = t.items("lecture.ring.times")
    heap = wheel.colour_points(first, PLANE, SIZE, before)
    trained = wheel.colour_points(last, PLANE, SIZE, after) if now.shown else sign("?", 72)
    cards = (
        card(text(when, SIZE, bold=True), centred(part, PLANE), gap=2)
        for when, part in ((before, heap), (after, trained))
    )
    answer = first_true(last.now.std() < 2 * first.now.std(), not last.ring, last.ring)
    figure = Figure("ring", t("lecture.ring.summary"), equals(*cards))
    return Slide(figure, answer, wheel.neighbours(last))


def why_w(now: Showing) -> Slide:
    t, scene, rules = now.t, now.scene(), wheel.learned_rules(now)
    scale = theme.signed(*(array for one in rules for array in one.arrays))
    sides = t.items("lecture.why_w.sides")

    def line(rule: Learned, name: str, film: np.ndarray, true: bool = False) -> Part:
        shown, (i, j) = true or now.shown, rule.cells.pair

        def paint(pen: Pen, at: Rect) -> None:
            if shown:
                fill(pen, at, film, scale)
            else:
                pen.text(*at.centre, "?", 44, MUTED, anchor="middle")
            edge = {"stroke": INK, "stroke_dasharray": TRUTH_DASH} if true else {"stroke": RULE}
            pen.rect(at, "none", **edge)

        strips = ([one for one in value_colours(scene.dataset, k) if one] for k in (i, j))
        rows, columns = (Axis([""] * len(strip), strip) for strip in strips)
        above = text(sides[j], SIZE, MUTED) if true else None
        cells = side_by_side(rows, columns, [Panel(paint, above)], TABLE, headed=False)
        grade = t(f"bilinear.why.mark.{grades(film, rule.true)[-1]}")
        judged = text(grade, SIZE, bold=True, least=100) if shown and not true else None
        if shown:
            down, across = (scene.names.values(k)[:-1] for k in (i, j))
            cells.record(f"{scene.names.pair((i, j))}: {name}", film[-1], down, across)
        named = row(
            upright(sides[i], TABLE), sized(cells, TABLE + 16), gap=0, down=END, wraps=False
        )
        return row(named, column(text(name, SIZE, least=100), judged, gap=0), gap=12, wraps=False)

    def of_rule(rule: Learned) -> Part:
        assert rule.true is not None
        said = text(t(f"lecture.why_w.{RULES[rule.cells.pair]}"), SIZE, bold=True, least=250)
        lines = (
            line(rule, t("values.truth"), rule.true[None], true=True),
            line(rule, t("bilinear.why.dot"), rule.dot),
            line(rule, t("bilinear.why.with_w"), rule.with_w),
        )
        return card(said, *lines, gap=5)

    key = text(t("lecture.why_w.key"), SIZE, MUTED)
    body = column(equals(*map(of_rule, rules)), key, gap=4)
    facts = wheel.tally(rules)
    dot, with_w = (facts[model] == len(rules) for model in ("dot", "with_w"))
    answer = first_true(dot and with_w, with_w, not dot)
    return Slide(Figure("why-w", t("lecture.why_w.summary"), body), answer, facts)


def one_step(now: Showing) -> Slide:
    t, moment = now.t, Moment.of(now.t, now.settings, withheld=not now.shown)
    device, topic = moment.present
    outcome = "clicked" if moment.step.clicked else "ignored"
    seen = text(t(f"learning.seen.{outcome}", device=device, topic=topic), 28, bold=True)

    def cards(size: float) -> list[Part]:
        tiles = column(text(t("lecture.one_step.tiles"), size), worked.pushes(moment, size))
        return [
            card(seen, worked.error(moment, size), guesses(moment, size), gap=size),
            card(tiles, worked.update(moment, size) if now.shown else None, gap=size),
        ]

    body = either(
        equals(*(replace(one, least=440) for one in cards(24))), lambda: column(*cards(16))
    )
    push = moment.step.push[moment.followed]
    figure = Figure("one-step", t("lecture.one_step.summary"), body)
    return Slide(figure, first_true(push > 0, push < 0, True), {"reason": worked.reason(moment)})


def loss(now: Showing) -> Slide:
    t, names = now.t, [*map(percent, GUESSES)]
    logits = torch.tensor(GUESSES).double().logit()[:, None].numpy()
    each = np.column_stack([log_loss(logits, CLICKS[[n]]) for n in range(len(CLICKS))])
    totals, heads = each.sum(axis=1), t.items("lecture.loss.columns")
    inks = np.where(CLICKS, theme.ORANGE, MUTED).tolist()

    def stacked(losses: np.ndarray) -> Part:
        def paint(pen: Pen, at: Rect) -> None:
            widths = at.width * losses / totals.max()
            for x, width, ink in zip(at.x + widths.cumsum() - widths, widths, inks, strict=True):
                pen.rect(at._replace(x=x, width=max(width - 2, width / 2)), ink)

        return drawn(400, 36, paint, 50)

    def picture(size: float) -> Part:
        def rule(clicked: bool, key: str, equation: str) -> Part:
            ink, count = theme.ORANGE if clicked else MUTED, CLICKS.tolist().count(clicked)
            marks = row(*[swatch(ink, size, size)] * count, gap=3, wraps=False)
            said = text(t(f"lecture.loss.{key}", count=count), size)
            return card(row(marks, said), text(equation, 1.4 * size, ink, bold=True), gap=4)

        rules = equals(
            rule(True, "clicked", t("lecture.loss.is", loss="−ln p")),
            rule(False, "ignored", t("lecture.loss.is", loss="−ln(1 − p)")),
        )
        lines = [
            [
                text(name, 1.2 * size, bold=True),
                text(number(losses[0]), 1.2 * size, theme.ORANGE),
                text(number(losses[-1]), 1.2 * size, MUTED),
                text(number(total) if now.shown else "?", 1.2 * size, bold=True),
                stacked(losses) if now.shown else space(400 * (size == SIZE)),
            ]
            for name, losses, total in zip(names, each, totals, strict=True)
        ]
        head = [*(text(said, size, MUTED, least=42, across=END) for said in heads), None]
        costs = table(lines, "rrrrl", head, 3.2 * size, size / 2, fills=True)
        costs.record(t("lecture.loss.csv"), each[:, [0, -1]], names, heads[1:3])
        if now.shown:
            costs.record(heads[3], totals, names)
        return column(rules, costs, gap=size)

    best = int(totals.argmin())
    figure = Figure("loss", t("lecture.loss.summary"), for_any_screen(picture))
    return Slide(figure, best, {"best": names[best], "bold": names[0], "cost": number(each[0, 0])})


LEARNING_BEATS = (
    Beat(ring, "embeddings", wheel.RING),
    Beat(why_w, "bilinear", wheel.WHY_W, minutes=4),
    Beat(one_step, "learning", on(WORLD, frame=1, sgd_number=3), minutes=4),
    Beat(loss, "train", on(WORLD, "lr", "fm", tab="losses"), scores_only=True),
)
