"""The last step of every model: from the logit, through the sigmoid, to a chance."""

from typing import NamedTuple

import torch
from torch import Tensor

from explorer.draw import theme
from explorer.draw.controls import button
from explorer.draw.flow import column
from explorer.draw.part import Part, drawn, space
from explorer.draw.pen import Pen, Rect
from explorer.draw.scene.actions import NEXT_ROW
from explorer.draw.scene.pieces import coded
from explorer.draw.scene.scene import Scene
from explorer.draw.theme import INK, MUTED, ORANGE, number, percent
from explorer.draw.words import link, note, text


class Answer(NamedTuple):
    title: Part
    picture: Part
    chance: Part
    onward: Part


def _curve(scene: Scene, true_rate: float | None) -> Part:
    reach = max(4.0, abs(scene.logit))
    logits = torch.linspace(-reach, reach, 33)

    def paint(pen: Pen, at: Rect) -> None:
        plot = at.inset(5)

        def place(logit: float, chance: float) -> tuple[float, float]:
            return plot.centre[
                0
            ] + plot.width * logit / reach / 2, plot.bottom - plot.height * chance

        pen.rect(plot, theme.TINT, stroke=theme.RULE)
        pen.line(place(0, 0), place(0, 1))
        if true_rate is not None:
            pen.line(
                place(-reach, true_rate),
                place(reach, true_rate),
                stroke=INK,
                stroke_dasharray="4 3",
            )
        pen.line(
            *map(place, logits.tolist(), logits.sigmoid().tolist()), stroke=MUTED, stroke_width=2
        )
        x, y = place(scene.logit, scene.probability)
        pen.line((x, plot.bottom), (x, y), (plot.right, y), stroke=ORANGE, stroke_width=2)
        pen.add("circle", cx=x, cy=y, r=5, fill=ORANGE, stroke=theme.WHITE)

    return column(drawn(108, 70, paint), note(scene.t("overview.sigmoid")), gap=0, across=0.5)


def _true_rate(scene: Scene) -> float | None:
    truth = scene.dataset.truth
    return None if truth is None else float(truth.probability(scene.x[:, None])[0])


def _chance(scene: Scene, rate: float | None) -> Part:
    """The model's, above the true one and what happened."""
    t = scene.t
    outcome = {True: "overview.clicked", False: "overview.not_clicked", None: "overview.made_up"}
    said = [t(outcome[scene.clicked])]
    chance = text(percent(scene.probability), 40, bold=True, name="probability")
    chance.record(t("figure.csv.logit"), scene.logit).record(t("overview.click"), scene.probability)
    chance.record(t("figure.csv.outcome"), said[0])
    if rate is not None:
        chance.record(t("figure.csv.true_rate"), rate)
        said.insert(0, t("overview.truth", chance=percent(rate)))
    return column(chance, *(note(one, most=108) for one in said), gap=0)


def _hundred(chance: float, pitch: float) -> Part:
    """A hundred dots, of which so many are filled as would be clicked."""

    def paint(pen: Pen, at: Rect) -> None:
        with pen.named("hundred"):
            for n in range(100):
                x, y = at.x + (n % 10 + 0.5) * pitch, at.y + (n // 10 + 0.5) * pitch
                fill, edge = (INK, None) if n < round(100 * chance) else (theme.WHITE, theme.RULE)
                pen.add("circle", cx=x, cy=y, r=0.4 * pitch, fill=fill, stroke=edge)

    return drawn(10 * pitch, 10 * pitch, paint)


def plain_answer(scene: Scene, pitch: float) -> Answer:
    """Without the logit. `pitch` is that of its dots."""
    t = scene.t
    return Answer(
        column(link(t("overview.click"), "ranking"), note(t("overview.chance"), 96, 112), gap=0),
        column(_hundred(scene.probability, pitch), note(t("overview.hundred"), 90, 112), gap=2),
        _chance(scene, _true_rate(scene)),
        button(t("overview.next"), NEXT_ROW),
    )


def answer(scene: Scene, linear: Tensor | None) -> Answer:
    """`linear` is a term of the logit that no stage shows."""
    t, rate = scene.t, _true_rate(scene)
    chance = _chance(scene, rate)
    logit = [text(t("overview.logit", logit=number(scene.logit)), 16, bold=True)]
    if linear is not None:
        term = float(linear[-1, 0])
        logit.append(note(t("overview.with_linear", linear=number(term, sign=True)), most=108))
        chance.record(t("overview.from_values"), term)
    return Answer(
        column(
            link(t("overview.click"), "ranking"),
            coded(scene, space(height=18), "logit", t("overview.click")),
            gap=0,
        ),
        column(*logit, _curve(scene, rate), gap=0),
        chance,
        button(t("overview.next"), NEXT_ROW),
    )
