"""Finds the terms and symbols in a text, so that each can open its meaning where it stands.

`terms.says.<term>` lists a term's spellings, with | between them. `terms.unrelated` lists words
that contain one of those, and mean something else.
"""

import re
from functools import cache

from explorer.text import Text, catalogue

SAYS = "terms.says."


@cache
def _spellings(lang: str) -> tuple[dict[str, str], re.Pattern[str]]:
    """A word may have a capital or a plural s. The longest spelling wins."""
    terms = {
        form: key.removeprefix(SAYS)
        for key, listed in catalogue(lang).items()
        if key.startswith(SAYS)
        for one in listed.split("|")
        for word in {one, one[0].upper() + one[1:] if re.match("[a-z]{3}", one) else one}
        for form in {word, word + "s" * bool(re.search("[a-z]{3}$", word))}
    }
    words = [*terms, *filter(None, catalogue(lang)["terms.unrelated"].split("|"))]
    choices = "|".join(map(re.escape, sorted(words, key=len, reverse=True)))
    return terms, re.compile(rf"(?<![A-Za-z_’'])({choices})(?![A-Za-z0-9_])")


def meanings(t: Text) -> dict[str, tuple[str, str]]:
    """Each term's name, and what it means."""
    terms = sorted(set(_spellings(t.lang)[0].values()))
    return {term: (t(f"terms.{term}.name"), t(f"terms.{term}.means")) for term in terms}


class Finder:
    """For one paragraph or one picture, in which it finds each term once."""

    def __init__(self, t: Text) -> None:
        self._terms, self._pattern = _spellings(t.lang)
        self._found: set[str] = set()

    def __call__(self, text: str) -> list[tuple[str, str]]:
        """The text in pieces, each with its term or with none."""
        pieces, end = [], 0
        for match in self._pattern.finditer(text):
            if (term := self._terms.get(match[0])) and term not in self._found:
                self._found.add(term)
                pieces += [(text[end : match.start()], ""), (match[0], term)]
                end = match.end()
        return [*pieces, (text[end:], "")]
