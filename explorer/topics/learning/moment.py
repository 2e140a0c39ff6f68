"""What the pictures of How it learns draw: a stepwise run, stopped after one of its steps."""

from dataclasses import dataclass
from functools import cached_property

from explorer.data.names import Names
from explorer.settings import Settings
from explorer.text import Text
from explorer.topics.learning.tiny_fm import DIM, VALUES, run_at
from explorer.training.stepwise import Step, StepwiseRun


def whole_percent(chance: float) -> str:
    """Never rounded to a certainty."""
    written = f"{chance:.0%}"
    return {"0%": "<1%", "100%": ">99%"}.get(written, written)


def points(difference: float) -> int:
    """Between two chances."""
    return round(100 * difference)


@dataclass(frozen=True, eq=False)
class Moment:
    t: Text
    run: StepwiseRun
    count: int  # of the step on screen, from 1. At 0 there has been none.
    followed: tuple[int, int] = (0, 0)  # (field, entry) of the number whose push is worked out
    withheld: bool = False  # the step's pushes, and all that follows from them, are not yet shown
    live: bool = False  # on its page, where its buttons work

    @staticmethod
    def of(t: Text, settings: Settings, withheld: bool = False, live: bool = False) -> "Moment":
        view = settings.view
        run = run_at(view.sgd_rate)
        count = min(view.frame or 0, len(run.steps))
        return Moment(t, run, count, divmod(view.sgd_number, DIM), withheld, live)

    @property
    def step(self) -> Step:
        assert self.count
        return self.run.steps[self.count - 1]

    @property
    def frame(self) -> int:
        """How many steps the weights on screen have taken."""
        return max(0, self.count - self.withheld)

    @cached_property
    def values(self) -> tuple[list[str], list[str]]:
        """Each field's, by name."""
        names = Names(self.run.dataset, self.t)
        return names.values(0)[:VALUES], names.values(1)[:VALUES]

    @property
    def present(self) -> list[str]:
        """The impression's values."""
        return [names[k] for names, k in zip(self.values, self.step.ids, strict=True)]
