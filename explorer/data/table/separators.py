"""What stands between the cells of a line of text."""

import csv
from collections import Counter
from collections.abc import Iterable, Sequence
from operator import methodcaller
from typing import Any

from explorer.table_ranges import SEPARATORS


def cut_lines(lines: Iterable[str], separator: str, **dialect: Any) -> Any:
    if len(separator) > 1:  # the csv module takes a single character
        lines, separator = map(methodcaller("replace", separator, "\x1f"), lines), "\x1f"
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, **dialect)


def sniff_separator(sample: list[str], among: Sequence[str] = SEPARATORS) -> str:
    """Of those that cut most lines evenly: the tab, or else the one that gives most columns."""
    found = {}  # separator -> (the commonest width, how many lines have it)
    for separator in among:
        rows = (next(cut_lines([line], separator)) for line in sample)
        if widths := Counter(len(row) for row in rows if len(row) > 1):
            found[separator] = widths.most_common(1)[0]
    most = max((lines for _, lines in found.values()), default=0)
    even = [separator for separator, (_, lines) in found.items() if lines >= 0.6 * most]
    usual = "," if "," in among else among[0]
    return "\t" if "\t" in even else max(even, key=lambda s: found[s][0], default=usual)
