"""What a run will cost, estimated from formulas before anything is allocated."""

from dataclasses import replace
from math import ceil
from typing import NamedTuple

from explorer.data.dataset import Dataset
from explorer.layers.backprop import Backprop
from explorer.layers.formulas import evaluate
from explorer.layers.versions import ROWS_AT_ONCE
from explorer.models import MODELS
from explorer.models.counts import count, symbols
from explorer.settings import KIND, ModelSettings, TrainSettings
from explorer.settings.limits import MB, limits
from explorer.text import UserError
from explorer.training.automatic import (
    FINALISTS,
    OPEN_ROUNDS,
    batch_rows,
    filled,
    first_length,
    penalties,
)
from explorer.training.thinning import rows_kept

CHECKPOINTS = 16
TRAIN_SAMPLE = 2_000  # the fewest rows that the training loss is measured on
SAMPLE_CLICKS = 100  # where clicks are rare, it takes more rows to hold this many
HISTORY_BYTES = 4 * MB  # a large model keeps fewer checkpoints for its replay
GROUP_BYTES = 16 * MB  # seeds share a pass only while its activations stay near the CPU's cache
LEAST_PIECE = 128  # rows


class Workload(NamedTuple):
    """What a run's time goes on."""

    calls: float  # of a layer, whatever its size
    activations: float
    multiplications: float  # in dense layers and matrices
    updates: float  # of a parameter


# For each, by how the gradients are found, on a core half as fast as that of docs/training.md
SECONDS = {
    "autograd": Workload(1.8e-4, 2e-9, 7.5e-11, 2e-8),
    "backprop": Workload(7.5e-5, 1.1e-9, 4e-11, 2e-8),
}


class Cost(NamedTuple):
    seconds: float = 0.0
    bytes: int = 0  # at its peak
    paused: int = 0  # of those, the bytes that it holds between steps
    group: int = 1  # how many seeds train in one pass


class Size(NamedTuple):
    """Of one seed's model. Activations and multiplications are for one row."""

    parameters: int
    layers: int
    activations: int
    multiplications: int
    stacks: bool  # it has a fast twin, so that seeds can share a pass
    engine: str  # a key of SECONDS

    @staticmethod
    def of(dataset: Dataset, model: ModelSettings) -> "Size":
        shape = len(dataset.sizes), sum(dataset.sizes), model
        parts = {part: formula.value for part, formula in count(*shape, dataset.sizes).items()}
        hidden = model.hidden if "head" in parts else ()
        fast = (card := MODELS[model.model]).fast
        return Size(
            sum(parts.values()),
            1 + len(parts) + len(hidden),
            evaluate(card.activations(model), symbols(*shape)).value + 6 * sum(hidden),
            sum(size for part, size in parts.items() if part not in ("embedding", "linear")),
            fast is not None,
            "backprop" if isinstance(fast, type) and issubclass(fast, Backprop) else "autograd",
        )

    def pass_bytes(self, batch: int) -> int:
        """The activations of a step, or of scoring, which keeps none for a backward pass."""
        return 4 * self.activations * max(batch, ROWS_AT_ONCE * 3 // 4)

    def pieces(self, batch: int) -> int:
        """Where even one seed outgrows the cache, its batch goes through in pieces."""
        return max(1, min(self.pass_bytes(batch) // GROUP_BYTES, batch // LEAST_PIECE))

    def group(self, seeds: int, batch: int) -> int:
        most = max(1, GROUP_BYTES // self.pass_bytes(batch)) if self.stacks else 1
        return ceil(seeds / ceil(seeds / most))


def sample_rows(dataset: Dataset) -> int:
    """How many training rows the training loss is measured on."""
    rows = len(dataset.train.y)
    enough = SAMPLE_CLICKS * rows // max(1, dataset.train.scarcer)
    return min(rows, max(TRAIN_SAMPLE, min(enough, len(dataset.valid.y))))


def work(dataset: Dataset, size: Size, train: TrainSettings) -> Workload:
    """Of training every seed once."""
    steps, batch = first_length(dataset, train), batch_rows(dataset, train)
    curve = len(dataset.valid.y) + sample_rows(dataset)
    scored = (min(CHECKPOINTS, steps) * curve + len(dataset.test.y)) / 3  # no backward pass
    passes = (steps + scored / ROWS_AT_ONCE) * ceil(train.seeds / size.group(train.seeds, batch))
    rows = train.seeds * (steps * batch + scored)
    updates = train.seeds * (steps + CHECKPOINTS) * size.parameters
    return Workload(
        passes * size.layers, rows * size.activations, rows * size.multiplications, updates
    )


class Length(NamedTuple):
    """A number of steps that a run may take, and the seconds that they would need."""

    steps: int
    trial: float  # for the first seed, with each penalty that may be tried. 0: there is no trial.
    final: float  # for all the seeds, after the trials

    @property
    def seconds(self) -> float:
        return self.trial + self.final


def lengths(dataset: Dataset, model: ModelSettings, train: TrainSettings) -> list[Length]:
    """The given steps. If they are open: ever longer ones, as far as this host's limit allows."""
    size, options = Size.of(dataset, model), len(penalties(dataset, train))
    first, at_once = first_length(dataset, train), trials_at_once(dataset, model, train)

    def seconds(steps: int, seeds: int) -> float:
        amounts = work(dataset, size, replace(train, steps=steps, seeds=seeds))
        return sum(n * each for n, each in zip(amounts, SECONDS[size.engine], strict=True))

    def length(k: int) -> Length:
        steps, tried = first << k, options if k < OPEN_ROUNDS else min(options, FINALISTS)
        trial = sum(seconds(steps, min(at_once, left)) for left in range(tried, 0, -at_once))
        # One seed's trial of one penalty is its result.
        return Length(steps, trial, seconds(steps, train.seeds) * (train.seeds * options > 1))

    open_steps = filled(dataset, model, train).steps is None
    rounds = (KIND["steps"].high // first).bit_length() if open_steps else 1
    ladder = [length(k) for k in range(rounds)]
    while ladder and _seconds(ladder) > limits().run_seconds:
        ladder.pop()
    return (
        ladder if len(ladder) * options > 1 else [Length(first, 0.0, seconds(first, train.seeds))]
    )


def _seconds(ladder: list[Length]) -> float:
    return sum(length.trial for length in ladder) + ladder[-1].final


def trials_at_once(dataset: Dataset, model: ModelSettings, train: TrainSettings) -> int:
    """Penalties share a pass as seeds do, as far as this host's memory allows."""
    most = Size.of(dataset, model).group(len(penalties(dataset, train)), batch_rows(dataset, train))
    sizes = {n: _memory(dataset, model, replace(train, seeds=n)) for n in range(2, most + 1)}
    return max((n for n in sizes if sizes[n].bytes <= limits().run_bytes), default=1)


def estimate(dataset: Dataset, model: ModelSettings, train: TrainSettings) -> Cost:
    """Where the steps are open, the time is for a run that doubles them once."""
    final, trial = (
        _memory(dataset, model, replace(train, seeds=seeds))
        for seeds in (train.seeds, trials_at_once(dataset, model, train))
    )
    seconds = _seconds(lengths(dataset, model, train)[:2])
    return Cost(
        seconds, max(final.bytes, trial.bytes), max(final.paused, trial.paused), final.group
    )


def _memory(dataset: Dataset, model: ModelSettings, train: TrainSettings) -> Cost:
    size, batch = Size.of(dataset, model), batch_rows(dataset, train)
    group, scored = size.group(train.seeds, batch), max(len(dataset.test.y), len(dataset.valid.y))
    # Each seed: its weights, Adam's two moments, the best weights and two copies being compared,
    # a shuffle of the train part, and its logits.
    held = train.seeds * (24 * size.parameters + 16 * len(dataset.train.y) + 16 * scored)
    held += 2 * len(dataset.sizes) * rows_kept(dataset, train.non_clicks) * (train.non_clicks < 1)
    held += 2 * min(HISTORY_BYTES, 2 * CHECKPOINTS * size.parameters)
    # One pass: its gradients, and its activations with theirs and the gaps between them.
    working = group * (8 * size.parameters + 3 * size.pass_bytes(batch))
    working += 8 * len(dataset.sizes) * scored  # the ids being scored
    working += 8 * MB  # the allocator holds some more, at any size
    return Cost(0.0, held + working, held, group)


def kept_bytes(dataset: Dataset, model: ModelSettings, train: TrainSettings) -> int:
    """The most that the finished run holds: weights, logits and curves, and a replay."""
    parameters = Size.of(dataset, model).parameters
    each = 4 * parameters + 2 * len(dataset.test.y) + 64 * CHECKPOINTS
    return train.seeds * each + min(HISTORY_BYTES, 2 * CHECKPOINTS * parameters)


def require_room(cost: Cost) -> None:
    """Refuse a run past this host's limits."""
    most = limits()
    if cost.bytes > most.run_bytes:
        raise UserError("errors.too_large", needs=cost.bytes // MB + 1, limit=most.run_bytes // MB)
    if cost.seconds > most.run_seconds:
        raise UserError("errors.too_long", needs=int(cost.seconds) + 1, limit=most.run_seconds)


def require_room_to_keep(size: int, room: int) -> None:
    """Refuse finished runs of this many bytes, if their cache is smaller."""
    if size > room:
        raise UserError("errors.too_large_to_keep", needs=size // MB + 1, limit=room // MB)
