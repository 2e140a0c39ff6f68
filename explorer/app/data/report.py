"""How a table was read, as HTML. Every name and cell passes through `plain`."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from explorer.data.date_parts import shown_name
from explorer.draw.lettering import plain
from explorer.text import Text

if TYPE_CHECKING:
    from explorer.data.table import FieldReport, Report, Table

MOST_CATEGORIES = 6  # shown for each field; every bin is shown


def short(text: str, most: int = 40) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def _cell(text: str, most: int = 40) -> str:
    return f'<span title="{plain(short(text, 500))}">{plain(short(text, most))}</span>'


def _grid(kind: str, headings: Iterable[str], rows: Iterable[str]) -> str:
    top = "".join(f'<th scope="col">{_cell(heading)}</th>' for heading in headings)
    table = f"<table><thead><tr>{top}</tr></thead><tbody>{''.join(rows)}</tbody></table>"
    return f'<div class="grid {kind}" tabindex="0">{table}</div>'


def _row(cells: Iterable[str], kind: str = "") -> str:
    return f'<tr class="{kind}">{"".join(f"<td>{cell}</td>" for cell in cells)}</tr>'


def heading(text: str) -> str:
    return f'<h2 class="part">{plain(text)}</h2>'


def bullets(texts: Iterable[str], kind: str = "") -> str:
    return f'<ul class="points {kind}">{"".join(f"<li>{plain(s)}</li>" for s in texts)}</ul>'


def cells(names: Sequence[str], rows: Iterable[Iterable[str]]) -> str:
    return _grid("cells", names, (_row(map(_cell, row)) for row in rows))


def first_rows(t: Text, table: "Table") -> str:
    rows = zip(*table.head(5).values(), strict=True)
    return heading(t("data.first_rows")) + cells(table.names, rows)


def facts(*pairs: tuple[str, str]) -> str:
    """Each a large figure over a small caption."""
    items = (f"<div><b>{_cell(big, 40)}</b>{plain(small)}</div>" for big, small in pairs)
    return f'<div class="facts">{"".join(items)}</div>'


def summary(t: Text, name: str, report: "Report") -> str:
    share, (train, valid, test) = report.positives / report.rows, report.parts
    rule = t("data.fact.rule", label=short(report.label, 24), click=short(report.click, 24))
    unit = "impressions" if report.impressions else "rows"
    if report.impressions:
        rule = t("data.fact.counted", label=short(report.label, 24))
    return (
        facts(
            (t(f"data.fact.{unit}", rows=report.rows), short(name)),
            (t("data.fact.clicks", clicks=report.positives, percent=100 * share), rule),
            (f"{train:,} / {valid:,} / {test:,}", t("data.fact.parts")),
        )
        + f'<p class="said">{plain(report.say_split(t))}</p>'
    )


def no_room(t: Text, report: "Report", used: int) -> str:
    said = t("data.fields.no_room", used=used, count=len(report.fields))
    return f'<p class="said">{plain(said)}</p>' if used < len(report.fields) else ""


def fields(t: Text, report: "Report", used: int) -> str:
    """The first `used` are the model's."""
    count = len(report.fields)
    title = t("data.fields.some" if used < count else "data.fields.all", used=used, count=count)
    rows = (_row(_field(t, one), "spare" * (k >= used)) for k, one in enumerate(report.fields))
    return heading(title) + _grid("fields", t.items("data.fields.headings"), rows)


def _field(t: Text, field: "FieldReport") -> list[str]:
    shown = field.examples[: MOST_CATEGORIES if field.kind == "category" else None]
    values = [_cell(v, 24) if v else f"<i>{plain(t('figure.missing'))}</i>" for v in shown]
    if field.values > len(shown):
        values.append(f"<i>{plain(t('data.fields.more', count=field.values - len(shown)))}</i>")
    if field.pooled:
        values.append(f"<i>{plain(t('data.fields.pooled', count=field.pooled))}</i>")
    kind = t(f"table.part.{field.part}" if field.part else f"table.kind.{field.kind}")
    return [_cell(shown_name(t, field.name)), plain(kind), " ".join(values), f"{field.auc:.3f}"]


def left_out(t: Text, report: "Report") -> str:
    """Each reason once, with the columns that it applies to."""
    names: dict[str, list[str]] = {}
    for name, reason in report.dropped:
        names.setdefault(reason.say(t), []).append(shown_name(t, name))
    items = (
        f"<li><b>{', '.join(map(_cell, these))}</b> {plain(reason)}</li>"
        for reason, these in names.items()
    )
    points = f'<ul class="points left-out">{"".join(items)}</ul>'
    return heading(t("data.left_out")) + points if names else ""


def notes(t: Text, report: "Report") -> str:
    said = [note.say(t) for note in report.notes]
    return heading(t("data.notes")) + bullets(said, "notes") if said else ""
