"""A report, whose rows count impressions and clicks, as one row for each impression."""

import re
from typing import NamedTuple

import numpy as np

from explorer.data.table.cells import parse_numbers
from explorer.data.table.choices import NO_COUNTS, Choices, Question, quoted
from explorer.data.table.column import Cells
from explorer.data.table.kinds import words
from explorer.data.table.label import is_flag, is_outcome
from explorer.data.table.report import Note
from explorer.data.table.spelling import MOSTLY, Speller, stated
from explorer.data.table.store import Table
from explorer.data.table.totals import find_totals
from explorer.settings.limits import limits
from explorer.settings.table_ranges import DECIMAL_MARKS
from explorer.text import UserError

COUNT = r"(?:(?:total|num|n|link|ad) )?(?:{})(?: (?:count|cnt|all))?"
IMPRESSIONS_NAME = re.compile(
    COUNT.format("impressions?|impressionen|imprs?|imps?|shows?|views|pv")
    + "|(?:展示|展现|曝光)(?:量|数|次数)?"
)
CLICKS_NAME = re.compile(COUNT.format("[ck]licks?|clks?") + "|点击(?:量|数|次数)?")
SAMPLE = 1_000_000  # impressions, at most, of a report past the limit on rows


class Counts(NamedTuple):
    """Of each row of the report that is used."""

    names: tuple[str, str]  # the columns of the impressions and of the clicks
    used: np.ndarray  # [row of the table]
    impressions: np.ndarray
    clicks: np.ndarray

    def expand(self, notes: list[Note]) -> tuple[np.ndarray, np.ndarray]:
        """For each impression, its row and whether it was clicked. Too many are sampled."""
        sizes = np.stack([self.clicks, self.impressions - self.clicks], axis=1).ravel()
        if (count := int(sizes.sum())) > limits().upload_rows:
            share = min(0.98 * limits().upload_rows, SAMPLE) / count  # chance may add a few
            sizes = np.random.default_rng(0).binomial(sizes, share)
            notes.append(Note("table.note.thinned", count=count, rows=int(sizes.sum())))
        places = np.repeat(np.arange(len(sizes)), sizes)
        return places // 2, places % 2 == 0


def read_counts(
    table: Table, choices: Choices, speller: Speller, notes: list[Note]
) -> Counts | None:
    """None for a table with one impression in each row."""
    if not (columns := _find(table, choices)):
        return None
    shown, clicked = (_numbers(column, speller) for column in columns)
    names, chosen = (columns[0].name, columns[1].name), choices.impressions is not None
    quotes = {"impressions": quoted(names[0]), "clicks": quoted(names[1])}
    if not (clicked == 0).any() and (clicked > 0).any():  # then a blank is how it says 0
        clicked = np.nan_to_num(clicked)
    known = ~np.isnan(shown + clicked)
    if not known.any() or (clicked <= shown)[known].mean() < MOSTLY:
        if chosen:
            raise UserError("table.error.not_counts", **quotes)
        return None
    if not chosen and (shown[known] <= 1).all():
        return None
    # Beside a column that could be the label, the counts may be a user's history.
    flags = [c for c in table.columns if is_flag(c) and stated(c.texts).sum() > 1]
    if not chosen and ((clicked[known] <= 1).all() or (flags and choices.label is None)):
        raise Question("table.ask.impressions", "impressions", (names[0], NO_COUNTS), **quotes)
    others = [column for column in table.columns if column.name not in names]
    if (totals := find_totals(others, shown, clicked)).any():
        notes.append(Note("table.note.totals", rows=int(totals.sum())))
    if unknown := int((~known & ~totals).sum()):
        notes.append(Note("table.note.no_label", rows=unknown))
    shown = np.fmax(shown, clicked)  # a platform may count two clicks on one impression
    used = known & ~totals & (shown > 0)
    if not 0 < shown[used].sum() < 2**53:
        raise UserError("table.error.not_counts", **quotes)
    notes.append(Note("table.note.counts", rows=int(used.sum()), **quotes))
    return Counts(names, used, shown[used].astype(int), clicked[used].astype(int))


def _find(table: Table, choices: Choices) -> tuple[Cells, Cells] | None:
    def named(pattern: re.Pattern[str]) -> list[Cells]:
        return [column for column in table.columns if pattern.fullmatch(words(column.name))]

    if choices.impressions == NO_COUNTS:
        return None
    clicked = (
        named(CLICKS_NAME) if choices.label is None else [table.column(choices.label, "label")]
    )
    if choices.impressions is not None:
        if len(clicked) != 1:
            raise Question(
                "table.ask.clicks", "label", [c.name for c in (*clicked, *table.columns)]
            )
        return table.column(choices.impressions, "impressions"), clicked[0]
    shown = named(IMPRESSIONS_NAME)
    if not shown or len(clicked) != 1 or choices.clicks or choices.threshold is not None:
        return None
    name = words(clicked[0].name)
    if is_flag(clicked[0]) and not re.search("clicks|count|cnt|[量数]", name):
        return None  # it says whether, and not how many
    rivals = [c for c in table.columns if c is not clicked[0] and is_outcome(c)]
    if choices.label is None and rivals:
        return None
    return min(shown, key=lambda column: "impr" not in column.name.lower()), clicked[0]


def _numbers(column: Cells, speller: Speller) -> np.ndarray:
    """[row] All NaN unless the column holds counts. That 1,234 is whole settles its comma."""
    whole = {}
    for decimal in DECIMAL_MARKS:
        numbers = parse_numbers(column.texts, decimal)
        if ((numbers % 1 == 0) & (numbers >= 0))[stated(column.texts)].all():
            whole[decimal] = numbers
    if not whole:
        return np.full(len(column.codes), np.nan)
    decimal = speller.decimal_mark(column, "") if len(whole) > 1 else next(iter(whole))
    return whole[decimal][column.codes]
