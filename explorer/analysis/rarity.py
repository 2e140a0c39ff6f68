"""A model's error on the test rows, by how often training saw each row's id in one field."""

from typing import NamedTuple

import numpy as np

from explorer.analysis.scoring import Report, logits_on_test, quiet
from explorer.data.dataset import Dataset
from explorer.data.truth import sigmoid
from explorer.training.metrics import log_loss
from explorer.training.run import Run

FROM = (0, 1, 10, 100, 1_000)  # times seen, at which each band begins
RARE = 100  # an id that was seen fewer times
LEAST_ROWS = 30  # in a band that is scored


class Band(NamedTuple):
    least: int  # times seen. 0: a new id, or one that was too rare to get an id of its own
    most: int | None
    rows: np.ndarray  # of the test part


def busiest_field(dataset: Dataset) -> int:
    """The one with the most values."""
    return int(np.argmax(dataset.sizes))


def pools(dataset: Dataset, field: int) -> bool:
    """Training rows with rare values share the id of the new ones."""
    return bool(dataset.train.x[field].max() == dataset.sizes[field] - 1)


def bands(dataset: Dataset, field: int) -> list[Band]:
    seen = np.bincount(dataset.train.x[field], minlength=dataset.sizes[field])
    seen[-1] = 0
    place = np.digitize(seen, FROM[1:])[dataset.test.x[field]]
    found = (
        Band(least, beyond and beyond - 1, np.flatnonzero(place == k))
        for k, (least, beyond) in enumerate(zip(FROM, [*FROM[1:], None], strict=True))
    )
    return [band for band in found if len(band.rows) >= LEAST_ROWS]


def has_rare_ids(dataset: Dataset, field: int) -> bool:
    return any(band.least < RARE for band in bands(dataset, field))


def errors(run: Run, dataset: Dataset, field: int, report: Report = quiet) -> np.ndarray:
    """[band] The mean distance from the true chance, over the mean true chance.

    Without a truth, it is the log loss over that of always saying the training rows' click rate.
    """
    logits, (x, y, _) = logits_on_test(run, dataset), dataset.test
    rate = dataset.train.y.mean(dtype=float)

    def error(rows: np.ndarray) -> float:
        if dataset.truth:
            true = dataset.truth.probability(x[:, rows])
            return np.abs(sigmoid(logits[rows]) - true).mean() / true.mean()
        constant = np.full(len(rows), np.log(rate / (1 - rate)))
        model, guess = log_loss(np.stack([logits[rows], constant]), y[rows].astype(float))
        return model / guess

    return np.array([error(band.rows) for band in bands(dataset, field)])
