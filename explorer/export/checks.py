"""What must be true of a saved run before any page sees it. A failure is a ValueError."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from explorer.data import market
from explorer.data.dataset import ID, MOST_VALUES, Dataset
from explorer.data.date_parts import DATE_PARTS
from explorer.data.truth import Truth
from explorer.export.implied import with_spelling
from explorer.models import build
from explorer.models.counts import total_for
from explorer.settings import KIND
from explorer.settings.limits import MB, limits
from explorer.settings.table_ranges import DATE_ORDERS, DECIMAL_MARKS, SEPARATORS
from explorer.text import UserError
from explorer.training import cost
from explorer.training.automatic import penalties
from explorer.training.run import Run, RunKey

MOST_CHECKPOINTS = 1_000
MOST_IN_A_TERM = 3  # fields, of a world's rule
LARGE = 1e30


def require(fact: object) -> None:
    if not fact:
        raise ValueError("a saved run fails a check")


def check_array(
    array: np.ndarray, shape: Iterable[int], kind: type, low: float = -LARGE, high: float = LARGE
) -> None:
    require(array.shape == tuple(shape) and np.issubdtype(array.dtype, kind))
    require(array.size == 0 or low <= array.min().item() <= array.max().item() <= high)  # no NaN


def check_texts(texts: Iterable[Any]) -> None:
    "".join(texts).encode()  # raises for anything but well-formed text


def check_dataset(dataset: Dataset, fields: int) -> None:
    require(len(dataset.fields) == len({field.name for field in dataset.fields}) == fields)
    for name, values in dataset.fields:
        check_texts([name, *values])
        require(len(set(values)) == len(values) <= MOST_VALUES)
    for x, y, groups in dataset.parts:
        check_array(y, [y.size], np.float32)
        require(np.unique(y).tolist() == [0, 1] and len(x) == fields)
        for ids, size in zip(x, dataset.sizes, strict=True):
            check_array(ids, y.shape, ID, 0, size - 1)
        if groups is not None:
            check_array(groups, y.shape, np.integer, 0)
    if dataset.truth is not None:
        _check_truth(dataset.truth, dataset)
    if dataset.bids is not None:
        require(dataset.truth and dataset.fields == market.FIELDS)
        check_array(dataset.bids, [market.SIZES[market.AD]], np.float64, 0.01, 1_000)


def _check_truth(truth: Truth, dataset: Dataset) -> None:
    values = {i: len(field.values) for i, field in enumerate(dataset.fields)}
    require(abs(truth.bias) < LARGE and not dataset.private)
    for fields, term in truth.terms.items():
        check_array(term, [values[i] for i in fields], np.float64)
        require(list(fields) == sorted(set(fields)) and len(fields) <= MOST_IN_A_TERM)
    for i, shares in truth.shares.items():
        check_array(shares, [values[i]], np.float64, 0, 1)
        require(np.isclose(shares.sum(), 1))
    for part in dataset.parts:  # a rule has no entry for the unseen value
        require((part.x.max(axis=1) < list(values.values())).all())


def check_logits(logits: np.ndarray, key: RunKey, dataset: Dataset) -> None:
    check_array(logits, [key.train.seeds, len(dataset.test.y)], np.float16)


def check_run(run: Run, dataset: Dataset) -> None:
    _, model, train = run.key
    seeds, (steps, *lines) = train.seeds, run.curves
    check_array(steps, [steps.size], np.int64, 0, train.steps or KIND["steps"].high)
    require(1 < len(steps) <= MOST_CHECKPOINTS and (np.diff(steps) > 0).all())
    for line, highest in zip(lines, (1, LARGE, LARGE), strict=True):
        check_array(line, [seeds, len(steps)], np.float64, 0, highest)
    check_array(run.best, [seeds], np.int64, 0, len(steps) - 1)
    require((run.chosen_l2 is not None) == (len(penalties(dataset, train)) > 1))
    require(0 <= run.l2 <= KIND["l2"].high)
    check_array(run.test_auc, [seeds], np.float64, 0, 1)
    check_array(run.test_log_loss, [seeds], np.float64, 0)
    check_array(run.calibration, [seeds], np.float64, 0)
    check_logits(run.test_logits, run.key, dataset)
    frames = run.history_steps.size
    check_array(run.history_steps, [frames], np.int64, 0, run.steps)
    require(frames < len(steps) and (np.diff(run.history_steps) > 0).all())

    # Nothing is built until the file is known to hold as many weights as its settings claim.
    held = sum(array.size for array in run.weights.values())
    require(seeds * total_for(run.sizes, model) <= held)
    if (needs := cost.estimate(dataset, model, train).bytes) > limits().run_bytes:
        most = limits().run_bytes // MB
        raise UserError("export.error.model_too_large", needs=needs // MB + 1, most=most)
    state = build(run.sizes, model).state_dict()
    require(state.keys() == run.weights.keys() == run.history.keys())
    for name, tensor in state.items():
        kind = tensor.numpy().dtype.type  # a user's model may keep whole numbers, too
        check_array(run.weights[name], [seeds, *tensor.shape], kind)
        halved = np.float16 if tensor.is_floating_point() else kind
        check_array(run.history[name], [frames, *tensor.shape], halved)
    # The weights must still mean what they meant when they were saved.
    logits = run.models().predict(dataset.test.x[:, :16])
    require(np.allclose(logits, run.test_logits[:, :16], rtol=0.01, atol=0.01))


def check_encoding(encoding: list[dict[str, Any]], dataset: Dataset) -> None:
    from explorer.data.table.spelling import DATE_NUMBERS, LIST_MARKS  # loads pandas

    for spec, field in zip(encoding, dataset.fields, strict=True):
        require((spec["name"], spec["values"]) == (field.name, list(field.values)))
        check_texts([spec["column"], *spec.get("habits", ())])
        require(all(isinstance(spec.get(key, False), bool) for key in ("flag", "percent")))
        _check_spelling(**with_spelling(spec)["spelling"])
        if spec["kind"] in ("number", "date") or "decimal" in spec:
            require(spec["decimal"] in DECIMAL_MARKS)
        if spec["kind"] == "category":
            require(isinstance(spec["whole"], bool))
            check_texts([spec["unit"]] if "decimal" in spec else [])
        elif spec["kind"] == "list":
            require(spec["separator"] in LIST_MARKS)
            check_texts([spec["tag"]])
        elif spec["kind"] == "number":
            edges = np.array(spec["edges"], float)
            check_array(edges, [len(spec["labels"]) - 1], float, -np.inf, np.inf)
            check_texts([spec["unit"], *spec["labels"]])
            require(spec["edges"] == sorted(edges.tolist()))
        else:
            require(spec["kind"] == "date" and spec["part"] in DATE_PARTS)
            require(spec["format"] in ("clock", "month", *DATE_ORDERS, *DATE_NUMBERS))


def _check_spelling(
    separator: str, charset: str | None, names: Any, shapes: Any, odd: Any, rare: int, blank: bool
) -> None:
    require(all(isinstance(one, list) for one in (names, shapes, odd)) and separator in SEPARATORS)
    check_texts([charset or "", *names, *shapes])
    require(all(isinstance(number, int) for number in [*odd, rare, blank]))
