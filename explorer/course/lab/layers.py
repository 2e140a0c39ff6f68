"""Tasks 1 to 3: what the layers compute, and what they cost."""

from collections.abc import Sequence
from dataclasses import replace
from math import comb
from typing import Any

import numpy as np

from explorer.course.lab import pictures, pinned, worlds
from explorer.course.lab.task import Answer, Attempt, Input, Task, vector, whole
from explorer.draw.figure import Figure
from explorer.draw.scene.of_run import scene_of
from explorer.models.counts import count
from explorer.models.fibinet.model import bottleneck
from explorer.models.fibinet.settings import SHARING
from explorer.settings import DataSettings, ModelSettings, Settings
from explorer.text import Text
from explorer.topics.bilinear.bilinear import sharing
from explorer.topics.bilinear.by_hand import Operands
from explorer.topics.senet.senet import gates_of, senet
from explorer.training import options
from explorer.training.request import Request
from explorer.training.run import Run


class ByHand(Task):
    name, terms, minutes = "pair", ("embedding", "bilinear", "hadamard"), 5
    inputs = (Input("p"),)

    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        while True:  # until no two ways of working give the same result
            self.sum = Operands.of(tuple(self.rng.choice([-3, -2, -1, 1, 2, 3, 4], 8).tolist()))
            self.results = self._results()
            if len(self.results) == 7:
                break

    def _results(self) -> dict[tuple[float, ...], str | None]:
        left, right, matrix = self.sum
        projected, p = self.sum.work()
        ways = {
            None: p,
            "transposed": Operands(left, right, matrix.T).work()[1],
            "swapped": Operands(right, left, matrix).work()[1],
            "swapped_transposed": Operands(right, left, matrix.T).work()[1],
            "no_w": Operands(left, right, np.eye(2)).work()[1],
            "halfway": projected,
            "reversed": p[::-1],
        }
        return {tuple(result.tolist()): fault for fault, result in ways.items()}

    def fault(self, answer: Answer, runs: Sequence[Run]) -> str | None:
        given = vector(answer["p"])
        if len(given) != 2:
            return "scalar" if len(given) == 1 else "unread"
        return self.results.get(tuple(given), "other")

    def figure(self, attempt: Attempt) -> Figure:
        return pictures.by_hand(
            attempt.t, self.sum, vector(attempt.answer.get("p", "")), attempt.solved
        )


class Count(Task):
    name, terms, minutes = "count", ("pair", "bilinear", "sharing", "parameter"), 5
    inputs = tuple(map(Input, SHARING))

    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self.fields = self.draw(6, 12)
        self.dim = int(self.rng.choice([d for d in range(3, 17) if d != self.fields]))
        self.world = worlds.planted(0, self.fields, [])  # for the fields' names

    def facts(self, t: Text) -> dict[str, Any]:
        return {"fields": self.fields, "dim": self.dim}

    def _model(self, mode: str) -> ModelSettings:
        return pinned.model(dim=self.dim, sharing=mode, head="shallow")

    def fault(self, answer: Answer, runs: Sequence[Run]) -> str | None:
        f, q, size = self.fields, comb(self.fields, 2), self.dim**2
        slips = {
            "all": {1: "matrices", self.dim: "vector", f * size: "one"},
            "each": {f: "matrices", q * size: "each_pair", (f - 1) * size: "last"},
            "interaction": {q: "matrices", f * f * size: "squared", 2 * q * size: "ordered"},
        }
        for mode in SHARING:
            given = whole(answer[mode])
            if given != count(f, 0, self._model(mode))["bilinear"].value:
                return "unread" if given is None else slips[mode].get(given, mode)
        return None

    def figure(self, attempt: Attempt) -> Figure:
        data = DataSettings(fields=self.fields)
        settings = options.consistent(Settings(data, self._model("all"), view=attempt.view))
        scene = scene_of(attempt.t, settings, self.world, None)
        figure = sharing(scene, opened=False, marked=False, counted=attempt.solved)
        summary = figure.summary if attempt.solved else self.say(attempt.t, "summary")
        return replace(figure, summary=summary, caveat="")  # it shows no weights


class Ratio(Task):
    name, terms, minutes = "ratio", ("senet", "gate", "ratio", "relu"), 7
    RATIOS = range(1, 9)
    SEEDS = 3  # now and then, one seed's gates learn nothing
    inputs = (
        Input("ratio", tuple(map(str, RATIOS)), start="1"),
        Input("gates", ("equal", "fixed", "together", "single", "shrink")),
    )

    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self.fields, self.seed = self.draw(6, 15), self.draw(0, 999_999)
        self.world = worlds.switched(self.seed, self.fields)

    def facts(self, t: Text) -> dict[str, Any]:
        return {"fields": self.fields}

    def _model(self, answer: Answer) -> ModelSettings:
        return pinned.model(dim=3, ratio=int(answer["ratio"]), hidden=(8,), senet_start=1.0)

    def requests(self, answer: Answer) -> list[Request]:
        training = pinned.training(self.seed, 0.04, self.SEEDS, steps=300)
        return [Request(self.world, self._model(answer), training)]

    def fault(self, answer: Answer, runs: Sequence[Run]) -> str | None:
        ratio = int(answer["ratio"])
        if bottleneck(self.fields, ratio) > 1:
            return "shrink" if answer["gates"] == "shrink" else "wide"
        if bottleneck(self.fields, ratio - 1) == 1:
            return "smaller"
        return None if answer["gates"] == "together" else answer["gates"]

    def figure(self, attempt: Attempt) -> Figure:
        (request,) = self.requests(attempt.answer)
        data = DataSettings(fields=self.fields)
        settings = options.consistent(Settings(data, request.model, request.train, attempt.view))
        run = self._liveliest(attempt.runs[0]) if attempt.runs else None
        return senet(scene_of(attempt.t, settings, self.world, run))

    def _liveliest(self, run: Run) -> Run:
        """The run, with the weights of the seed whose gates vary most in place of the first's."""
        gates = gates_of(run.models(), self.world.valid.x)  # [seed, row, field]
        best = int(gates.std(axis=1).sum(axis=1).argmax())
        return replace(run, weights={name: array[[best]] for name, array in run.weights.items()})
