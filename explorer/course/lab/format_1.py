"""The tasks that have changed since format 1, as `recheck` still marks them."""

from collections.abc import Sequence

from explorer.course.lab import probes
from explorer.course.lab.task import Answer
from explorer.training.run import Run

TIE, SHUT = 0.015, 0.002


class Gates(probes.Gates):
    """It asked for a worthless field whose gate is as high as that of one that matters."""

    SENET_START = 0.0

    def fault(self, answer: Answer, runs: Sequence[Run]) -> str | None:
        gates, matters = self.measure(runs[0])
        lowest = gates[matters].min()
        if answer["field"] == "none":
            ordered = lowest > SHUT and gates[~matters].max() < lowest + TIE
            return None if ordered else "importance"
        if matters[field := int(answer["field"])]:
            return "matters"
        return None if gates[field] > lowest - TIE else "honest"
