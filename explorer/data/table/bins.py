"""Bins for a column of numbers: about equally full, with round edges and readable labels."""

from itertools import pairwise

import numpy as np


def learn_bins(numbers: np.ndarray, most: int) -> tuple[list[float], list[str]]:
    """The edges, and one label more than edges. A bin holds its lower edge and not its upper."""
    ordered = np.sort(numbers[~np.isnan(numbers)])
    found, starts = np.unique(ordered, return_index=True)
    if len(found) < 2:
        return [], [_written(found[0]) if len(found) else "*"]
    if len(found) <= most:
        edges = found[1:].tolist()
    else:
        targets = np.arange(1, most) * len(ordered) / most
        cuts = {1 + int(np.abs(starts[1:] - target).argmin()) for target in targets}
        edges = sorted({_rounded(found[cut], ordered, len(ordered) / most / 10) for cut in cuts})
    whole = bool((found % 1 == 0).all()) and found[-1] < 2**53
    spans = [(low, high - 1 if whole else high) for low, high in pairwise(edges)]
    inner = ["–".join(dict.fromkeys(map(_written, span))) for span in spans]
    first = f"≤ {_written(edges[0] - 1)}" if whole else f"< {_written(edges[0])}"
    return edges, [first, *inner, f"≥ {_written(edges[-1])}"]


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
