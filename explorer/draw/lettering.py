"""Text for SVG and HTML: measured, shortened, wrapped and escaped."""

import re
from html import escape

# Widths in Arial, as shares of the font size.
_WIDTHS = {
    **dict.fromkeys("ijl'|", 0.23),
    **dict.fromkeys("ftI .,:;!/[]·", 0.28),
    **dict.fromkeys("r-()“”²", 0.34),
    **dict.fromkeys("cksvxyzJ", 0.5),
    **dict.fromkeys("ABCDEGHKNOPQRSUVXYw&", 0.73),
    **dict.fromkeys("mMW%@…→⊙", 0.95),
}
_CJK = "\u2e80-\U0001ffff"
_WORDS = re.compile(rf"[（“]?[{_CJK}][，。、：；？！）”]*\s*|[^\s{_CJK}]+[，。、：；？！）]*\s*")
_SUBSCRIPT = re.compile(r"(?<=[^\W_])_([A-Za-z0-9]+)")
_CONTROL = re.compile("[\x00-\x1f\ufffe\uffff]")  # XML cannot hold these


def width_of(text: str, size: float, bold: bool = False) -> float:
    shares = sum(_WIDTHS.get(c, 1.0 if c >= "\u2e80" else 0.57) for c in text)
    return shares * size * (1.09 if bold else 1)


def shorten(text: str, room: float, size: float, bold: bool = False) -> str:
    text = text[:200]
    if width_of(text, size, bold) <= room:
        return text
    while len(text) > 1 and width_of(text + "…", size, bold) > room:
        text = text[:-1]
    return text.rstrip() + "…"


def wrap(text: str, room: float, size: float, bold: bool = False) -> list[str]:
    lines = [""]
    for word in _WORDS.findall(text):
        if lines[-1] and width_of((lines[-1] + word).rstrip(), size, bold) > room:
            lines.append("")
        lines[-1] += word
    return [line.rstrip() for line in lines]


def plain(text: object) -> str:
    """Safe inside markup, whoever wrote it."""
    return escape(_CONTROL.sub(" ", str(text)))


def svg_maths(text: str, size: float) -> str:
    """`p_ij` with a subscript, no smaller than other text. Never for users' text."""
    small = f'<tspan baseline-shift="-22%" font-size="{max(14, 0.72 * size):g}">\\1</tspan>'
    return _SUBSCRIPT.sub(small, plain(text))


def html_maths(text: str) -> str:
    return _SUBSCRIPT.sub(r"<sub>\1</sub>", plain(text))
