"""A TOML file's structure, without its words. A parser's cost grows with that, not with size."""

import re
import tomllib
from bisect import bisect_left
from collections.abc import Iterator
from typing import Any, NamedTuple

from explorer.text import UserError

MOST_PARTS = 8  # of a dotted key, whose cost is their square. A deck needs three.
MOST_SIGNS = 5_000  # each makes a key, a table or an item. The fullest deck has about 3,300.
Place = tuple[str | int, ...]  # the keys that lead to a value

# A string or a comment. One that is never closed still matches, so nothing is read twice.
_WORDS = re.compile(
    r'"""(?:\\.|[^"\\]|"(?!""))*+"{0,5}'
    r"|'''(?:[^']|'(?!''))*+'{0,5}"
    r'|"(?:\\.|[^"\\\n])*+"?'
    r"|'[^'\n]*+'?"
    r"|#[^\n]*+",
    re.S,
)


class _Line(NamedTuple):
    """With those that its strings run on to."""

    first: int
    last: int
    bare: str


def _lines(source: str) -> Iterator[_Line]:
    last = 0
    # A quote marks each line's end within a string. No other quote is left.
    for bare in _WORDS.sub(lambda words: '"' * words[0].count("\n"), source).split("\n"):
        first, last = last + 1, last + 1 + bare.count('"')
        if bare.strip():
            yield _Line(first, last, bare)


def excess(source: str) -> tuple[int, UserError] | None:
    """The first line that asks more of the parser than any deck does, and how."""
    signs = 0
    for number, _, bare in _lines(source):
        if any(key.count(".") >= MOST_PARTS for key in re.split("[=,]", bare)):
            return number, UserError("decks.error.dotted")
        if (signs := signs + sum(map(bare.count, ".=,[{"))) > MOST_SIGNS:
            return number, UserError("decks.error.intricate")
    return None


def line_of(place: Place, source: str) -> int:
    """In valid TOML: the first line by which the place exists, or 1 if it never does."""
    cuts, closing, whole = [], "", source.split("\n")
    for line in _lines(source):
        for sign in re.findall(r"[\[\]{}]", line.bare):
            closing = {"[": "]", "{": "}"}[sign] + closing if sign in "[{" else closing[1:]
        cuts.append((line, closing))

    def reached(cut: tuple[_Line, str]) -> bool:
        try:
            found: Any = tomllib.loads("\n".join([*whole[: cut[0].last], cut[1]]))
            for key in place:
                found = found[key]
        except (LookupError, RecursionError):
            return False
        return True

    found = bisect_left(cuts, True, key=reached)
    return cuts[found][0].first if found < len(cuts) else 1
