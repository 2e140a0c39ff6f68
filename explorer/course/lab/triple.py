"""Task 9: a rule of three fields, which no sum of pairs can learn."""

from collections.abc import Sequence

import numpy as np

from explorer.analysis.cache import analysed
from explorer.analysis.importance import field_importance
from explorer.course.lab import pinned, worlds
from explorer.course.lab.task import Answer, Attempt, Input, Task
from explorer.data.names import Names
from explorer.draw import theme
from explorer.draw.cells import bar
from explorer.draw.figure import Figure
from explorer.draw.flow import card, column, equals, row, rule, table
from explorer.draw.part import Part
from explorer.draw.theme import MUTED, number
from explorer.draw.words import label, note, text, title
from explorer.text import Text
from explorer.topics.probe.truth import untrained
from explorer.training.metrics import ceiling
from explorer.training.request import Request
from explorer.training.run import Run

FIELDS, RATE, STEPS = 7, 0.05, 300
SEEDS = 5  # about one seed in 35 of the right model misses the triple
BASELINE = pinned.model("fm")
# None has an MLP or SENET, which would mix more than two fields.
RIVALS = {
    "wide": pinned.model("fm", dim=16),
    "bilinear": pinned.model(sharing="interaction", head="shallow", senet=False),
    "one_layer": pinned.model("dcn-v2", head="shallow", layers=1),
    "two_layers": pinned.model("dcn-v2", head="shallow", layers=2),
}


class Triple(Task):
    name, terms, minutes = "triple", ("fm", "cross", "ceiling", "shuffle"), 7
    inputs = (
        Input("model", tuple(RIVALS), start="wide"),
        Input("fields", tuple(map(str, range(FIELDS))), several=True),
    )

    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        a, b, *rest = self.rng.permutation(FIELDS).tolist()
        self.pair, self.triple = (min(a, b), max(a, b)), tuple(sorted(rest[:3]))
        self.seed = self.draw(0, 999_999)
        self.world = worlds.three_way(self.seed, FIELDS, self.pair, self.triple)

    def option(self, t: Text, name: str, option: str) -> str:
        if name == "fields":
            return Names(self.world, t).field(int(option))
        return super().option(t, name, option)

    def requests(self, answer: Answer) -> list[Request]:
        training = pinned.training(self.seed, RATE, SEEDS, steps=STEPS)
        return [Request(self.world, one, training) for one in (BASELINE, RIVALS[answer["model"]])]

    def fault(self, answer: Answer, runs: Sequence[Run]) -> str | None:
        if answer["model"] != "two_layers":
            return answer["model"]
        named = set(map(int, answer["fields"].split(",")))
        if named & set(self.pair):
            return "pair"
        if named - set(self.triple):
            return "worthless"
        return None if named == set(self.triple) else "missing"

    def figure(self, attempt: Attempt) -> Figure:
        """FM beside the student's model: its AUC, and what each field is worth to it."""
        t, names = attempt.t, Names(self.world, attempt.t)
        titles = t("lab.triple.baseline"), self.option(t, "model", attempt.answer["model"])
        best = ceiling(self.world) or 0
        top = t("train.ceiling", auc=number(best, 3))
        if not attempt.runs:
            cards = (card(title(name), note(top), untrained(t)) for name in titles)
            said = t("probe.untrained")
            return Figure("triple", said, equals(*cards), caveat=said)

        kept = [(run, int(run.curves.valid_auc.max(axis=1).argmax())) for run in attempt.runs]
        aucs = [float(run.test_auc[seed]) for run, seed in kept]
        lost = np.array([analysed(field_importance, r, self.world).lost[seed] for r, seed in kept])

        def panel(name: str, auc: float, values: np.ndarray) -> Part:
            lines = [
                [
                    label(field, 16, bold=attempt.solved and i in self.triple, most=110),
                    bar(value / (best - 0.5), theme.ORANGE, 270, 20),  # full: down to guessing
                    text(number(value), 16),
                ]
                for i, (field, value) in enumerate(zip(names.fields, values, strict=True))
            ]
            said = column(text(t("train.test_auc"), 17, bold=True), text(top, 16, MUTED), gap=0)
            score = row(said, text(number(auc, 3), 28, bold=True), spread=True, wraps=False)
            parts = title(name), score, rule(), note(t("lab.triple.lost"))
            return card(*parts, table(lines, "rlr", pitch=32))

        body = equals(*map(panel, titles, aucs, lost))
        body.record(t("train.test_auc"), [*aucs, best], [*titles, t.items("lab.budget.levels")[1]])
        body.record(t("lab.triple.lost"), lost, titles, names.fields)
        facts = {"fm": number(aucs[0], 3), "auc": number(aucs[1], 3), "best": number(best, 3)}
        body.record(t("lab.gap.input.seeds"), SEEDS)
        return Figure("triple", t("lab.triple.summary", seeds=SEEDS, **facts), body)
