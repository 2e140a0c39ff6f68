"""What stands between the cells of a line of text."""

import csv
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise
from operator import methodcaller
from typing import Any

from explorer.settings.table_ranges import SEPARATORS


def cut_lines(lines: Iterable[str], separator: str, **dialect: Any) -> Any:
    if len(separator) > 1:  # the csv module takes a single character
        lines, separator = map(methodcaller("replace", separator, "\x1f"), lines), "\x1f"
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, **dialect)


def sniff_separator(sample: list[str], among: Sequence[str] = SEPARATORS) -> str:
    """Of those that cut most lines evenly: the tab, or else the one that gives most columns.

    A mark that is missing from another separator's header, just above, is inside the cells.
    """
    found = {}  # separator -> (the commonest width, the lines that have it)
    for mark in among:
        widths = [len(next(cut_lines([line], mark))) for line in sample]
        for width, _ in Counter(n for n in widths if n > 1 + (mark == " ")).most_common(1):
            found[mark] = width, [k for k in range(len(sample)) if widths[k] == width]
    most = max((len(lines) for _, lines in found.values()), default=0)
    even = {mark: lines for mark, (_, lines) in found.items() if len(lines) >= 0.6 * most}

    def rank(mark: str) -> tuple[bool, bool, int]:
        top = next((k for k, after in pairwise(even[mark]) if after == k + 1), 0)
        below_header = any(top - 1 in lines and top in lines for lines in even.values())
        return not below_header or mark in sample[top - 1], mark != " ", found[mark][0]

    return "\t" if "\t" in even else max(even, key=rank, default="," if "," in among else among[0])
