"""Text for SVG and HTML: measured, shortened, wrapped and escaped."""

import re
from bisect import bisect
from collections.abc import Callable
from html import escape
from itertools import accumulate, repeat

from explorer.draw.font import advance

Find = Callable[[str], list[tuple[str, str]]]  # a text in pieces, each with its term or none
SLACK = 0.01  # px: widths are sums of floats
_CJK = "\u2e80-\U0001ffff"
_WORDS = re.compile(rf"[（“]?[{_CJK}][，。、：；？！）”]*\s*|[^\s{_CJK}]+[，。、：；？！）]*\s*")
_SUBSCRIPT = re.compile(r"(?<=[^\W_])_([A-Za-z0-9]+)")
_SPECIAL = re.compile("[<>&\"'\x00-\x1f\ufffe\uffff]")
_CONTROL = re.compile("[\x00-\x1f\ufffe\uffff]")  # XML cannot hold these


def width_of(text: str, size: float, bold: bool = False) -> float:
    return size * sum(map(advance, text, repeat(bold)))


def shorten(text: str, room: float, size: float, bold: bool = False) -> str:
    if len(text) <= 200 and width_of(text, size, bold) <= room + SLACK:
        return text
    ends = accumulate(size * advance(letter, bold) for letter in text[:200])
    fitting = bisect(list(ends), room - width_of("…", size, bold))
    return text[: max(1, fitting)].rstrip() + "…"


def wrap(text: str, room: float, size: float, bold: bool = False) -> list[str]:
    if width_of(text, size, bold) <= room + SLACK:
        return [text.strip()]
    lines, used = [""], 0.0
    for word in _WORDS.findall(text):
        if lines[-1] and used + width_of(word.rstrip(), size, bold) > room + SLACK:
            lines, used = [*lines, ""], 0.0
        lines[-1] += word
        used += width_of(word, size, bold)
    return [line.rstrip() for line in lines]


def plain(text: object) -> str:
    """Safe inside markup, whoever wrote it."""
    written = str(text)
    if not _SPECIAL.search(written):
        return written
    return escape(written if written.isprintable() else _CONTROL.sub(" ", written))


def svg_maths(text: str, size: float) -> str:
    """`p_ij` with a subscript, no smaller than other text. Never for users' text."""
    small = f'<tspan baseline-shift="-22%" font-size="{max(14, 0.72 * size):g}">\\1</tspan>'
    return _SUBSCRIPT.sub(small, plain(text))


def html_maths(text: str) -> str:
    return _SUBSCRIPT.sub(r"<sub>\1</sub>", plain(text))


def html_meaning(name: str, means: str) -> str:
    """What assets/web/terms.js shows for a term."""
    return f"<b>{html_maths(name)}</b>{html_maths(means)}"


def with_terms(text: str, find: Find | None, write: Callable[[str], str], element: str) -> str:
    """Markup in which assets/web/terms.js explains each term."""
    return "".join(
        element.format(f'class="term" data-term="{term}"', write(piece)) if term else write(piece)
        for piece, term in (find(text) if find else [(text, "")])
    )


def html_terms(text: str, find: Find | None, write: Callable[[str], str] = html_maths) -> str:
    return with_terms(text, find, write, '<span {} role="button" tabindex="0">{}</span>')
