"""How to read each column of a new file: as training did, or in the only way that it can be read.

Anything else stops the script. Each cell of the training file counts as spelled as in training.
"""

import re
from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from explorer.data.table.cells import COUNT_FORMATS, clean_cells, parse_cells, parse_numbers
from explorer.data.table.column import Cells
from explorer.data.table.shapes import (
    by_column,
    converted_shapes,
    date_shapes,
    digests,
    number_shapes,
    other_tag_marks,
    twins,
)
from explorer.data.table.spelling import DATE_NUMBERS, MOSTLY, Spec, date_numbers, unread
from explorer.settings.table_ranges import DATE_ORDERS, DECIMAL_MARKS

MANY_ROWS = 20
FEW_VALUES = 100
DIGITS = "[0-9０-９]"


class UnreadableColumn(Exception):
    """The script cannot tell that it reads a column as the model learned it."""


class Answers(NamedTuple):
    """The script's options."""

    decimal: str | None = None
    date_order: str | None = None
    date_number: str | None = None
    list_separator: str | None = None
    trust: Collection[str] = ()


def respell(fields: list[Spec], rows: pd.DataFrame, separator: str, answers: Answers) -> list[Spec]:
    """The fields, each with the keys changed that say how these rows spell its column."""
    fitted: dict[str, Spec] = {}
    for group in by_column(fields):
        field, name = group[0], group[0]["column"]
        codes, texts = pd.factorize(clean_cells(rows[name]))
        column, reading = Cells(name, pd.Series(texts), codes), {}
        if field["kind"] == "list":
            reading = _list_reading(column, group, answers)
        elif "decimal" in field:
            reading = _reading(column, group, separator, answers)
        if name not in answers.trust:
            for reason in _objections(column, group, field | reading):
                raise UnreadableColumn(
                    f"The column {name!r} {reason}. Write it as it was in training, "
                    f"or give --trust {name!r} to score it as it stands."
                )
        fitted |= {one["name"]: one | reading for one in group}
    return [fitted[field["name"]] for field in fields]


def _ask(column: Cells, value: str, options: list[tuple[str, str]]) -> UnreadableColumn:
    choices = [f"--{option.replace('_', '-')} {text!r}" for option, text in dict.fromkeys(options)]
    return UnreadableColumn(
        f"In the column {column.name!r}, {value!r} is not spelled as in training, "
        f"and could be misread. Give {' or '.join(choices)}."
    )


def _in_training(texts: Any, field: Spec) -> np.ndarray:
    """Which of these suspect texts the training file held too."""
    return np.isin(digests(texts), field["spelling"]["odd"])


def _list_reading(column: Cells, fields: list[Spec], answers: Answers) -> Spec:
    usual = fields[0]["separator"]
    marks = other_tag_marks(column.texts, usual, [field["tag"] for field in fields])
    marks = marks[~_in_training(marks.index, fields[0])]
    if marks.empty:
        return {}
    if answers.list_separator in (offered := [*marks.unique(), usual]):
        return {"separator": answers.list_separator}
    raise _ask(column, marks.index[0], [("list_separator", mark) for mark in offered])


def _reading(column: Cells, fields: list[Spec], separator: str, answers: Answers) -> Spec:
    """For numbers and dates."""
    field, texts = fields[0], column.texts
    spelling, trained = field["spelling"], _amounts(texts, field)
    live = texts.str.contains(DIGITS).to_numpy(bool) & ~_in_training(texts, field)
    # Spreadsheets that differ in their separator differ in their numbers and dates too.
    alike = separator == spelling["separator"] or field.get("format") in DATE_NUMBERS
    as_trained = live & ~pd.isna(trained) & _familiar(texts, field) & alike
    if (as_trained == live).all() and not any(answers[:3]):
        return {}

    readings = _readings(column, fields)
    options = [_option(reading) for reading in readings]
    parsed = np.array([_amounts(texts, field | reading) for reading in readings])  # [reading, text]
    read = ~pd.isna(parsed)
    live &= read.any(axis=0)
    foreign = live & ~as_trained
    fitting = np.flatnonzero(read[:, live].all(axis=1)).tolist() or range(len(readings))
    for k in fitting:
        if options[k] in list(answers._asdict().items()):
            return readings[k]
    if not foreign.any():
        return {}

    rivals = np.flatnonzero(read[:, foreign].all(axis=1))
    doubtful = foreign & (parsed[rivals] != parsed[rivals[:1]]).any(axis=0)
    for k in [] if doubtful.any() else rivals.tolist():
        changes_trained = (parsed[k, as_trained] != trained[as_trained]).any()
        if not changes_trained and not _needs_answer(readings[k], field, alike):
            return readings[k]
    offered = [option for k in fitting if (option := options[k]) and read[k, live].any()]
    raise _ask(column, texts[doubtful if doubtful.any() else foreign].iloc[0], offered)


def _amounts(texts: pd.Series, field: Spec) -> np.ndarray:
    """Dates, or numbers, even where each number is a category."""
    if field["kind"] == "date":
        return parse_cells(texts, field).to_numpy("datetime64[s]")
    return parse_cells(texts, field | {"kind": "number"})


def _familiar(texts: pd.Series, field: Spec) -> np.ndarray:
    """Which texts have a shape that training's had."""
    known = field["spelling"]["shapes"]
    if field["kind"] != "date":
        marks = number_shapes(texts, field["unit"]).drop(
            columns=["9", "9%", *known], errors="ignore"
        )
        return ~marks.any(axis=1).to_numpy(bool)
    shapes = date_shapes(texts, field["format"])
    if field["format"] not in DATE_NUMBERS:  # whoever writes 03 or 3 also writes 10
        wider = {"09": "[09]9", "9": "99?"}
        either = [re.sub(r"\d+", lambda n: wider.get(n[0], n[0]), re.escape(one)) for one in known]
        known = list(filter(re.compile("|".join(either)).fullmatch, shapes.unique()))
    return shapes.isin(known).to_numpy(bool)


def _readings(column: Cells, fields: list[Spec]) -> list[Spec]:
    if fields[0]["kind"] != "date":
        return [{"decimal": mark} for mark in DECIMAL_MARKS]
    parts = {field["part"] for field in fields}
    forms = [fields[0]["format"], *DATE_ORDERS]
    forms += ["clock"] * (parts == {"hour"}) + ["month"] * (parts <= {"month", "year"})
    return [{"format": form} for form in dict.fromkeys(forms)] + [
        {"format": form, "decimal": mark}
        for mark in DECIMAL_MARKS
        for form in date_numbers(column, mark)
    ]


def _option(reading: Spec) -> tuple[str, str] | None:
    """The answer that picks it."""
    if not (form := reading.get("format")):
        return "decimal", reading["decimal"]
    if form in DATE_ORDERS:
        return "date_order", form
    return ("date_number", form) if form in DATE_NUMBERS else None


def _needs_answer(reading: Spec, field: Spec, alike: bool) -> bool:
    """Any number may be some date. And 45.02 may be what a program made of training's 45.020."""
    if field["kind"] == "date":
        return reading["format"] in DATE_NUMBERS.keys() - {field["format"]}
    mark = reading["decimal"]
    return alike and mark != field["decimal"] and f"9{mark}999" in field["spelling"]["shapes"]


def _objections(column: Cells, fields: list[Spec], fitted: Spec) -> Iterator[str]:
    """What shows that the column has lost or changed its meaning."""
    parsed = parse_cells(column.texts, fitted)
    if fitted["kind"] == "date":
        yield from _lost(column, parsed, fitted)
        yield from _changed_dates(column, parsed, fields, fitted["format"])
    elif "decimal" in fitted:
        numbers = _amounts(column.texts, fitted)
        yield from _lost(column, numbers, fitted)
        yield from _changed_scale(column.texts, numbers, fitted)
    if fitted["kind"] == "list":
        yield from _respelled(parsed, [field["tag"] for field in fields], fitted)
    if fitted["kind"] == "category":
        yield from _respelled(parsed, fitted["values"], fitted)
        yield from _changed_categories(column, parsed, fitted)


def _lost(column: Cells, parsed: Any, field: Spec) -> Iterator[str]:
    """A few words such as "unknown" are missing values. A cell with digits may be misspelled."""
    lost = unread(column, parsed)
    lost[lost] = ~_in_training(column.texts[lost], field)
    rows = len(column.codes)
    if column.counts[lost].sum() <= max((1 - MOSTLY) * rows, rows > 1):
        lost &= column.texts.str.contains(DIGITS).to_numpy(bool)
    for text in column.texts[lost]:
        yield f"holds {text!r}, which is no {'date' if field['kind'] == 'date' else 'number'}"


def _changed_scale(texts: pd.Series, numbers: np.ndarray, field: Spec) -> Iterator[str]:
    texts = texts[np.abs(numbers) > 0]
    shapes = number_shapes(texts, field["unit"])
    for shape, was in [("9%", "no per cent signs"), ("9", "per cent signs")]:
        if shape not in field["spelling"]["shapes"] and field["spelling"]["shapes"]:
            for text in texts[shapes[shape]]:
                yield f"holds {text!r}, and training had {was}: 40% may stand for 40 or 0.4"
    if field["kind"] == "number" and "percent" not in field:  # format 1 read 40% as 40
        small = np.nanmax(np.abs(numbers), initial=0) <= 1 < max(field["edges"], default=0) <= 100
        if small and (numbers % 1 > 0).any():
            yield "holds fractions, and the model may have learned them as per cent"


def _changed_dates(column: Cells, parsed: Any, fields: list[Spec], form: str) -> Iterator[str]:
    new = column.texts[parsed.notna() & ~_familiar(column.texts, fields[0])]
    if form in COUNT_FORMATS:
        numbers = pd.Series(parse_numbers(new), new.index)
        for text in new[new.str.contains("E") | numbers.between(1, DATE_NUMBERS[form][0])]:
            yield f"holds {text!r}, which is rounded or no date"
    timed = "hh" in form or "unix" in form or column.texts.str.contains(":").any()
    hourly = any(field["part"] == "hour" for field in fields)
    if len(new) and hourly and not timed and not parsed.dt.hour.max() > 0:
        yield "holds dates without their times, and the model uses the hour"


def _respelled(values: pd.Series, known: list[str], field: Spec) -> Iterator[str]:
    found = twins(values, known)
    for text, original in found[~found.isin(values) & ~_in_training(found.index, field)].items():
        yield f"holds {text!r} where training had {original!r}"


def _changed_categories(column: Cells, parsed: pd.Series, field: Spec) -> Iterator[str]:
    values, spelling = field["values"], field["spelling"]
    new = ~parsed.isin([*values, ""])
    if "decimal" not in field:
        shapes = converted_shapes(parsed[new])
        usual = [*spelling["shapes"], *converted_shapes(pd.Series(values, dtype=str))]
        for text in parsed[shapes.index[~shapes.isin(usual)]]:
            yield f"holds {text!r}, which a spreadsheet may have made of another value"
    many = column.counts[new].sum() >= max(MANY_ROWS, spelling["rare"] + 1)
    if many and len(values) <= FEW_VALUES and (new | (parsed == "")).all():
        yield f"holds {parsed[new].iloc[0]!r}, and none of the values that the model knows"
