"""The AUC within users: each user's own AUC, averaged by their rows. It is often called GAUC."""

import re
from typing import NamedTuple

import numpy as np

from explorer.analysis.ordering import Heaps, edges_for
from explorer.analysis.scoring import Report, logits_on_test, quiet
from explorer.data.auc import auc
from explorer.data.dataset import Dataset
from explorer.training.run import Run

USER = re.compile(r"(user|visitor|customer|member|用户)[\W_]*(id)?|uid", re.IGNORECASE)
BUSIEST, LEAST_CLICKS = 12, 5  # the users from whom two are shown, and what each heap must hold


class Within(NamedTuple):
    auc: float  # NaN if no user counts
    counted: int  # users
    left_out: int  # users who clicked always or never, and so have no AUC


def auc_within(scores: np.ndarray, y: np.ndarray, users: np.ndarray) -> Within:
    users = np.unique(users, return_inverse=True)[1]
    levels = np.unique(scores, return_inverse=True)[1]
    # In the order of user and then score, tied rows share the mean of their places.
    _, tie, ties = np.unique(users * len(scores) + levels, return_inverse=True, return_counts=True)
    rows, clicks = np.bincount(users), np.bincount(users, y)
    ranks = (ties.cumsum() - (ties - 1) / 2)[tie] - (rows.cumsum() - rows)[users]
    in_order = np.bincount(users, ranks * y) - clicks * (clicks + 1) / 2
    pairs = clicks * (rows - clicks)
    if not (both := pairs > 0).any():
        return Within(np.nan, 0, len(rows))
    mean = np.average(in_order[both] / pairs[both], weights=rows[both])
    return Within(float(mean), int(both.sum()), int((~both).sum()))


def user_field(dataset: Dataset) -> int | None:
    """The field whose name says that it tells users apart."""
    return next((i for i, one in enumerate(dataset.fields) if USER.fullmatch(one.name)), None)


def _click_rates(dataset: Dataset, field: int) -> np.ndarray:
    """[id] In the training rows, as if each id also had one click's worth of average rows."""
    ids, y, size = dataset.train.x[field], dataset.train.y, dataset.sizes[field]
    return (np.bincount(ids, y, size) + 1) / (np.bincount(ids, minlength=size) + 1 / y.mean())


class OneUser(NamedTuple):
    id: int
    click_rate: float
    auc: float
    heaps: Heaps


class WithinUsers(NamedTuple):
    overall: float
    within: Within
    pooled: int  # test rows with no id of their own, whose users cannot be told apart
    user_alone: tuple[float, float] | None  # both AUCs of the user's click rate in training
    examples: list[OneUser]  # of the busiest, those who are scored lowest and highest


def within_users(
    run: Run, dataset: Dataset, field: int | None, report: Report = quiet
) -> WithinUsers:
    """Without a field, the users are the groups by which the rows were split."""
    logits, (x, y, groups) = logits_on_test(run, dataset), dataset.test
    users = groups if field is None else x[field]
    assert users is not None
    overall, alone = auc(logits, y), None
    if field is not None:
        named, rates = (
            users < len(dataset.fields[field].values),
            _click_rates(dataset, field)[users],
        )
        alone = auc(rates, y), auc_within(rates[named], y[named], users[named]).auc
        logits, y, users = logits[named], y[named], users[named]
    ids, users, rows = np.unique(users, return_inverse=True, return_counts=True)
    clicks, means = np.bincount(users, y), np.bincount(users, logits) / rows
    mixed = np.flatnonzero(np.minimum(clicks, rows - clicks) >= LEAST_CLICKS)
    busiest = sorted(mixed[np.argsort(-rows[mixed])[:BUSIEST]], key=means.__getitem__)

    def example(k: int) -> OneUser:
        theirs = logits[users == k], y[users == k]
        heaps = Heaps.of(*theirs, edges_for(logits, bins=20))
        return OneUser(int(ids[k]), clicks[k] / rows[k], auc(*theirs), heaps)

    return WithinUsers(
        overall,
        auc_within(logits, y, users),
        len(dataset.test.y) - len(y),
        alone,
        [example(k) for k in (busiest[0], busiest[-1])] if len(busiest) > 1 else [],
    )
