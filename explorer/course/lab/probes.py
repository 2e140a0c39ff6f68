"""Tasks 6 and 7: what has a trained model learned?"""

from collections.abc import Sequence

import numpy as np

from explorer.analysis.cache import analysed
from explorer.analysis.importance import field_importance, true_importance
from explorer.course.lab import pinned, worlds
from explorer.course.lab.task import Answer, Attempt, Input, Task
from explorer.data.dataset import all_pairs
from explorer.data.names import Names
from explorer.draw.figure import Figure
from explorer.settings import Settings
from explorer.text import Text
from explorer.topics.probe import gates, truth
from explorer.training.request import Request
from explorer.training.run import Run

FIELDS, RATE = 6, 0.03
TIE = 0.015  # mean gates this close count as level, and either reading of them is accepted
SHUT = 0.004  # a lower gate is written .00, so it is plainly higher than no other


class Secret(Task):
    name, terms, minutes = "secret", ("pair", "logit", "fm"), 5
    PAIRS = tuple(f"{i}_{j}" for i, j in all_pairs(FIELDS))
    MODELS = (pinned.model("lr"), pinned.model("fibinet", sharing="interaction"))
    inputs = (Input("pairs", PAIRS, several=True),)

    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        places = sorted(self.rng.choice(len(self.PAIRS), self.draw(2, 3), replace=False))
        self.planted, self.seed = {self.PAIRS[n] for n in places}, self.draw(0, 999_999)
        self.world = worlds.planted(self.seed, FIELDS, [all_pairs(FIELDS)[n] for n in places])

    def option(self, t: Text, name: str, option: str) -> str:
        return Names(self.world, t).pairs[self.PAIRS.index(option)]

    def requests(self, answer: Answer) -> list[Request]:
        return [Request(self.world, m, pinned.training(self.seed, RATE)) for m in self.MODELS]

    def fault(self, answer: Answer, runs: Sequence[Run]) -> str | None:
        named = set(answer["pairs"].split(","))
        if named == self.planted:
            return None
        return "missing" if named < self.planted else "extra" if named > self.planted else "other"

    def figure(self, attempt: Attempt) -> Figure:
        return truth.pairs(
            attempt.t, Settings(), self.world, attempt.runs or self.MODELS, attempt.solved
        )


class Gates(Task):
    name, terms, minutes = "gates", ("senet", "gate", "relu", "auc"), 7
    inputs = (Input("field", (*map(str, range(FIELDS)), "none")),)
    edition = "-2"
    SENET_START = 0.5

    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        a, b, c, d, *_ = self.rng.permutation(FIELDS).tolist()
        self.seed, gate = self.draw(0, 999_999), "relu" if self.draw(0, 3) else "sigmoid"
        self.model = pinned.model(
            gate=gate, senet_bias=gate == "sigmoid", senet_start=self.SENET_START
        )
        pairs = [(min(pair), max(pair)) for pair in ((a, b), (c, d))]
        self.world = worlds.planted(self.seed, FIELDS, pairs)

    def option(self, t: Text, name: str, option: str) -> str:
        return t("lab.gates.none") if option == "none" else Names(self.world, t).field(int(option))

    def requests(self, answer: Answer) -> list[Request]:
        return [Request(self.world, self.model, pinned.training(self.seed, RATE))]

    def measure(self, run: Run) -> tuple[np.ndarray, np.ndarray]:
        """Each field's mean gate, and whether it matters."""
        measured = analysed(field_importance, run, self.world).gates
        assert measured is not None and self.world.truth is not None
        return measured.mean[0], true_importance(self.world.truth, FIELDS) > 0

    def fault(self, answer: Answer, runs: Sequence[Run]) -> str | None:
        gates, matters = self.measure(runs[0])
        idle = gates[~matters].max()
        if answer["field"] == "none":
            return None if gates[matters].min() > max(SHUT, idle - TIE) else "importance"
        if not matters[field := int(answer["field"])]:
            return "worthless"
        return None if gates[field] < idle + TIE else "honest"

    def figure(self, attempt: Attempt) -> Figure:
        return gates.gates(attempt.t, self.world, attempt.runs, awaited=[self.model.gate])
