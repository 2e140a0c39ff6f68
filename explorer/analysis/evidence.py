"""Which pairs may be announced as found.

An overfitted model has strong pairs too, so strength proves nothing. A pair is found only if the
table that the model learned for it predicts test labels, beyond all that single fields and the
pairs already found can explain. That is a score test in a logistic regression.
"""

from typing import NamedTuple

import numpy as np

from explorer.analysis.additive import Term, field_terms, logistic_fit, remainder
from explorer.analysis.pairs import pair_strengths, strongest
from explorer.analysis.scoring import Report, Scorer, budget, quiet, reporting, scorer, share
from explorer.analysis.uncertainty import critical, spread
from explorer.data.dataset import Dataset, Pair, Split, all_pairs
from explorer.training.run import Run

# The chance of announcing any pair when none interacts. A class tries a thousand runs in an hour.
RISK = 1e-5
CANDIDATES = 16  # only so many of the strongest pairs are tested
BACKGROUNDS = 4  # a cell's logit is averaged over so many settings of the other fields
MOST_ROWS = 8_000
RIDGE = 1.0


class Findings(NamedTuple):
    found: list[int]  # places in pair order, strongest first
    evidence: np.ndarray  # [pair] in standard errors; NaN for a pair that was not tested
    needed: float  # the evidence that a pair must exceed


class Survey(NamedTuple):
    strengths: np.ndarray  # [pair], averaged over seeds
    found: list[int]


def survey(run: Run, dataset: Dataset, report: Report = quiet) -> Survey:
    """Every pair's strength, and the pairs that may be announced."""
    strengths = pair_strengths(run, dataset, share(report, 0, 2))
    findings = found_pairs(run, dataset, strengths, share(report, 1, 2))
    return Survey(strengths.mean(axis=0), findings.found)


def found_pairs(
    run: Run, dataset: Dataset, strengths: np.ndarray, report: Report = quiet
) -> Findings:
    """`strengths` is [seed, pair], from `pair_strengths`."""
    pairs, candidates = all_pairs(len(run.sizes)), strongest(strengths.mean(axis=0), CANDIDATES)
    test, score = dataset.test.sample(MOST_ROWS), scorer(run)
    found: list[int] = []
    evidence = np.full(len(pairs), np.nan)
    if not candidates or np.ptp(test.y) == 0:
        return Findings(found, evidence, np.inf)
    cells = max(4, budget(run) // (len(candidates) * BACKGROUNDS))
    needed = critical(spread(test.y[None], test).freedom, RISK / len(candidates))
    terms = field_terms(test.x)
    p = logistic_fit(test.y, terms, RIDGE)
    for place in reporting(candidates, report):
        effect = learned_effect(score, test.x, pairs[place], cells)
        evidence[place] = _score_test(effect, terms, p, test)
        if evidence[place] > needed:
            found.append(place)
            terms.append(Term(np.zeros(len(p), np.intp), effect))
            p = logistic_fit(test.y, terms, RIDGE)
    return Findings(found, evidence, needed)


def learned_effect(score: Scorer, x: np.ndarray, pair: Pair, most: int) -> np.ndarray:
    """[row] The logit that the pair adds beyond its two fields, in its `most` commonest cells."""
    i, j = pair
    codes = x[i].astype(np.int64) << 16 | x[j]
    _, first, cell, counts = np.unique(
        codes, return_index=True, return_inverse=True, return_counts=True
    )
    kept = np.argsort(-counts, kind="stable")[:most]
    values = x[:, first[kept]][[i, j]]
    backgrounds = np.random.default_rng(0).integers(x.shape[1], size=BACKGROUNDS)
    rows = x[:, backgrounds.repeat(len(kept))]
    rows[[i, j]] = np.tile(values, BACKGROUNDS)
    logits = score(rows).reshape(-1, len(kept)).mean(axis=0)
    table = np.zeros(len(counts))
    table[kept] = remainder(logits, field_terms(values), counts[kept])
    return table[cell]


def _score_test(effect: np.ndarray, terms: list[Term], p: np.ndarray, test: Split) -> float:
    weights = p * (1 - p)
    new = remainder(effect, terms, weights, RIDGE)  # what the terms cannot imitate
    gains = new * (test.y - p)
    # The larger of two variances: the regression's own, and that of resampling rows or groups.
    resampled = np.square(spread(gains[None] - gains.mean(), test).totals).sum()
    variance = max((weights * effect * new).sum(), resampled)
    return float(gains.sum() / variance**0.5) if variance > 1e-9 else 0.0
