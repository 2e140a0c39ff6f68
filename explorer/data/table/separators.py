"""What stands between the cells of a line of text."""

import csv
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise
from operator import methodcaller
from typing import Any

from explorer.table_ranges import SEPARATORS


def cut_lines(lines: Iterable[str], separator: str, **dialect: Any) -> Any:
    if len(separator) > 1:  # the csv module takes a single character
        lines, separator = map(methodcaller("replace", separator, "\x1f"), lines), "\x1f"
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, **dialect)


def sniff_separator(sample: list[str], among: Sequence[str] = SEPARATORS) -> str:
    """Of those that cut most lines evenly: the tab, or else the one that gives most columns.

    A mark that the header lacks is inside the cells, however often it occurs there.
    """
    found = {}  # separator -> (the commonest width, the lines that have it)
    for separator in among:
        widths = [len(next(cut_lines([line], separator))) for line in sample]
        for width, _ in Counter(width for width in widths if width > 1).most_common(1):
            found[separator] = width, [k for k in range(len(sample)) if widths[k] == width]
    most = max((len(lines) for _, lines in found.values()), default=0)
    even = {mark: lines for mark, (_, lines) in found.items() if len(lines) >= 0.6 * most}
    tops = [
        next((k for k, after in pairwise(own) if after == k + 1), own[0]) for own in even.values()
    ]
    headed = [mark for mark in even if mark in sample[min(tops)]]
    usual = "," if "," in among else among[0]
    best = max(headed, key=lambda mark: (mark != " ", found[mark][0]), default=usual)
    return "\t" if "\t" in even else best
