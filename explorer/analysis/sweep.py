"""One setting at several values: which runs that takes, and what changes by more than luck."""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

from explorer.analysis.comparison import Comparison, lineup
from explorer.analysis.standing import verdict
from explorer.data import SOURCES, UPLOAD, load
from explorer.data.dataset import Dataset
from explorer.models import MODELS
from explorer.models.identity import in_use
from explorer.models.names import model_name
from explorer.settings import KIND, SYMBOLS, ModelSettings, Settings
from explorer.text import Text, UserError
from explorer.training.request import Request

LETTERS = {"fields": "F", **SYMBOLS}


def sweep_requests(dataset: Dataset, settings: Settings) -> list[Request]:
    """The line-up at each value. F and the rows give each value a data set of its own."""
    return [one for data in _datasets(dataset, settings) for one in lineup(data, settings)]


def _datasets(dataset: Dataset, settings: Settings) -> list[Dataset]:
    data, view, source = settings.data, settings.view, SOURCES[settings.data.data]
    if view.sweep == "rows":
        if not source.made_up:
            raise UserError("sweep.fixed_rows")
        return [load(data.replace(rows=rows)) for rows in sorted(view.sweep_rows)]
    if view.sweep != "fields":
        return [dataset]
    most = data.fields if data.data == UPLOAD else source.most_fields
    counts = sorted({min(max(n, source.least_fields), most) for n in view.sweep_values})
    if data.data == UPLOAD:
        return [dataset if n == most else dataset.first(n) for n in counts]
    return [load(data.replace(fields=n)) for n in counts]


class Line(NamedTuple):
    model: ModelSettings  # with the swept setting the same in every line
    places: list[int]  # in the comparison, from the lowest value up
    flat: bool  # the model does not read the setting, so one run stands for every value


class Change(NamedTuple):
    """From one entry of the comparison to another."""

    start: int
    end: int
    gain: float
    margin: float
    decided: bool


@dataclass(frozen=True, eq=False)
class Sweep:
    comparison: Comparison  # of every point, so the margins allow for how many there are
    setting: str

    def value(self, n: int) -> int:
        if self.setting in SYMBOLS:
            return self.comparison.models[n].get(self.setting)
        dataset = self.comparison.dataset_of(n)
        return len(dataset.train.y if self.setting == "rows" else dataset.fields)

    @cached_property
    def lines(self) -> list[Line]:
        of_model, found = self.setting in SYMBOLS, dict[ModelSettings, Line]()
        for n, model in enumerate(self.comparison.models):
            entry = model.replace(**{self.setting: 0}) if of_model else model
            flat = of_model and self.setting not in in_use(model)
            found.setdefault(entry, Line(entry, [], flat)).places.append(n)
        return list(found.values())

    @cached_property
    def values(self) -> list[int]:
        return sorted({self.value(n) for line in self.lines if not line.flat for n in line.places})

    def change(self, start: int, end: int) -> Change:
        return Change(start, end, *self.comparison.verdicts[end, start])

    def steps(self, line: Line) -> list[Change]:
        """From each of its values to each higher one."""
        return [self.change(*pair) for pair in combinations(line.places, 2)]

    def rise(self, line: Line) -> Change | None:
        """From the first value that a higher one beats, to the first that is enough."""
        rises = [step for step in self.steps(line) if step.decided and step.gain > 0]
        beaten = {step.start for step in rises}
        from_first = [step for step in rises if step.start == rises[0].start]
        return min(from_first, key=lambda step: step.end in beaten, default=None)

    def fall(self, line: Line) -> Change | None:
        falls = (step for step in self.steps(line) if step.decided and step.gain < 0)
        return min(falls, key=lambda step: step.gain, default=None)

    @property
    def mode(self) -> str:
        """The setting in which alone the lines differ, if it is a mode and the data is swept."""
        first = self.lines[0].model
        mode = MODELS[first.model].mode
        if self.setting in SYMBOLS or not mode or len(self.lines) < 2:
            return ""
        alike = (one.model == first.replace(**{mode: one.model.get(mode)}) for one in self.lines)
        return mode if all(alike) else ""


def line_name(t: Text, sweep: Sweep, line: Line) -> str:
    return model_name(t, line.model, [one.model for one in sweep.lines])


def value_name(t: Text, sweep: Sweep, n: int) -> str:
    if sweep.setting == "rows":
        return t("sweep.rows", rows=sweep.value(n))
    return f"{LETTERS[sweep.setting]}\N{NO-BREAK SPACE}=\N{NO-BREAK SPACE}{sweep.value(n)}"


def point_name(t: Text, sweep: Sweep, line: Line, n: int) -> str:
    at = [] if line.flat else [value_name(t, sweep, n)]
    return t("list.comma").join([line_name(t, sweep, line), *at])


def findings(t: Text, sweep: Sweep) -> list[tuple[str, list[Change]]]:
    """Sentences about the setting, each with the changes that it states. The main one is first."""
    c, lines = sweep.comparison, [line for line in sweep.lines if len(line.places) > 1]
    if not lines:
        key = "sweep.one_value" if sweep.values else "train.no_sweep"
        return [(t(key, label=t(f"options.label.{sweep.setting}")), [])]
    if not c.complete or c.obstacle:
        names = {n: point_name(t, sweep, line, n) for line in sweep.lines for n in line.places}
        return [(verdict(t, c, names=[names[n] for n in sorted(names)]), [])]
    if sweep.mode:
        return [_between_modes(t, sweep), *(_along(t, sweep, line) for line in lines)]
    found = [_along(t, sweep, line) for line in lines]
    if len(found) > 1 and not any(change.decided for _, stated in found for change in stated):
        ends = (value_name(t, sweep, n) for n in (lines[0].places[0], lines[0].places[-1]))
        found.insert(0, (t("sweep.all_flat", **dict(zip(("start", "end"), ends, strict=True))), []))
        return found
    return sorted(found, key=lambda one: not one[1][0].decided)


def _facts(t: Text, sweep: Sweep, change: Change) -> dict[str, object]:
    start, end = (value_name(t, sweep, n) for n in change[:2])
    return {"start": start, "end": end, "gap": abs(change.gain), "margin": change.margin}


def _widest(changes: list[Change]) -> Change:
    return max(changes, key=lambda change: abs(change.gain))


def _along(t: Text, sweep: Sweep, line: Line) -> tuple[str, list[Change]]:
    name, rise, fall = line_name(t, sweep, line), sweep.rise(line), sweep.fall(line)
    if not (stated := sorted(filter(None, (rise, fall)))):
        widest = _widest(sweep.steps(line))
        whole = widest._replace(start=line.places[0], end=line.places[-1])
        return t("sweep.flat", name=name, **_facts(t, sweep, whole)), [widest]
    said = [
        t("sweep.gains" if one is rise else "sweep.loses", name=name, **_facts(t, sweep, one))
        for one in stated
    ]
    if rise and not fall:
        later = [step for step in sweep.steps(line) if step.start >= rise.end]
        if later and not any(one.decided for one in later):
            stated.append(widest := _widest(later))
            said.append(t("sweep.enough", **_facts(t, sweep, widest)))
    return t("sweep.between").join(said), stated


def _between_modes(t: Text, sweep: Sweep) -> tuple[str, list[Change]]:
    """The first of the modes against the last, at the lowest value and at the highest."""
    mode = sweep.mode
    first, *_, last = sorted(
        sweep.lines, key=lambda one: KIND[mode].options.index(one.model.get(mode))
    )
    names = [t(f"options.{mode}.{line.model.get(mode)}") for line in (first, last)]
    stated, said = [sweep.change(last.places[k], first.places[k]) for k in (0, -1)], []
    for change in stated:
        a, b = names if change.gain > 0 else names[::-1]
        facts = _facts(t, sweep, change) | {"a": a, "b": b}
        said.append(t("sweep.beats" if change.decided else "sweep.level", **facts))
    leaders = {"first" if one.gain > 0 else "last" for one in stated if one.decided}
    if len(leaders) == 1 and (moral := f"sweep.{mode}.{leaders.pop()}") in t:
        said.insert(0, t(moral))
    return t("sweep.between").join(said), stated
