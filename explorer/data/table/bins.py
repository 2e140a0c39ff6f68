"""Bins for a column of numbers: about equally full, with round edges and readable labels."""

from itertools import pairwise

import numpy as np


def learn_bins(numbers: np.ndarray, most: int) -> tuple[list[float], list[str]]:
    """The edges, and one label more than edges. A bin holds its lower edge and not its upper."""
    ordered = np.sort(numbers[~np.isnan(numbers)])
    found, counts = np.unique(ordered, return_counts=True)
    if len(found) < 2:
        return [], [_written(found[0]) if len(found) else "*"]
    edges = found[1:].tolist() if len(found) <= most else _edges(ordered, found, counts, most)
    whole = bool((found % 1 == 0).all()) and found[-1] < 2**53
    spans = [(low, high - 1 if whole else high) for low, high in pairwise(edges)]
    inner = ["–".join(dict.fromkeys(map(_written, span))) for span in spans]
    first = f"≤ {_written(edges[0] - 1)}" if whole else f"< {_written(edges[0])}"
    return edges, [first, *inner, f"≥ {_written(edges[-1])}"]


def _edges(ordered: np.ndarray, found: np.ndarray, counts: np.ndarray, most: int) -> list[float]:
    """A value that would fill a bin gets its own, and the other values share the other bins."""
    cuts: set[int] = set()  # places in `found` where a bin starts
    rest = counts.copy()
    for k in np.argsort(-counts, kind="stable")[:most]:
        around = cuts | ({k, k + 1} - {0, len(found)})
        if counts[k] * most < len(ordered) or len(around) >= most:
            break
        cuts, rest[k] = around, 0
    bins, before = most - len(cuts), np.cumsum(rest)[:-1]
    targets = np.arange(1, bins) * rest.sum() / bins
    between = {1 + int(np.abs(before - target).argmin()) for target in targets} - cuts
    rounded = {_rounded(found[cut], ordered, max(rest.sum() / bins / 10, 1)) for cut in between}
    return sorted(rounded | {float(found[cut]) for cut in cuts})


def _rounded(edge: float, ordered: np.ndarray, slack: float) -> float:
    """With as few digits as moves no more than `slack` rows to another bin."""
    for digits in range(1, 17):
        near = float(f"{edge:.{digits}g}")
        moved = abs(np.searchsorted(ordered, near) - np.searchsorted(ordered, edge))
        if moved <= slack and ordered[0] < near <= ordered[-1]:
            return near
    return float(edge)


def _written(number: float) -> str:
    return repr(float(number) + 0.0).removesuffix(".0").replace("-", "−")
