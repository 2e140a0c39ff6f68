"""The rows of a report that only add up other rows."""

from collections.abc import Sequence

import numpy as np

from explorer.data.table.column import Cells
from explorer.data.table.spelling import MOSTLY, stated

WORD = r"(?:(?:grand |sub-? ?)?totals?|sum|(?:zwischen)?summe|gesamt|合计|总计|总和|小计|汇总)"
TOTAL = rf"(?i){WORD}(?: ?[:：(].*)?"  # a whole cell
HINT = rf"(?i)(?:.*\W)?{WORD}(?:\W.*)?|.*(?:合计|小计|汇总)|\(?all\)?"
TIMES_USUAL_ROW = 1.5  # among counts of 1 and 2, any row equals some sum by chance


def find_totals(columns: Sequence[Cells], shown: np.ndarray, clicked: np.ndarray) -> np.ndarray:
    """[row] From each row's cells, impressions and clicks.

    A row is a total if it says so, or if it holds half of everything. So are the rows with a hint
    or a blank in one column, if each of them equals the sum of the rows beside it.
    """
    counts = np.nan_to_num(shown) + 1j * np.nan_to_num(clicked)  # so that both are compared at once
    totals = np.zeros(len(counts), bool)
    for column in columns:
        totals |= column.texts.str.fullmatch(TOTAL).to_numpy()[column.codes]
    hints = [column.texts.str.fullmatch(HINT).to_numpy()[column.codes] for column in columns]
    blanks = [~stated(column.texts)[column.codes] for column in columns]
    for marked in (np.any(hints, axis=0), *blanks):
        if (suspects := marked & ~totals & (counts != 0)).any():
            adding_up = suspects & _sum_a_run(counts, totals | suspects)
            large = counts[suspects].real.mean() >= TIMES_USUAL_ROW * np.median(
                counts[~totals].real
            )
            if large and adding_up.sum() >= MOSTLY * suspects.sum():
                totals |= adding_up
    half = ~totals & (2 * counts == counts[~totals].sum())
    return totals | half if half.sum() == 1 and (~totals).sum() > 3 else totals


def _sum_a_run(counts: np.ndarray, skipped: np.ndarray) -> np.ndarray:
    """[row] Whether it equals the sum of some rows just above it, or just below it."""
    so_far = np.where(skipped, 0, counts).cumsum()
    return np.isin(so_far - counts, [0, *so_far]) | np.isin(so_far + counts, so_far)
