"""Task 8: one pair through TFNet's slices and its two gates, by hand."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from explorer.course.lab import worlds
from explorer.course.lab.task import Answer, Attempt, Input, Task, vector
from explorer.data.names import Names
from explorer.draw import theme
from explorer.draw.figure import Figure
from explorer.draw.flow import CENTRE, card, centred, column, equals, row
from explorer.draw.part import Part
from explorer.draw.theme import MUTED, PURPLE, number
from explorer.draw.words import text
from explorer.text import Text
from explorer.topics.bilinear.calculator import exact
from explorer.training.run import Run

DIM, SLICES, FIELDS = 2, 3, 4  # the pair is the first two fields
TENTHS = ((1, 2, 7), (1, 3, 6), (1, 4, 5), (2, 3, 5))  # of the adaptive gate
CELL = 56


def _key(values: Sequence[float] | np.ndarray) -> tuple[float, ...]:
    return tuple(round(float(value), 6) for value in values)


class Slices(Task):
    name, terms, minutes = "slices", ("slice", "adaptive", "control", "scores", "pooled"), 8
    inputs = (Input("share"), Input("moves", ("adaptive", "control", "both", "neither")))

    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self.world, self.changed = worlds.planted(0, FIELDS, []), self.draw(0, FIELDS - 1)
        while True:  # until every slice counts, and no two ways of working give the same result
            self.left, self.right = self.rng.choice([-2, -1, 1, 2, 3], (2, DIM))
            self.slices = self.rng.integers(-2, 4, (SLICES, DIM, DIM))
            self.adaptive = self.rng.permutation(self.rng.choice(TENTHS)) / 10
            self.control = self.draw(2, 3)
            self.ungated = self.left @ self.slices @ self.right
            self.share = self.control * self.adaptive * self.ungated
            ways = self._ways()
            self.results = {_key(result): fault for fault, result in ways.items()}
            if self.ungated.all() and len(self.results) == len(ways):
                break

    def _ways(self) -> dict[str | None, np.ndarray]:
        return {
            None: self.share,
            "no_gates": self.ungated,
            "no_adaptive": self.control * self.ungated,
            "no_control": self.adaptive * self.ungated,
            "transposed": self.control * self.adaptive * (self.right @ self.slices @ self.left),
        }

    def facts(self, t: Text) -> dict[str, Any]:
        names = Names(self.world, t)
        return {"pair": names.pair((0, 1)), "changed": names.field(self.changed)}

    def fault(self, answer: Answer, runs: Sequence[Run]) -> str | None:
        given = vector(answer["share"])
        if len(given) != SLICES:
            return {1: "scalar", DIM: "size"}.get(len(given), "unread")
        if slip := self.results.get(_key(given), "other"):
            return slip
        if answer["moves"] in ("control", "both"):
            return "fixed"
        if self.changed < 2:
            return None if answer["moves"] == "adaptive" else "inside"
        return None if answer["moves"] == "neither" else "outside"

    def figure(self, attempt: Attempt) -> Figure:
        """The result's cells hold what the student has typed."""
        t, names = attempt.t, Names(self.world, attempt.t)
        scale = theme.signed(self.left, self.right, self.slices)
        typed = vector(attempt.answer.get("share", ""))
        mine = np.array(typed if len(typed) == SLICES else [np.nan] * SLICES, float)

        def embedding(name: str, values: np.ndarray, field: int) -> Part:
            said = text(names.field(field), 16, MUTED)
            return column(exact(values, scale, name, cell=CELL), said, gap=2, across=CENTRE)

        def gate(name: str, value: float) -> Part:
            return text(f"{name} = {value:g}", 19, PURPLE, bold=True, maths=True).record(
                name, value
            )

        def one_slice(k: int) -> Part:
            worked = text(f"e_iᵀ T₂ e_j = {number(self.ungated[k], 0)}", 16, maths=True)
            return column(
                exact(self.slices[k], scale, f"T₂[{k + 1}]", cell=CELL),
                gate(f"g_a[{k + 1}]", self.adaptive[k]),
                worked if attempt.solved else None,
                gap=4,
                across=CENTRE,
            )

        pair = row(embedding("e_i", self.left, 0), embedding("e_j", self.right, 1), gap=20)
        control = row(text(t("lab.slices.control"), 16, MUTED), gate("g_c", self.control))
        slices = equals(*(centred(one_slice(k)) for k in range(SLICES)))
        rules = column(
            text("s_ij[k] = g_a[k] · e_iᵀ T₂[k] e_j", 19, maths=True),
            text(t("lab.slices.form"), 16, MUTED, maths=True, most=420),
        )
        result = exact(mine, None, "g_c · s_ij", result=True, cell=72)
        body = column(
            row(
                card(centred(column(pair, control, across=CENTRE)), down=CENTRE),
                card(text(t("lab.slices.slices"), 16, MUTED, maths=True), slices),
            ),
            card(row(rules, result, spread=True), tinted=True),
        )
        if attempt.solved:
            body.record("e_iᵀ T₂ e_j", self.ungated)
        body.record(t("figure.csv.sizes"), [DIM, SLICES], ["d", "m"])
        return Figure("slices", self.say(t, "summary"), body)
