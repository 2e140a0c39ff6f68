"""Which model wins, and is the gap real?"""

from collections.abc import Sequence
from dataclasses import fields
from itertools import permutations
from math import comb, inf
from typing import NamedTuple, cast

import numpy as np

from explorer.analysis.uncertainty import auc_freedom, critical, spread
from explorer.data.auc import share_below
from explorer.data.dataset import Split
from explorer.training.run import Digest, Run, Scores

RISK = 0.05  # the chance of naming any winner in a line-up of equals
SIGNAL_RISK = 0.001  # the chance that a model trained on pure noise counts as better than guessing
LEAST_CLICKS = 20  # in the test part, and as many rows without one. Fewer hide their own noise.


class Verdict(NamedTuple):
    difference: float  # mean test AUC, a's minus b's
    margin: float  # infinite where there is an obstacle
    decided: bool  # the difference exceeds the margin


def obstacle(runs: Sequence[Scores], test: Split) -> str | None:
    """Why no gap between these runs can be trusted, however large it is."""
    if test.scarcer < LEAST_CLICKS:
        return "few_clicks"
    if critical(auc_freedom(test), RISK) == inf:
        return "few_groups"
    if any(run.cut_short for run in runs):
        return "cut_short"
    if not _beats_chance(max(runs, key=lambda run: run.test_auc.mean()), test):
        return "guessing"
    return "one_seed" if len(runs[0].test_auc) == 1 else None


def obstacle_across(runs: Sequence[Scores], tests: Sequence[Split]) -> str | None:
    return obstacle(runs, tests[int(np.argmax([run.test_auc.mean() for run in runs]))])


def _beats_chance(run: Scores, test: Split) -> bool:
    """A model in use is one seed, so the noise is one seed's, and not that of their mean."""
    margin = critical(auc_freedom(test), SIGNAL_RISK) * _first_error(run, test)
    return bool(run.test_auc.mean() - 0.5 > margin)


def _first_error(run: Scores, test: Split) -> float:
    if isinstance(run, Digest):
        return run.first_error
    totals, _ = spread(influence(cast(Run, run).test_logits[:1], test.y)[None], test)
    return float(np.linalg.norm(totals))


def _influence_on(run: Scores, test: Split) -> np.ndarray:
    if isinstance(run, Digest):
        return run.influence.astype(float) / len(test.y)
    return influence(cast(Run, run).test_logits, test.y)


def digest(run: Run, test: Split) -> Digest:
    """All that a verdict reads of a run: one number for each test row, however many seeds."""
    return Digest(
        **{one.name: getattr(run, one.name) for one in fields(Scores)},
        influence=(_influence_on(run, test) * len(test.y)).astype(np.half),
        first_error=_first_error(run, test),
    )


def compare(runs: Sequence[Scores], test: Split) -> dict[tuple[int, int], Verdict]:
    """A verdict for every ordered pair (a, b) of places in `runs`."""
    if len({(run.key.data, run.key.seeds) for run in runs}) > 1:
        raise ValueError("Only runs with the same data and seeds can be paired.")
    return compare_across(runs, [test] * len(runs))


def compare_across(
    runs: Sequence[Scores], tests: Sequence[Split]
) -> dict[tuple[int, int], Verdict]:
    """The same where each run has its own data, as when F or the training rows are swept.

    Row k of every test part must come from the same draw, so that the rows still pair up.
    """
    if len(runs) < 2:
        return {}
    aucs = np.array([run.test_auc for run in runs])  # [model, seed]
    margins = np.full((len(runs), len(runs)), inf)
    if obstacle_across(runs, tests) is None:
        # Banerjee's interval: each source of noise is stretched by its own t.
        margins = np.hypot(seed_margins(aucs, aucs.shape[1]), _test_margins(runs, tests))

    verdicts = {}
    for a, b in permutations(range(len(runs)), 2):
        gap, margin = float((aucs[a] - aucs[b]).mean()), float(margins[a, b])
        verdicts[a, b] = Verdict(gap, margin, abs(gap) > margin)
    return verdicts


def _tail(models: int) -> float:
    return RISK / 2 / comb(models, 2)  # Bonferroni's correction


def seed_margins(aucs: np.ndarray, seeds: int) -> np.ndarray:
    """[model, model] How far luck might move each gap, with so many seeds that vary as these do."""
    models, alone = len(aucs), critical(seeds - 1, RISK / 2)
    if models == 2:  # there is nothing to pool, and the paired t is exact
        return alone * (aucs[:, None] - aucs).std(axis=2, ddof=1) / seeds**0.5
    # A few seeds often agree by luck, so no model counts as steadier than the line-up's average.
    of_model = aucs.var(axis=1, ddof=1)
    variance = np.maximum(of_model, of_model.mean())
    # The pool has many degrees of freedom. But if one model makes all the noise, it has only that
    # model's, and the one comparison that matters is of that model with the rest.
    t = max(critical(models * (seeds - 1), _tail(models)), alone)
    return t * np.sqrt((variance[:, None] + variance) / seeds)


def _test_margins(runs: Sequence[Scores], tests: Sequence[Split]) -> np.ndarray:
    """[model, model] How far other test rows might move each gap."""
    totals, _ = spread(np.array([*map(_influence_on, runs, tests)]), tests[0])
    noise = np.array([np.linalg.norm(totals - of_model, axis=1) for of_model in totals])
    return critical(auc_freedom(tests[0]), _tail(len(runs))) * noise


def influence(logits: np.ndarray, y: np.ndarray) -> np.ndarray:
    """How far each row moves the mean AUC of logits [seed, row], from DeLong's placements."""
    clicks, others = np.flatnonzero(y == 1), np.flatnonzero(y == 0)
    result = np.zeros(len(y))
    for scores in logits.astype(np.float32):
        for side, rest, sign in (clicks, others, 1), (others, clicks, -1):
            rows = side[scores[side].argsort()]  # in order, the look-ups are several times faster
            placed = sign * share_below(scores[rows], scores[rest])
            result[rows] += (placed - placed.mean()) / len(rows)
    return result / len(logits)


class Band(NamedTuple):
    mean: np.ndarray
    low: np.ndarray
    high: np.ndarray


def band(lines: np.ndarray) -> Band:
    """The mean of lines [seed, ...], and the range from the lowest seed to the highest."""
    return Band(lines.mean(axis=0), lines.min(axis=0), lines.max(axis=0))
