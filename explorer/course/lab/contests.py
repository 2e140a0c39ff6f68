"""Tasks 4 and 5: train models, and judge them.

Training rounds a little differently on each machine, so no mark rests on a knife's edge.
"""

import math
from collections.abc import Sequence
from functools import partial
from typing import Any

from explorer.course.lab import pictures, pinned, worlds
from explorer.course.lab.task import Answer, Attempt, Input, Task, decimal
from explorer.course.lab.verdict import gap_and_margin
from explorer.draw.figure import Figure
from explorer.models import MODELS
from explorer.models.counts import total
from explorer.models.fibinet.settings import SHARING
from explorer.settings import ModelSettings
from explorer.text import Text
from explorer.training.metrics import ceiling
from explorer.training.request import Request
from explorer.training.run import Run

FIELDS, RATE, SEEDS = 4, 0.05, 5
AGREE = 0.005  # how far the AUC that a student read may lie from the one computed here
CLOSE = 1.25  # where gap and margin are within this factor, either verdict is accepted
_fm, _shallow = partial(pinned.model, "fm"), partial(pinned.model, head="shallow")


class Budget(Task):
    name, terms, minutes = "budget", ("auc", "ceiling", "parameter", "head", "fm", "mlp"), 10
    inputs = (
        Input("model", ("lr", "fm", "mlp", "fibinet"), start="fibinet"),
        Input("dim", tuple("123456"), start="6"),
        Input("sharing", SHARING, start="all"),
        Input("head", ("deep", "shallow"), start="deep"),
        Input("auc"),
    )

    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        rank, self.seed = self.draw(2, 4), self.draw(0, 999_999)
        self.world = worlds.dot_products(self.seed, FIELDS, rank)
        self.target = math.floor(100 * ((ceiling(self.world) or 0) - 0.022)) / 100
        # It leaves room for a spare dimension: with none, training now and then gets stuck.
        self.budget = self._size(pinned.model("fm", dim=rank + 1)) + self.draw(5, 25)

    def facts(self, t: Text) -> dict[str, Any]:
        return {"target": self.target, "budget": self.budget}

    def option(self, t: Text, name: str, option: str) -> str:
        return MODELS[option].title if name == "model" else super().option(t, name, option)

    def _size(self, model: ModelSettings) -> int:
        return total(FIELDS, sum(self.world.sizes), model)

    def _model(self, answer: Answer) -> ModelSettings:
        model, dim = answer["model"], int(answer["dim"])
        return pinned.model(model, dim=dim, sharing=answer["sharing"], head=answer["head"])

    def requests(self, answer: Answer) -> list[Request]:
        return [Request(self.world, self._model(answer), pinned.training(self.seed, RATE))]

    def fault(self, answer: Answer, runs: Sequence[Run]) -> str | None:
        model, read = runs[0].key.model, decimal(answer["auc"])
        if self._size(model) > self.budget:
            return "head" if "head" in MODELS[model.model].formulas(model) else "over"
        if read is None or not abs(read - runs[0].test_auc[0]) <= AGREE:
            return "misread"
        if read < self.target:
            return {"lr": "additive", "fibinet": "newer"}.get(model.model, "short")
        return None

    def figure(self, attempt: Attempt) -> Figure:
        auc = float(attempt.runs[0].test_auc[0]) if attempt.runs else None
        model = self._model(attempt.answer)
        return pictures.budget(attempt.t, self.world, model, auc, self.target, self.budget)


class Gap(Task):
    name, terms, minutes = "gap", ("auc", "seed", "verdict", "fm"), 6
    inputs = (Input("seeds", ("1", str(SEEDS)), start="1"), Input("winner", ("a", "b", "neither")))
    RIVALS = (
        (_shallow(dim=3), _shallow(dim=3, ratio=4)),
        (_shallow(), _shallow(ratio=4)),
        (_fm(dim=3), _shallow(dim=2, sharing="interaction")),
        (_fm(dim=2), _fm(dim=3)),
        (_fm(dim=2), _shallow(dim=6, sharing="interaction")),
    )

    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self.models = list(self.RIVALS[self.draw(0, len(self.RIVALS) - 1)])
        self.models = self.models[:: self.draw(0, 1) or -1]
        self.seed = self.draw(0, 999_000)
        self.world = worlds.dot_products(self.seed, FIELDS, 3)

    def requests(self, answer: Answer) -> list[Request]:
        training = pinned.training(self.seed, RATE, int(answer["seeds"]))
        return [Request(self.world, model, training) for model in self.models]

    def fault(self, answer: Answer, runs: Sequence[Run]) -> str | None:
        gap, margin = gap_and_margin(runs, self.world.test.y)
        if math.isinf(margin):
            return "one_seed"
        if answer["winner"] == "neither":
            return None if abs(gap) < margin * CLOSE else "real"
        if abs(gap) < margin / CLOSE:
            return "luck"
        return None if (gap > 0) == (answer["winner"] == "a") else "sign"

    def figure(self, attempt: Attempt) -> Figure:
        return pictures.gap(attempt.t, self.world, self.models, attempt.runs)
