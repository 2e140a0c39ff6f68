"""A field's embeddings: where they lie, which are close, and whether those are clicked alike."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from torch import Tensor

from explorer.analysis.scoring import correlation
from explorer.analysis.tables import FEW
from explorer.data.dataset import Dataset, Split
from explorer.layers.base import Model
from explorer.layers.plain import Embedding
from explorer.layers.versions import Versions
from explorer.models import MODELS, build
from explorer.settings import ModelSettings

MOST_COLUMNS = 12  # values of the other field, by which click rates are split
SEARCHED_ROWS = 40_000  # in which that other field is sought
CLEAR = 4.0  # standard deviations above what luck gives
FLATTEST, SHALLOWEST = 0.4, 0.5  # a ring's width over its length; its least radius over its most
LEAST_TO_CORRELATE = 10  # pairs of values


def _layer(model: Model) -> Embedding | None:
    layers = (layer for name, layer in model.named_modules() if name.endswith("embedding"))
    return next((layer for layer in layers if isinstance(layer, Embedding)), None)


@cache
def has_embeddings(model: str) -> bool:
    """LR has none, and nothing says which weights in a user's file are its embeddings."""
    return MODELS[model].file is None and bool(_layer(build((2, 2), ModelSettings(model), 0)))


def vectors(models: Versions[Model], i: int, ids: np.ndarray) -> np.ndarray:
    """[version, value, d] The embeddings of these values of field i."""

    def look_up(model: Model) -> Tensor:
        layer = _layer(model)
        assert layer is not None
        return layer.weight[(ids + int(layer.offsets[i])).tolist()]

    return models.each(look_up).numpy().astype(float)


def reach(models: Versions[Model]) -> np.ndarray:
    """[version] The size of the largest entry in any value's embedding."""

    def largest(model: Model) -> Tensor:
        layer = _layer(model)
        assert layer is not None
        return layer.weight.abs().max()

    return models.each(largest).numpy()


def by_frequency(dataset: Dataset, i: int) -> np.ndarray:
    """The ids of field i that training saw, the commonest first."""
    counts = np.bincount(dataset.train.x[i])
    return np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]


def find(names: Sequence[str], ids: np.ndarray, typed: str) -> int | None:
    """The first of `ids` whose name is what was typed, or else begins with it, or else holds it."""
    wanted = typed.strip().casefold()
    holding = [k for k in ids.tolist() if wanted in names[k].casefold()]

    def rank(k: int) -> tuple[bool, ...]:
        name = names[k].casefold()
        return names[k] != typed, name != wanted, not name.startswith(wanted)

    return min(holding, key=rank, default=None)


class Plane(NamedTuple):
    """Two axes among the d of the embeddings."""

    origin: np.ndarray  # [d]
    axes: np.ndarray  # [d, 2]

    @staticmethod
    def through(embeddings: np.ndarray) -> "Plane":  # [value, d]
        """Up to d = 2, the embeddings' own axes. Above it, their first principal components."""
        dim = embeddings.shape[1]
        if dim <= 2:
            return Plane(np.zeros(dim), np.eye(dim, 2))
        centred = embeddings - embeddings.mean(axis=0)
        axes = np.linalg.eigh(centred.T @ centred).eigenvectors[:, :-3:-1]
        # Either sign is as good, so one is fixed, lest the picture flip while a run is learning.
        signs = np.sign(axes[np.abs(axes).argmax(axis=0), [0, 1]])
        return Plane(embeddings.mean(axis=0), axes * signs)

    def places(self, embeddings: np.ndarray) -> np.ndarray:
        return (embeddings - self.origin) @ self.axes

    def left_out(self, embeddings: np.ndarray) -> np.ndarray:  # [..., value, d] -> [...]
        """The share of their variance that lies off the plane."""
        whole, kept = (e.var(axis=-2).sum(axis=-1) for e in (embeddings, self.places(embeddings)))
        return np.clip(whole - kept, 0, None) / np.maximum(whole, 1e-30)


def is_ring(places: np.ndarray) -> bool:
    """Whether these points [value, 2] go once round a hole in the order given, either way."""
    centred = places - places.mean(axis=0)
    round_again, (length, width), _ = np.linalg.svd(centred, full_matrices=False)
    if width <= FLATTEST * length:
        return False
    spots = round_again @ [1, 1j]
    turns = np.angle(np.roll(spots, -1) * spots.conj())
    once_round = abs(np.sign(turns).sum()) == len(turns) and abs(turns.sum()) < 3 * np.pi
    return bool(once_round and np.abs(spots).min() >= SHALLOWEST * np.abs(spots).max())


def distances(embeddings: np.ndarray) -> np.ndarray:
    """[value, value] In all d dimensions."""
    return np.linalg.norm(embeddings[:, None] - embeddings, axis=-1)


def milestones(film: np.ndarray) -> list[int]:
    """Of [frame, value, d]: the first frame, and those nearest to 1/3 and 2/3 of the way on."""
    to_go = np.linalg.norm(film[:-1] - film[-1], axis=(1, 2))
    return sorted({int(np.abs(to_go - to_go[0] * n / 3).argmin()) for n in (3, 2, 1) if len(to_go)})


class ClickRates(NamedTuple):
    """Of some values of one field, split by the values of another: each is [value, column]."""

    columns: np.ndarray  # the other field's ids
    rows: np.ndarray
    clicks: np.ndarray

    @property
    def rates(self) -> np.ndarray:
        return self.clicks / np.where(self.rows > 0, self.rows, np.nan)

    @property
    def enough(self) -> np.ndarray:
        return self.rows >= FEW

    @property
    def gaps(self) -> np.ndarray:
        """[value, value] The mean difference in rate where both have enough rows, or else NaN."""
        both = self.enough[:, None] & self.enough
        total = np.where(both, np.abs(self.rates[:, None] - self.rates), 0).sum(axis=-1)
        return total / np.where(both.any(axis=-1), both.sum(axis=-1), np.nan)

    @property
    def contrast(self) -> float:
        """How far the values' rates differ within columns: Pearson's χ², as a z-score."""
        rate = self.clicks.sum(axis=0) / np.maximum(self.rows.sum(axis=0), 1)
        variance = self.rows * rate * (1 - rate)
        used = variance > 0
        freedom = used.sum() - used.any(axis=0).sum()
        if not freedom:
            return 0.0
        chi_squared = ((self.clicks - self.rows * rate)[used] ** 2 / variance[used]).sum()
        # A cell that expects few clicks varies more than the usual 2.
        return float((chi_squared - freedom) / np.sqrt(2 * freedom + (1 / variance[used]).sum()))

    def agreement(self, embeddings: np.ndarray) -> float:
        """Over pairs of values, the correlation of distance with gap. NaN if they are too few."""
        pairs = np.triu(np.isfinite(gaps := self.gaps), 1)
        if pairs.sum() < LEAST_TO_CORRELATE:
            return np.nan
        return correlation(distances(embeddings)[pairs], gaps[pairs])


def _tally(part: Split, i: int, ids: np.ndarray, by: np.ndarray) -> ClickRates:
    counts = np.bincount(by)
    columns = np.sort(np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)][:MOST_COLUMNS])
    shape = len(ids) + 1, len(columns) + 1  # the last of each takes the rest

    def places(shown: np.ndarray, x: np.ndarray) -> np.ndarray:
        place = np.full(max(int(x.max()), int(shown.max())) + 1, len(shown))
        place[shown] = range(len(shown))
        return place[x]

    cells = places(ids, part.x[i]) * shape[1] + places(columns, by)
    rows, clicks = (
        np.bincount(cells, weights, shape[0] * shape[1]).reshape(shape)[:-1, :-1]
        for weights in (None, part.y)
    )
    return ClickRates(columns, rows, clicks)


def click_rates(dataset: Dataset, i: int, ids: np.ndarray, j: int) -> ClickRates:
    """Of these values of field i, by field j's commonest, in the training rows."""
    return _tally(dataset.train, i, ids, dataset.train.x[j])


class Partner(NamedTuple):
    field: int  # that best tells the values apart; of several that do about as well, the first
    values_differ: bool  # clearly, alone or by any one other field


def partner(dataset: Dataset, i: int, ids: np.ndarray) -> Partner:
    part = dataset.train.sample(SEARCHED_ROWS)
    others = {j: _tally(part, i, ids, by).contrast for j, by in enumerate(part.x) if j != i}
    alone, best = _tally(part, i, ids, np.zeros_like(part.x[i])).contrast, max(others.values())
    field = next(j for j, contrast in others.items() if contrast >= best - abs(best) / 5)
    return Partner(field, max(alone, best) >= CLEAR)
