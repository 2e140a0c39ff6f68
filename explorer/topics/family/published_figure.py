"""One published table, as bars that start from its reference row. No run of ours is drawn here."""

from explorer.draw import theme
from explorer.draw.cells import swatch
from explorer.draw.controls import button
from explorer.draw.figure import Figure
from explorer.draw.flow import column, either, row, table
from explorer.draw.part import Part, drawn
from explorer.draw.pen import Pen, Rect
from explorer.draw.scene.actions import action
from explorer.draw.theme import INK, MUTED, SMALL, number
from explorer.draw.words import note, text
from explorer.text import Text
from explorer.topics.family.published import DIGITS, MARGIN, Panel, Table, finding, tables

BAND = "#D9DCE3"
NUMBER = 3.6  # the width of an AUC, in heights of its text
WIDE = 820  # that the panels share
GAP = 18  # between two


def _row_name(t: Text, name: str) -> str:
    return t(key) if (key := f"family.published.row.{name}") in t else name


def _panel_name(t: Text, panel: Panel) -> str:
    return t(f"family.published.head.{panel.head}", data=panel.data) if panel.head else panel.data


def _bar(quoted: Table, n: int, k: int, width: float, height: float, size: float) -> Part:
    """Row n of panel k. All the panels share one scale."""
    gaps = quoted.gaps
    low, high, gap = min(gaps.min(), -MARGIN), max(gaps.max(), MARGIN), gaps[n, k]
    ink = MUTED if abs(gap) < MARGIN else theme.ORANGE if gap > 0 else theme.BLUE

    def paint(pen: Pen, at: Rect) -> None:
        unit = (at.width - NUMBER * size - 6) / (high - low)
        zero, y = at.x - low * unit, at.centre[1]
        pen.rect(Rect(zero - MARGIN * unit, at.y, 2 * MARGIN * unit, at.height), BAND)
        pen.rect(Rect(zero + min(gap, 0) * unit, y - height / 4, abs(gap) * unit, height / 2), ink)
        pen.line((at.x - GAP / 2, at.y), (at.x - GAP / 2, at.bottom))
        pen.line((zero, at.y), (zero, at.bottom), stroke=INK)
        said, bold = number(quoted.aucs[n, k], DIGITS), quoted.rows[n] == quoted.subject
        pen.text(at.right, y, said, size, anchor="end", bold=bold)

    return drawn(width, height, paint, 150)


def _panels(
    t: Text, quoted: Table, shown: range, width: float, pitch: float, size: float = SMALL
) -> Part:
    def highlight(pen: Pen, n: int, at: Rect) -> None:
        if quoted.rows[n] == quoted.subject:
            pen.rect(at, theme.LILAC)

    marked = quoted.subject, quoted.reference
    lines = [
        [
            text(_row_name(t, name), size + 1, bold=name in marked, least=110),
            *(_bar(quoted, n, k, width, pitch, size) for k in shown),
        ]
        for n, name in enumerate(quoted.rows)
    ]
    heads = (text(_panel_name(t, quoted.panels[k]), size + 2, bold=True, least=150) for k in shown)
    return table(lines, "l" + "l" * len(shown), [None, *heads], pitch, GAP, highlight, fills=True)


def bars(t: Text, quoted: Table, size: float = SMALL) -> Part:
    """A panel for each data set. `size` is that of the text, where they stand side by side."""
    count, pitch = len(quoted.panels), min(52, 286 // len(quoted.rows))
    picture = either(
        _panels(t, quoted, range(count), WIDE / count, pitch, size),
        lambda: column(
            *(_panels(t, quoted, range(k, k + 1), WIDE / 2, min(pitch, 40)) for k in range(count)),
            gap=14,
        ),
    )
    rows = [_row_name(t, one) for one in quoted.rows]
    panels = [_panel_name(t, panel) for panel in quoted.panels]
    return picture.record(f"{t('train.test_auc')} ({quoted.citation})", quoted.aucs, rows, panels)


def published(t: Text, name: str) -> Figure:
    quoted, words = tables()[name], f"family.published.{name}"
    picture = bars(t, quoted)
    headline, stated = finding(t, quoted)
    for head, span in stated.items():
        picture.record(t("family.published.span"), span, [t(f"options.head.{head}")])
    band = text(t("family.published.band", margin=MARGIN), SMALL)
    key = row(
        text(t("family.published.key", reference=_row_name(t, quoted.reference)), SMALL, least=400),
        row(swatch(BAND), band.record(t("family.published.margin"), MARGIN), gap=5, wraps=False),
        gap=16,
    )
    source = t(f"family.published.source.{quoted.source}", citation=quoted.citation)
    choices = (
        button(t(f"family.published.{one}.name"), action(published=one), one == name)
        for one in tables()
    )
    body = column(row(*choices, gap=4), picture, key, note(f"{source} {t(f'{words}.note')}"))
    summary = t("family.published.summary", citation=quoted.citation)
    return Figure("published", summary, body, headline=headline, quoted=True)
