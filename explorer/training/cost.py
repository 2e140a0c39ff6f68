"""What a run will cost, estimated from formulas before anything is allocated."""

from typing import NamedTuple

from explorer.data.dataset import Dataset
from explorer.limits import MB, limits
from explorer.models import MODELS
from explorer.models.counts import count, evaluate, symbols
from explorer.settings import ModelSettings, TrainSettings
from explorer.text import UserError
from explorer.training.metrics import ROWS_AT_ONCE

CHECKPOINTS = 16
CURVE_ROWS = 10_000  # the most validation rows that a curve is measured on
TRAIN_SAMPLE = 2_000  # the rows that the training loss is measured on
HISTORY_BYTES = 4 * MB  # a large model keeps fewer checkpoints for its replay
GROUP_BYTES = 6 * MB  # seeds share a pass only while its activations stay near the CPU's cache

# Seconds on one core, fitted by benchmarks/estimates.py.
PER_STEP, PER_ACTIVATION, PER_PRODUCT, PER_PARAMETER = 4e-4, 1.2e-9, 1e-10, 3e-9


class Cost(NamedTuple):
    seconds: float
    bytes: int
    group: int  # how many seeds train in one pass


def estimate(dataset: Dataset, model: ModelSettings, train: TrainSettings) -> Cost:
    shape = len(dataset.sizes), sum(dataset.sizes), model
    parts = {part: formula.value for part, formula in count(*shape).items()}
    parameters, head = sum(parts.values()), parts.get("head", 0)
    activations = evaluate(MODELS[model.model].activations, symbols(*shape)).value
    activations += 4 * sum(model.hidden) if head else 0

    one_pass = 4 * activations * max(train.batch, ROWS_AT_ONCE)
    group = min(train.seeds, max(1, GROUP_BYTES // one_pass))
    # Per seed: the weights, their gradients, Adam's two moments, the best weights, and the logits.
    memory = train.seeds * (24 * parameters + 8 * len(dataset.test.y))
    memory += 2 * group * one_pass + min(HISTORY_BYTES, 2 * CHECKPOINTS * parameters)

    scored = CHECKPOINTS * (min(len(dataset.valid.y), CURVE_ROWS) + TRAIN_SAMPLE)
    rows = train.steps * train.batch + (scored + len(dataset.test.y)) / 3  # no backward pass
    per_seed = rows * (PER_ACTIVATION * activations + PER_PRODUCT * head)
    per_seed += train.steps * PER_PARAMETER * parameters
    passes = rows / train.batch * -(-train.seeds // group)
    return Cost(passes * PER_STEP + train.seeds * per_seed, memory, group)


def require_room(cost: Cost) -> None:
    """Refuse a run past this host's limits."""
    most = limits()
    if cost.bytes > most.run_bytes:
        raise UserError("errors.too_large", needs=cost.bytes // MB + 1, limit=most.run_bytes // MB)
    if cost.seconds > most.run_seconds:
        raise UserError("errors.too_long", needs=int(cost.seconds) + 1, limit=most.run_seconds)
