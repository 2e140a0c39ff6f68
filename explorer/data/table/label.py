"""Which column is the label, and which rows are clicks."""

import re
from typing import NamedTuple

import numpy as np
import pandas as pd

from explorer.data.table.cells import normal_form, parse_cells
from explorer.data.table.choices import Choices, Question, quoted
from explorer.data.table.kinds import words
from explorer.data.table.spelling import Speller, stated
from explorer.data.table.store import Cells, Table
from explorer.text import UserError

LABEL_NAME = re.compile(
    r"(?:is ?|has |was )?(?:click|clicked|clk)(?: on ad)?|label|target|y|(?:是否)?点击|标签"
)
RATING_NAME = re.compile("rating|stars|评分")
YES = {"1", "true", "yes", "y", "t", "是"}
NO = {"0", "-1", "false", "no", "n", "f", "否"}
MOST_CANDIDATES = 20


class Label(NamedTuple):
    column: str
    click: str
    known: np.ndarray  # [row] whether the row has a label
    clicks: np.ndarray  # [row]


def read_label(table: Table, choices: Choices) -> Label:
    column = _find(table) if choices.label is None else table.column(choices.label, "label")
    keys, known, name = _keys(column.texts), stated(column.texts), quoted(column.name)
    if keys[known].nunique() < 2:  # in a column of "click" and "none", "none" is a class
        known = (column.texts != "").to_numpy()
    if not known.any():
        raise UserError("table.error.no_labels", column=name)
    if keys[known].nunique() == 1:
        raise UserError("table.error.one_class", column=name, value=_typed(column, known)[0])
    if choices.threshold is None and choices.click is not None:
        wanted = _keys(pd.Series([choices.click.strip()]))[0]
        yes = keys.isin(YES if wanted in YES and _is_binary(keys[known]) else [wanted]).to_numpy()
        if not (yes & known).any():
            raise _ask_click(column, known)
        click = _typed(column, yes)[0]
    elif choices.threshold is None and _is_binary(keys[known]):
        yes = keys.isin(YES).to_numpy()
        click = _typed(column, yes if yes.any() else known)[0]
    else:
        yes, click = _by_threshold(column, known, Speller(table, choices), choices.threshold)
    if yes[known].all() or not yes[known].any():
        raise UserError("table.error.one_side", column=name, click=quoted(click))
    return Label(column.name, click, known[column.codes], yes[column.codes])


def _keys(texts: pd.Series) -> pd.Series:
    """One spelling for TRUE and true, and for 1.0 and 1."""
    plain = normal_form(texts, "NFKC").str.lower().str.replace("−", "-").str.removeprefix("+")
    return plain.str.replace(r"(?:[.,]0*)?(?:e[+-]?0+)?$", "", regex=True)


def _is_binary(keys: pd.Series) -> bool:
    found = set(keys.head(MOST_CANDIDATES * 5))
    return len(keys) <= MOST_CANDIDATES * 5 and found <= YES | NO and not {"0", "-1"} <= found


def _typed(column: Cells, which: np.ndarray) -> list[str]:
    """The commonest of these texts, commonest first."""
    order = np.argsort(-column.counts[which], kind="stable")[:MOST_CANDIDATES]
    return column.texts[which].take(order).tolist()


def _find(table: Table) -> Cells:
    few = [column for column in table.columns if len(column.texts) <= MOST_CANDIDATES]
    keys = {column.name: _keys(column.texts[stated(column.texts)]) for column in few}
    pairs = [column for column in few if keys[column.name].nunique() == 2]
    binary = [column for column in pairs if _is_binary(keys[column.name])]
    named, rated = (
        [column for column in table.columns if pattern.fullmatch(words(column.name))]
        for pattern in (LABEL_NAME, RATING_NAME)
    )
    clear = [column for column in named if column.name in {c.name for c in binary}]
    for found in (clear, [] if binary else named + rated, [c for c in named if len(c.texts) == 1]):
        if len(found) == 1:
            return found[0]
    likely = [*clear, *named, *binary, *rated, *pairs, *few, *table.columns]
    raise Question("table.ask.label", "label", dict.fromkeys(column.name for column in likely))


def _ask_click(column: Cells, known: np.ndarray) -> Question:
    return Question("table.ask.click", "click", _typed(column, known), column=quoted(column.name))


def _by_threshold(
    column: Cells, known: np.ndarray, speller: Speller, threshold: float | None
) -> tuple[np.ndarray, str]:
    spec = speller.number(column)
    ratings = parse_cells(column.texts, spec) if spec else np.full(len(known), np.nan)
    strange = known & np.isnan(ratings)
    if threshold is not None:
        if strange.any():
            value = quoted(_typed(column, strange)[0])
            raise UserError("table.error.not_rating", column=quoted(column.name), value=value)
        return ratings >= threshold, f"≥ {threshold:g}"
    found = np.unique(ratings[known])
    if strange.any() or len(found) <= 2:
        raise _ask_click(column, known)
    spread = found[np.unique(np.linspace(1, len(found) - 1, MOST_CANDIDATES).astype(int))]
    raise Question("table.ask.threshold", "threshold", spread.tolist(), column=quoted(column.name))
