"""A widget for each of a table's choices. Only drop-downs show users' text: it is no Markdown."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import streamlit as st

from explorer.data.table import (
    ENCODINGS,
    KINDS,
    MOST_FIELDS,
    SEPARATORS,
    SPLITS,
    Question,
    Table,
)
from explorer.ui import session, upload, widgets
from explorer.ui.upload_state import Attempt

MOST_CLICKS = 50  # of the label's values, to choose a click from
OWN_WORDS = {",": "comma", ".": "point", ";": "semicolon", "|": "bar", "\t": "tab"}
WORDED = ("split", "date_order", "decimal", "separator", "header", "encoding")


def _words(choice: str) -> Callable[[Any], str]:
    t = session.text()

    def say(option: Any) -> str:
        key = f"data.option.{choice}.{OWN_WORDS.get(option, str(option).lower())}"
        if choice in WORDED and key in t:
            return t(key)
        return f"{option:g}" if isinstance(option, float) else str(option)

    return say


def _bound(attempt: Attempt, choice: str, value: Any, place: str = "choice-") -> dict[str, Any]:
    def store(new: Any) -> None:
        one = choice == "split_by" and isinstance(new, str)
        upload.choose(attempt, **{choice: (new,) if one else new})

    label = session.text()(f"data.choice.{choice}")
    return {"label": label, **widgets.bound(choice, value, store, place)}


def _one(
    attempt: Attempt, choice: str, options: Iterable[Any], value: Any, place: str = "choice-"
) -> None:
    st.selectbox(
        options=list(dict.fromkeys([*options, *([] if value is None else [value])])),
        index=None if value is None else 0,
        format_func=_words(choice),
        placeholder=session.text()("data.choose" if place == "answer-" else "data.automatic"),
        **_bound(attempt, choice, value, place),
    )


def _several(attempt: Attempt, choice: str, options: Iterable[str], value: Iterable[str]) -> None:
    st.multiselect(
        options=list(dict.fromkeys([*options, *value])),
        max_selections=MOST_FIELDS,
        select_all=False,
        wrap=True,
        placeholder=session.text()("data.choose"),
        **_bound(attempt, choice, list(value), "several-"),
    )


def _whole(attempt: Attempt, choice: str, low: int, high: int, **more: Any) -> None:
    bound = _bound(attempt, choice, getattr(attempt.choices, choice))
    st.number_input(min_value=low, max_value=high, **bound, **more)


def answer(attempt: Attempt) -> None:
    if isinstance(question := attempt.problem, Question):
        with st.container(width=360):
            _one(attempt, question.choice, question.candidates, None, "answer-")


def controls(attempt: Attempt, used: int) -> None:
    t, table = session.text(), attempt.table
    if table is not None:
        _label(attempt, table)
        _split(attempt, table)
        if report := attempt.report:
            _several(attempt, "fields", report.available, [f.name for f in report.fields[:used]])
        with st.expander(t("data.more.columns"), key="more-columns"):
            _columns(attempt, table)
    with st.expander(t("data.more.file"), key="more-file"):
        _file(attempt, table)


def _label(attempt: Attempt, table: Table) -> None:
    choices, report = attempt.choices, attempt.report
    label = report.label if report else choices.label
    left, right = st.columns(2)
    with left:
        _one(attempt, "label", table.names, label)
    with right:
        if choices.threshold is not None:
            _threshold(attempt)
        elif label is not None:
            column = table.column(label, "label")
            values = column.texts.take((-column.counts).argsort(kind="stable")[:MOST_CLICKS])
            _one(attempt, "click", filter(None, values), report.click if report else choices.click)


def _threshold(attempt: Attempt) -> None:
    bound = _bound(attempt, "threshold", attempt.choices.threshold)
    st.number_input(value=None, step=1.0, format="%g", **bound)


def _split(attempt: Attempt, table: Table) -> None:
    choices = attempt.choices
    _one(attempt, "split", SPLITS, choices.split)
    if choices.split == "time":
        _one(attempt, "split_by", table.names, next(iter(choices.split_by), None))
    elif choices.split == "group":
        _several(attempt, "split_by", table.names, choices.split_by)


def _columns(attempt: Attempt, table: Table) -> None:
    t, choices, report = session.text(), attempt.choices, attempt.report
    names = [name for name in table.names if report is None or name != report.label]
    column = st.selectbox(t("data.choice.column"), names, key="column-to-read")
    kinds = dict(choices.kinds)
    kind = kinds.get(column) or (report.kinds[column] if report else None)

    def store(new: str | None) -> None:
        others = {name: kind for name, kind in kinds.items() if name != column}
        upload.choose(attempt, kinds=others | ({column: new} if new else {}))

    st.selectbox(
        t("data.choice.kinds"),
        KINDS,
        index=None,
        format_func=lambda kind: t(f"table.kind.{kind}"),
        placeholder=t("data.automatic"),
        **widgets.bound("kinds", kind, store, "choice-"),
    )
    _whole(attempt, "bins", 2, 100)
    _whole(attempt, "least", 1, 10_000, value=None, placeholder=t("data.automatic"))
    _one(attempt, "date_order", ("dmy", "mdy"), choices.date_order)
    _one(attempt, "decimal", ".,", choices.decimal)
    if choices.threshold is None:
        _threshold(attempt)
    _whole(attempt, "split_seed", 0, 2**32)


def _file(attempt: Attempt, table: Table | None) -> None:
    read, one = table or attempt.choices, partial(_one, attempt)
    if table is not None and table.sheets:
        one("sheet", table.sheets, table.sheet)
    if table is None or table.encoding:
        one("encoding", ENCODINGS, read.encoding)
        one("separator", SEPARATORS, read.separator)
    one("header", (True, False), read.header)
