"""Where a figure's texts lie, by the font's own widths. tests/browser asks Chromium the same."""

from itertools import combinations
from xml.etree import ElementTree

from explorer.draw.lettering import width_of


def boxes(svg):
    for text in svg.iterfind("g//text"):
        words = "".join(
            [text.text or "", *(f"{one.text}{one.tail or ''}" for one in text.iter("tspan"))]
        )
        if words.strip() and "transform" not in text.attrib:
            size = float(text.get("font-size", 14))
            width = width_of(words, size, "font-weight" in text.attrib)
            share = {"middle": 0.5, "end": 1}.get(text.get("text-anchor"), 0)
            left, foot = float(text.get("x")) - share * width, float(text.get("y"))
            yield words, left, left + width, foot - 0.75 * size, foot


def unpainted(element):
    """Shapes with no fill, their own or a group's. Without a style sheet, they are black."""
    if "fill" not in element.attrib:
        if element.tag.rpartition("}")[2] in ("rect", "circle", "path", "polygon", "polyline"):
            yield element
        for child in element:
            yield from unpainted(child)


def faults(html):
    markup = html[html.index("<svg") : html.rindex("</g>")] + "</g></svg>"
    svg = ElementTree.fromstring(markup)
    _, _, width, height = map(float, svg.get("viewBox").split())
    texts = list(boxes(svg))
    found = [
        f"cut off: {words}"
        for words, left, right, top, foot in texts
        if min(left, top) < -2 or right > width + 2 or foot > height + 2
    ]
    found += [f"black: {shape.tag}" for shape in unpainted(svg)]
    return found + [
        f"overlap: {a[0]} / {b[0]}"
        for a, b in combinations(texts, 2)
        if min(a[2], b[2]) - max(a[1], b[1]) > 1 and min(a[4], b[4]) - max(a[3], b[3]) > 1
    ]
