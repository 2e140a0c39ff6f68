"""A figure for a file: laid out in advance, and with no click that needs a server."""

import json
import re
from typing import NamedTuple
from xml.etree import ElementTree

from explorer.draw.figure import Figure
from explorer.draw.terms import Finder
from explorer.text import Text

_INPUT = re.compile("<foreignObject.*?</foreignObject>", re.S)


class Picture(NamedTuple):
    html: str  # empty if the figure has no height
    taps: int  # how many versions of itself it offers, as a step of Start here does
    controls: bool  # it shows a menu or a box to type in, which cannot work here


def picture(t: Text, figure: Figure, width: int, kind: str) -> Picture:
    """`kind` is its class in handout.css, which says on what screens it shows."""
    drawn, inputs = _INPUT.subn("", figure.sheet(width, find=Finder(t)).html)
    root = ElementTree.fromstring(f'<div class="picture {kind}">{drawn}</div>')
    if not len((svg := root[-1])[0]):
        return Picture("", 0, False)
    _prune(svg)
    taps = [_quieten(element) for element in svg.iter()]
    svg.attrib |= {"role": "group", "aria-label": figure.summary}
    svg.set("preserveAspectRatio", "xMidYMin meet")
    svg.set("style", f"--height:{svg.attrib['viewBox'].split()[-1]}px")  # it may shrink only so far
    html = ElementTree.tostring(root, encoding="unicode", short_empty_elements=False)
    return Picture(html, max(taps), inputs > 0)


def _prune(svg: ElementTree.Element) -> None:
    """Remove what is there only to be clicked, unless it is a tap."""
    for parent in svg.iter():
        parent[:] = [
            child
            for child in parent
            if child.get("class") not in ("target", "offer")
            or any("tap" in _asks(one) for one in child.iter())
        ]


def _asks(element: ElementTree.Element) -> dict[str, str]:
    return json.loads(element.get("data-set", "{}"))


def _quieten(element: ElementTree.Element) -> int:
    """Of all clicks, only a tap stays. Returns its place among the taps, from 1, or else 0."""
    tap = _asks(element).get("tap")
    for name in ("data-set", "data-frames", "data-series"):
        element.attrib.pop(name, None)
    if tap is not None:
        element.set("data-tap", tap)
        return int(tap) + 1
    if element.get("role") == "button":
        for name in ("role", "tabindex", "aria-label"):
            element.attrib.pop(name, None)
    return 0
