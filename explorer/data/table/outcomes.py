"""Columns that are known only after the clicks. As fields, they would make noise look learnable."""

import re
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from explorer.data.table.column import Cells
from explorer.data.table.counts import Counts
from explorer.data.table.kinds import AMOUNT_NAME, ID_NAME, ColumnReading, words
from explorer.data.table.label import is_flag
from explorer.data.table.spelling import FEW_TEXTS, stated
from explorer.data.table.usefulness import BY_CHANCE, CLEAR_SIGMAS

FIGURE = r"\D{0,8}\d(?:[\d.,: ]*\d)?\D{0,8}"  # one number, as in Rp1,500, < 10% or ad7
CALENDAR_NAME = re.compile(r"^(?:hour|day|weekday|week|month|year)\b|小时|星期|月份")
FEW_FIGURES = 24  # as many as the hours of a day
MOST_GROUPS = 2_000  # that are compared with their clicks
MOST_TRIES = 10  # groupings for one column: an item's many attributes all group its rows alike


def describes_row(column: Cells, reading: ColumnReading, counts: Counts) -> bool:
    """Whether a report's column plainly says what was shown, as text, an id or a date does."""
    name, spec, texts = words(column.name), reading.spec, column.texts
    filled = stated(texts)
    if not _filled_alike(column, filled, counts):
        return False
    if spec["kind"] in ("date", "list"):
        return spec.get("format") != "clock" or len(texts) <= FEW_FIGURES  # or a mean duration
    figure = filled & texts.str.fullmatch(FIGURE).to_numpy(bool)
    if ID_NAME.search(name) or column.counts[figure].sum() <= 0.8 * column.counts[filled].sum():
        return True
    marked = texts[figure].str.contains(r"\d[.,:]\d|[%$€£¥₹]").mean() > 0.5
    number = reading.of_kind("number")
    if number and (not reading.rival or AMOUNT_NAME.search(name)) and spec["kind"] == "number":
        return False
    if marked and figure.sum() > FEW_FIGURES:
        return False
    digits = texts.where(figure, "").str.replace("[^0-9]", "", regex=True).str[:15]
    values = pd.to_numeric(digits).to_numpy(float)[column.codes]
    found, sizes = np.unique(values[~np.isnan(values)], return_counts=True)
    repeats = sizes.sum() >= 3 * len(found)
    # Codes recur about evenly, and the largest values of an amount are rare.
    codes = repeats and 3 * sizes[-(len(found) // 4 or 1) :].mean() >= sizes.mean()
    if not number:
        return codes or _rises(values, counts) < 0.6
    if CALENDAR_NAME.search(name):
        return True
    chance = (
        3 / len(found) ** 0.5 if codes or found[0] >= 100 else CLEAR_SIGMAS / len(values) ** 0.5
    )
    return repeats and _rises(values, counts) < chance


def _rises(values: np.ndarray, counts: Counts) -> float:
    """The highest rank correlation with the rows' impressions, clicks or click rates."""
    measures = values, counts.impressions, counts.clicks, counts.clicks / counts.impressions
    ranked = pd.DataFrame(np.transpose(measures)).corr("spearman")
    return float(ranked.fillna(0).iloc[0, 1:].max())


def _filled_alike(column: Cells, filled: np.ndarray, counts: Counts) -> bool:
    """At its own click rate, any value would have some rows without a click. Does it have them?"""
    codes, none = column.codes, counts.clicks == 0
    if not filled[codes[none]].any() and filled.sum() <= FEW_TEXTS:
        more = pd.DataFrame({"filled": filled[codes], "clicks": counts.clicks}).corr("spearman")
        if more.iloc[0, 1] > CLEAR_SIGMAS / len(codes) ** 0.5:  # though few rows lack a click
            return False
    if not none.any():
        return True
    other = codes != np.bincount(codes[none]).argmax()
    rates = np.bincount(codes, counts.clicks)[codes] / np.bincount(codes, counts.impressions)[codes]
    expected = ((1 - rates) ** counts.impressions)[other].sum()
    chance, found = (1 - other.mean()) ** none.sum(), (other & none).sum()
    too_few = expected > 8 and chance < 1e-3 and found < expected / 20
    return not (too_few or (is_flag(column) and chance < BY_CHANCE and not found))


def label_means(
    columns: Sequence[Cells], numbers: dict[str, np.ndarray], clicks: np.ndarray
) -> Iterator[str]:
    """The columns that were computed from the label's mean or sum over groups of these rows.

    `numbers` holds the number for each text of the columns that have numbers. A group is the rows
    that agree in any one column, which for a mean by several columns is the mean itself.
    """
    left = {c.name: c for c in columns if c.name in numbers and len(c.texts) > 2}
    tries = dict.fromkeys(left, 0)
    for by in sorted(columns, key=lambda column: len(column.texts)) if left else ():
        cells = 2 * by.codes.astype(np.int32) + clicks
        sizes = np.bincount(cells, minlength=2 * len(by.texts)).reshape(-1, 2)
        groups = np.flatnonzero(sizes.sum(1) > 1)[:MOST_GROUPS]
        ends = np.zeros((2, sizes.size), int)  # the last and the first row of each group and class
        ends[0, cells], ends[1, cells[::-1]] = np.arange(len(cells)), np.arange(len(cells))[::-1]
        rows, sizes = ends.reshape(2, -1, 2)[:, groups], sizes[groups]
        for name in list(left):
            last, first = left[name].codes[rows]
            if len(groups) > 2 and (last == first).all():
                tries[name] += 1
                if found := _from_label(numbers[name][last], sizes):
                    yield name
                if found or tries[name] == MOST_TRIES:
                    del left[name]


def _from_label(values: np.ndarray, sizes: np.ndarray) -> bool:
    """Both are [group, class]. A rate from other days strays from these clicks as chance has it."""
    known = ~(np.isnan(values) & (sizes > 0)).any(1)
    values, sizes = values[known], sizes[known]
    mixed = (sizes > 0).all(1)
    if mixed.sum() < 3:
        return False
    steps = np.sign(values[mixed, 1] - values[mixed, 0])
    if steps.any():  # the row's own click was taken out of its group's mean
        return bool(abs(steps.mean()) > 0.9 and (sizes[mixed] - 1).sum() >= 100)
    value, rows, clicks = np.where(sizes[:, 1], *values.T[::-1]), sizes.sum(1), sizes[:, 1]
    if np.ptp(value) == 0 or np.ptp(clicks / rows) == 0:
        return False
    (spread, shared), (_, total) = np.cov(
        value / np.ptp(value), clicks / rows, fweights=rows, ddof=0
    )
    fit, free = shared / (spread * total) ** 0.5, len(rows) - 2
    noise = (clicks * (1 - clicks / rows)).sum() / (rows - 1).sum()
    strays = max(1 - fit**2, 1e-12) * total * rows.sum() / free / noise  # 1 for chance
    too_close = strays < 0.5 and (strays * np.exp(1 - strays)) ** (free / 2) < BY_CHANCE
    return bool((value == clicks).all() or (fit > 0.9 and too_close))
