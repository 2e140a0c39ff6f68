"""Which column is the label, and which rows are clicks."""

import re
from typing import NamedTuple

import numpy as np
import pandas as pd

from explorer.data.table.cells import FLAGS, normal_form, parse_cells
from explorer.data.table.choices import Choices, Question, listed, quoted
from explorer.data.table.column import Cells
from explorer.data.table.kinds import words
from explorer.data.table.report import Note
from explorer.data.table.spelling import Speller, stated
from explorer.data.table.store import Table
from explorer.text import UserError

CLICK_WORD = re.compile(r"\b(?:clicks?|clicked|clk)\b|点击")
LABEL_NAME = re.compile(
    r"(?:is ?|has |was )?(?:clicks?|clicked|clk)(?: on ad)?|label|target|y|(?:是否)?点击|标签"
)
RATING_NAME = re.compile("rating|stars|评分")
YES = {"1", "yes", "y", "t", "是", *(word for word in FLAGS if FLAGS[word] == "TRUE")}
NO = {"0", "-1", "no", "n", "f", "否", *(word for word in FLAGS if FLAGS[word] == "FALSE")}
MOST_CANDIDATES = 20


class Label(NamedTuple):
    column: str
    click: str
    known: np.ndarray  # [row] whether the row has a label
    clicks: np.ndarray  # [row that has one]


def read_label(table: Table, choices: Choices, speller: Speller, notes: list[Note]) -> Label:
    column = _find(table) if choices.label is None else table.column(choices.label, "label")
    keys, known, name = _canonical(column.texts), _classes(column), quoted(column.name)
    if not stated(column.texts).any():
        raise UserError("table.error.no_labels", column=name)
    if keys[known].nunique() == 1:
        raise UserError(
            "table.error.one_class", column=name, value=_commonest_texts(column, known)[0]
        )
    flag = is_flag(column)
    if choices.threshold is None and not choices.clicks and _marks_unlabelled(column, keys, known):
        flag, known = True, known & (keys != "-1").to_numpy()
    if choices.threshold is None and (choices.clicks or flag):
        wanted = set(_canonical(pd.Series([click.strip() for click in choices.clicks], dtype=str)))
        if not wanted <= set(keys[known]) | (YES if flag else set()):
            raise _ask_click(column, known)
        yes = keys.isin(YES if wanted <= YES and flag else wanted).to_numpy()
        click = ", ".join(
            _commonest_texts(column, yes if yes.any() else known)[: max(len(wanted), 1)]
        )
        blanks = (known & ~stated(column.texts)).any()
        if blanks or (keys[known & ~yes].nunique() > 1 and not flag):
            values = listed(_commonest_texts(column, known & ~yes))
            notes.append(Note("table.note.no_click", column=name, values=values))
    else:
        yes, click = _by_threshold(column, known, speller, choices.threshold)
    if yes[known].all() or not yes[known].any():
        raise UserError("table.error.one_side", column=name, click=quoted(click))
    rows = known[column.codes]
    if not rows.all():
        notes.append(Note("table.note.no_label", rows=int((~rows).sum())))
    return Label(column.name, click, rows, yes[column.codes][rows])


def _classes(column: Cells) -> np.ndarray:
    """Which texts are labels. A blank or "none" is one where it says that nothing happened."""
    known = stated(column.texts)
    keys = _canonical(column.texts)
    found = keys[known]
    if found.nunique() == 1:  # only the clicks are marked
        return known if found.iloc[0] in NO else np.ones_like(known)
    if _is_binary(found) or found.str.contains(r"^-?\d").all():
        return known
    return known | (keys == "none").to_numpy() | (column.counts == column.counts.max())


def _marks_unlabelled(column: Cells, keys: pd.Series, known: np.ndarray) -> bool:
    """−1 beside 0 and 1, under a label's name or in one block, as where two files were joined."""
    if len(keys) > MOST_CANDIDATES or set(keys[known]) != {"-1", "0", "1"}:
        return False
    rows = np.flatnonzero((keys == "-1").to_numpy()[column.codes])
    return bool(LABEL_NAME.fullmatch(words(column.name)) or np.ptp(rows) < len(rows))


def is_flag(column: Cells) -> bool:
    """Whether it holds only words for yes and no."""
    return len(column.texts) <= MOST_CANDIDATES * 5 and _is_binary(
        _canonical(column.texts[stated(column.texts)])
    )


def is_outcome(column: Cells) -> bool:
    """Whether it is named and filled like a label."""
    return bool(LABEL_NAME.fullmatch(words(column.name))) and is_flag(column)


def _canonical(texts: pd.Series) -> pd.Series:
    """One spelling for TRUE and true, and for 1.0 and 1."""
    plain = normal_form(texts, "NFKC").str.lower().str.replace("−", "-").str.removeprefix("+")
    return plain.str.replace(r"(?:[.,]0*)?(?:e[+-]?0+)?$", "", regex=True)


def _is_binary(keys: pd.Series) -> bool:
    found = set(keys.unique()[: MOST_CANDIDATES * 5])
    return bool(found) and found <= YES | NO and not {"0", "-1"} <= found


def _commonest_texts(column: Cells, which: np.ndarray) -> list[str]:
    """The commonest of these texts, commonest first."""
    order = np.argsort(-column.counts[which], kind="stable")[:MOST_CANDIDATES]
    return column.texts[which].take(order).tolist()


def _find(table: Table) -> Cells:
    few = [column for column in table.columns if len(column.texts) <= MOST_CANDIDATES]
    pairs = [c for c in few if _canonical(c.texts[_classes(c)]).nunique() == 2]
    binary = [column for column in pairs if is_flag(column)]
    binary += [c for c in few if _marks_unlabelled(c, _canonical(c.texts), stated(c.texts))]
    named, rated = (
        [column for column in table.columns if pattern.fullmatch(words(column.name))]
        for pattern in (LABEL_NAME, RATING_NAME)
    )
    clear = [column for column in named if column.name in {c.name for c in binary}]
    if not any(CLICK_WORD.search(words(column.name)) for column in clear):  # target, or ad_clicked?
        clear += [column for column in binary if clear and CLICK_WORD.search(words(column.name))]
    for found in (clear, [] if binary else named + rated, [c for c in named if len(c.texts) == 1]):
        if len(found) == 1:
            return found[0]
    likely = [*clear, *named, *binary, *rated, *pairs, *few, *table.columns]
    raise Question("table.ask.label", "label", dict.fromkeys(column.name for column in likely))


def _ask_click(column: Cells, known: np.ndarray) -> Question:
    values = _commonest_texts(column, known & (column.texts != "").to_numpy())
    return Question("table.ask.click", "click", values, column=quoted(column.name))


def _by_threshold(
    column: Cells, known: np.ndarray, speller: Speller, threshold: float | None
) -> tuple[np.ndarray, str]:
    spec = speller.number(column)
    ratings = parse_cells(column.texts, spec) if spec else np.full(len(known), np.nan)
    strange = known & np.isnan(ratings)
    if threshold is not None:
        if strange.any():
            value = quoted(_commonest_texts(column, strange)[0])
            raise UserError("table.error.not_rating", column=quoted(column.name), value=value)
        return ratings >= threshold, f"≥ {threshold:g}"
    found = np.unique(ratings[known])
    if strange.any() or len(found) <= 2:
        raise _ask_click(column, known)
    spread = found[np.unique(np.linspace(1, len(found) - 1, MOST_CANDIDATES).astype(int))]
    raise Question("table.ask.threshold", "threshold", spread.tolist(), column=quoted(column.name))
