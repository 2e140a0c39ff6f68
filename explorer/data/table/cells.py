"""From a cell's text to a field's value and id. Needs only numpy and pandas.

A field is a dict: `name`, `column`, `kind` and `values` (value k has id k; any other value has the
id after the last). The missing value is "". Each kind has keys of its own:

    number    `decimal`, `unit`, `edges`, `labels`, `percent`; without the last, 40% is 40, not 0.4
    date      `format`, `decimal`, `part`
    list      `separator`, `tag`; the value is "1" where the list holds the tag, and otherwise "0"
    category  `whole`; `flag` if it holds true and false; `decimal` and `unit` if it holds numbers

Its `spelling` is for the exported script, and shapes.py describes it.
"""

import re
from datetime import datetime, timedelta
from typing import Any

import numpy as np
import pandas as pd

MONTH_NAMES = (
    *("january januar", "february februar", "march märz mrz", "april", "may mai", "june juni"),
    *("july juli", "august", "september", "october oktober", "november", "december dezember"),
)
MONTHS = {name[:3]: k for k, names in enumerate(MONTH_NAMES, 1) for name in names.split()}
CLOCK = re.compile(  # in lower case, with single spaces
    r"t?(上午|下午)? ?(\d{1,2}):([0-5]\d)(?::([0-5]\d)(?:[.,]\d+)?)?"
    r" ?(am|pm)?(?: ?[(\[]?(?:[a-z]++/[a-z_/]++|[a-z]{1,5}\b|[+-]\d\d?(?::?\d\d)?)[)\]]?){0,3}"
    r"(?=(?: \d{4})?$)"
)
# ISO 8601 without all its marks or parts, as in 2024-09-10 06 and 20240907T043500Z
STAMP = re.compile(
    r"((?:19|20)\d\d)[-/]?(\d\d)[-/]?(\d\d)[ t]([0-2]\d)(?::?([0-5]\d)(?::?([0-5]\d))?)?"
    r"(?:[.,]\d{3,})?(?:z| utc|[+-]\d\d(?::?\d\d)?)?"
)
DATE_FILLER = re.compile(r"\b(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*|(?<=\d)(?:st|nd|rd|th)\b")
DIGIT_FORMATS = {
    "yymmdd": "%y%m%d",
    "yymmddhh": "%y%m%d%H",
    "yyyymmdd": "%Y%m%d",
    "yyyymmddhh": "%Y%m%d%H",
    "yyyymmddhhmm": "%Y%m%d%H%M",
    "yyyymmddhhmmss": "%Y%m%d%H%M%S",
    "yyyymmddhhmmssfff": "%Y%m%d%H%M%S%f",
}
MONTH_ALONE = r"(?:19|20)\d\d(?:[-/]\d\d|年\d\d?月)|[A-Za-zä]{3,9}[ -](?:19|20)\d\d"
# Counts of time: (seconds in a unit, the count on 1 January 1970)
COUNT_FORMATS = {
    "unix": (1, 0),
    "unix_ms": (1e-3, 0),
    "unix_us": (1e-6, 0),
    "unix_ns": (1e-9, 0),
    "serial": (86_400, 25_569),
}
# No language piles so many accents on a letter, and putting them in order takes quadratic time
PILED_MARKS = re.compile(r"(?:[^\w\x00-\x7f]|[\uff9e\uff9f]){64}")
# As spreadsheets write them in English, German, French, Spanish, Portuguese and Italian
FLAGS = dict.fromkeys(["true", "wahr", "vrai", "verdadero", "verdadeiro", "vero"], "TRUE")
FLAGS |= dict.fromkeys(["false", "falsch", "faux", "falso"], "FALSE")


def normal_form(cells: pd.Series, form: Any) -> pd.Series:
    foreign = cells.str.contains(r"[^\x00-\x7f]")
    if foreign.any():
        piled = [PILED_MARKS.search(cell) is not None for cell in cells[foreign].tolist()]
        foreign[foreign] = ~np.array(piled)
    return cells.mask(foreign, cells[foreign].str.normalize(form)) if foreign.any() else cells


def clean_cells(cells: pd.Series) -> pd.Series:
    """As typed, but for what cannot be seen: spaces at the ends, and how accents are stored."""
    text = cells.astype("string").fillna("").astype(str)
    return normal_form(text.str.strip().str.strip("\0"), "NFC")


def bare_numbers(cells: pd.Series, unit: str = "") -> pd.Series:
    """Without currency signs, the unit, and spaces or apostrophes between thousands."""
    if not unit and not cells.str.contains(r"[^0-9.,eE+-]|-$").any():
        return cells
    text = normal_form(cells, "NFKC")
    text = text.str.removesuffix(unit) if unit else text
    text = text.str.replace("−", "-").str.replace(r"\s+", " ", regex=True)
    text = text.str.replace(" ?[$€£¥₹%] ?", "", regex=True).str.strip()
    text = text.str.replace(r"^\(([0-9., ]+)\)$|^([0-9., ]+)-$", r"-\1\2", regex=True)  # accounts
    spaced = text.str.fullmatch(r"[+-]?[0-9]{1,3}(?:[ '’][0-9]{3})+(?:[.,][0-9]*)?")
    return text.mask(spaced, text[spaced].str.replace("[ '’]", "", regex=True))


def parse_numbers(cells: pd.Series, decimal: str = ".", unit: str = "") -> np.ndarray:
    """NaN where a cell is no finite number."""
    group = "," if decimal == "." else "."
    whole = rf"(?:[0-9]+|[1-9][0-9]{{0,2}}(?:[{group}][0-9]{{2,3}})*[{group}][0-9]{{3}})"
    number = rf"[+-]?(?:{whole}(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+)(?:[eE][+-]?[0-9]{{1,3}})?"
    text = bare_numbers(cells, unit)
    text = text.where(text.str.fullmatch(number), "nan")
    plain = text.str.replace(group, "").str.replace(decimal, ".")
    numbers = plain.to_numpy(dtype=object).astype(float)
    return np.where(np.isfinite(numbers), numbers, np.nan)


def parse_amounts(cells: pd.Series, decimal: str, unit: str) -> np.ndarray:
    """As a spreadsheet holds them: 40% is 0.4, and a number has at most 15 digits."""
    numbers, percent = parse_numbers(cells, decimal, unit), has_percent(cells)
    numbers[percent] /= 100
    inexact = percent | (cells.str.len() > 15).to_numpy(bool)
    numbers[inexact] = [float(f"{number:.15g}") for number in numbers[inexact].tolist()]
    return numbers


def has_percent(cells: pd.Series) -> np.ndarray:
    return cells.str.contains("[%％]").to_numpy(bool)


def parse_lists(cells: pd.Series, separator: str) -> pd.Series:
    """One entry for each tag, under its cell's place. Brackets and quotes are no part of a tag."""
    tags = (
        cells.reset_index(drop=True).str.strip("[]{}").str.split(separator, regex=False).explode()
    )
    return tags.astype(str).str.strip().str.strip("'\"")


def parse_day(text: str, order: str) -> datetime | None:
    """`order` is "dmy", "mdy" or "ymd". It matters only where the text does not settle it."""
    parts = re.findall(r"[0-9]+|[^\W\d_年月日]+", DATE_FILLER.sub("", text))
    named = [part for part in parts if part[:3] in MONTHS]
    try:
        if named:
            parts.remove(named[0])
            parts.insert(1, str(MONTHS[named[0][:3]]))
        first, second, third = map(int, parts)
        if len(parts[0]) == 4:
            return datetime(first, second, third)
        if order == "ymd":
            year, month, day, digits = first, second, third, len(parts[0])
        else:
            day, month = (first, second) if named or order == "dmy" else (second, first)
            year, digits = third, len(parts[2])
        century = 0 if year > 99 else 2000 if year < 69 else 1900
        return datetime(century + year, month, day) if digits in (2, 4) else None
    except (ValueError, OverflowError):
        return None


def parse_written_dates(cells: pd.Series, order: str) -> list[datetime | None]:
    """The time is the one on the clock: a time zone after it is ignored."""
    days: dict[str, datetime | None] = {"": datetime(1970, 1, 1)} if order == "clock" else {}
    moments = []
    for spaced in normal_form(cells, "NFKC").str.lower().tolist():
        cell = " ".join(spaced.split())
        if stamp := STAMP.fullmatch(cell):
            cell = "{}-{}-{} {}:{}:{}".format(*stamp.groups("00"))
        clock = CLOCK.search(cell)
        text = cell[: clock.start()] + cell[clock.end() :] if clock else cell
        if text not in days:
            days[text] = parse_day(text, order)
        day = days[text] if cell else None
        if day and clock:
            hour, minute, second = (int(clock[k] or 0) for k in (2, 3, 4))
            if half := clock[1] or clock[5]:
                hour = hour % 12 + 12 * (half in ("pm", "下午"))
            day = day + timedelta(0, hour * 3600 + minute * 60 + second) if hour < 24 else None
        moments.append(day)
    return moments


def parse_dates(cells: pd.Series, form: str, decimal: str = ".") -> pd.Series:
    """NaT where a cell is no date."""
    if form in COUNT_FORMATS:
        scale, start = COUNT_FORMATS[form]
        seconds = ((parse_numbers(cells, decimal).clip(-1e20, 1e20) - start) * scale).round()
        seconds[np.abs(seconds) > 9e9] = np.nan
        return pd.Series(pd.to_datetime(seconds, unit="s"), index=cells.index)
    if form in DIGIT_FORMATS:
        digits = cells.str.removesuffix(".0")
        digits = digits.where(digits.str.len() == len(form))
        return pd.to_datetime(digits, format=DIGIT_FORMATS[form], errors="coerce")
    if form == "month":
        months = cells.where(cells.str.fullmatch(MONTH_ALONE), "")
        first = months.str.replace(r"^(\d{4}.+)", r"\1 1", regex=True)
        return parse_dates(first.str.replace("^([A-Za-z])", r"1 \1", regex=True), "dmy")
    iso = cells.str.fullmatch(r"\d{4}-\d\d-\d\d[ T]\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[+-][\d:]+)?")
    moments = np.empty(len(cells), "datetime64[s]")
    moments[iso] = pd.to_datetime(cells[iso].str[:19], format="ISO8601", errors="coerce")
    moments[~iso] = pd.to_datetime(parse_written_dates(cells[~iso], form))
    return pd.Series(moments, index=cells.index)


def parse_cells(cells: pd.Series, field: dict[str, Any]) -> Any:
    """Clean text as numbers, dates, tags or categories."""
    if field["kind"] == "number":
        parse = parse_amounts if "percent" in field else parse_numbers
        return parse(cells, field["decimal"], field["unit"])
    if field["kind"] == "date":
        return parse_dates(cells, field["format"], field["decimal"])
    if field["kind"] == "list":
        return parse_lists(cells, field["separator"])
    if field.get("flag"):
        return cells.str.lower().map(FLAGS).fillna(cells).astype(str)
    if "decimal" in field:
        numbers = parse_amounts(cells, field["decimal"], field["unit"]) + 0.0
        written = pd.Series(numbers, cells.index).astype(str).str.removesuffix(".0")
        return cells.where(np.isnan(numbers), written)
    return cells.str.replace(r"[.,]00?$", "", regex=True) if field["whole"] else cells  # 12.0 is 12


def field_values(parsed: Any, field: dict[str, Any]) -> pd.Series:
    """The bin of each number, the part of each date, a tag's presence, or the category itself."""
    if field["kind"] == "number":
        bins = np.searchsorted(field["edges"], parsed, side="right")
        return pd.Series([*field["labels"], ""]).take(np.where(np.isnan(parsed), -1, bins))
    if field["kind"] == "date" and field["format"] == "month" and field["part"] == "weekday":
        return pd.Series([""] * len(parsed))  # that of the month's first day would mean nothing
    if field["kind"] == "date":
        weekday = field["part"] == "weekday"
        part = parsed.dt.day_of_week + 1 if weekday else getattr(parsed.dt, field["part"])
        codes, found = pd.factorize(part)  # a missing part has the code -1
        return pd.Series([*(str(int(number)) for number in found), ""]).take(codes)
    if field["kind"] == "list":
        held = np.bincount(parsed.index, (parsed == field["tag"]).to_numpy(bool)) > 0
        return pd.Series(["0", "1"]).take(held.astype(int))
    return parsed


def encode_rows(rows: Any, fields: list[dict[str, Any]]) -> np.ndarray:
    """Ids, [field, row]. `rows` is a DataFrame or a dict that maps column names to cells' text."""
    columns = {str(name).strip(): rows[name] for name in rows}
    ids, parsed = [], {}  # a date's parts, or a list's tags, share one reading
    for field in fields:
        if (key := (field["column"], field["kind"])) not in parsed:
            cells = clean_cells(pd.Series(columns[field["column"]]).reset_index(drop=True))
            parsed[key] = parse_cells(cells, field)
        found = pd.Index(field["values"]).get_indexer(field_values(parsed[key], field))
        ids.append(np.where(found < 0, len(field["values"]), found))
    return np.stack(ids)
