"""A widget for each of a table's choices. Only drop-downs show users' text: it is no Markdown."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import streamlit as st

from explorer.app import controls, session
from explorer.app.data import upload
from explorer.app.upload_state import Attempt
from explorer.data.date_parts import shown_name
from explorer.data.table import DATE_NUMBERS, ENCODINGS, NO_COUNTS, Choices, Question, Table
from explorer.export.table_options import TABLE_OPTIONS
from explorer.settings.fields import MOST_FIELDS
from explorer.settings.table_ranges import DATE_ORDERS, DECIMAL_MARKS, KINDS, SEPARATORS, SPLITS
from explorer.text import UserError

MOST_CLICKS = 50  # of the label's values, to choose a click from
MARK_NAMES = {",": "comma", ".": "point", ";": "semicolon", "|": "bar", "\t": "tab"}
MARK_NAMES |= {"::": "colons"}
OPTIONAL = ("date_order", "date_number", "decimal", "impressions")  # a table need not settle these
TRANSLATED = (*OPTIONAL, "split", "separator", "header", "encoding")


def _words(choice: str) -> Callable[[Any], str]:
    t = session.text()

    def say(option: Any) -> str:
        key = f"data.option.{choice}.{MARK_NAMES.get(option, str(option).lower())}"
        if choice in TRANSLATED and key in t:
            return t(key)
        return f"{option:g}" if isinstance(option, float) else str(option)

    return say


def _store(choice: str, new: Any) -> None:
    one = choice == "split_by" and isinstance(new, str)
    upload.choose(**{choice: (new,) if one else new})


def _key_and_label(choice: str, place: str = "choice-") -> tuple[str, str]:
    return place + choice, session.text()(f"data.choice.{choice}")


def _dropdown(
    attempt: Attempt, choice: str, options: Iterable[Any], value: Any, place: str = "choice-"
) -> None:
    t, say = session.text(), _words(choice)
    listed = {option: say(option) for option in [*options, value] if option is not None}
    if choice in OPTIONAL and place != "answer-":
        listed = {None: t("data.automatic")} | listed
    store = partial(_store, choice)
    controls.dropdown(
        *_key_and_label(choice, place), value, store, listed, placeholder=t("data.choose")
    )


def _multiselect(
    attempt: Attempt, choice: str, options: Iterable[str], value: Iterable[str]
) -> None:
    controls.several(
        *_key_and_label(choice, "several-"),
        value,
        partial(_store, choice),
        {option: option for option in [*options, *value]},
        max_selections=MOST_FIELDS,
        wrap=True,
        placeholder=session.text()("data.by_auc" if choice == "fields" else "data.choose"),
    )


def _number(attempt: Attempt, choice: str) -> None:
    """An empty box leaves the choice to the reader."""
    t, value = session.text(), getattr(attempt.choices, choice)
    _, kind = TABLE_OPTIONS[choice]

    def store(text: str) -> None:
        try:
            _store(choice, kind.read(text) if text.strip() else getattr(Choices(), choice))
        except ValueError:
            label, allowed = _key_and_label(choice)[1], kind.describe(t)
            raise UserError("options.refused.other", label=label, allowed=allowed) from None

    shown = "" if value is None else kind.write(value)
    controls.text(
        *_key_and_label(choice), shown, store, placeholder=t("data.automatic"), max_chars=20
    )


def answer(attempt: Attempt) -> None:
    if isinstance(question := attempt.problem, Question):
        if question.choice == "click" and len(question.candidates) > 2:
            _answer_clicks(list(map(str, question.candidates)))
        else:
            with st.container(width=360):
                _dropdown(attempt, question.choice, question.candidates, None, "answer-")


class _Ticked(list[str]):
    pass


def _answer_clicks(values: list[str]) -> None:
    """Several may count, so the question stays until the visitor says that these are all."""
    t, ticked = session.text(), session.kept(_Ticked)
    ticked[:] = [value for value in ticked if value in values]

    def confirm() -> None:
        upload.choose(click=tuple(ticked))
        ticked.clear()

    keep, options = partial(ticked.__setitem__, slice(None)), {value: value for value in values}
    more: dict[str, Any] = {"placeholder": t("data.choose"), "width": 360}
    controls.several(*_key_and_label("click", "answer-"), ticked, keep, options, **more)
    controls.button("answer-done", t("data.done"), confirm, type="primary", disabled=not ticked)


def draw(attempt: Attempt) -> None:
    t, table = session.text(), attempt.table
    if table is not None:
        _label(attempt, table)
        _split(attempt, table)
        if report := attempt.report:
            names = (
                [shown_name(t, name) for name in these]
                for these in (report.available, attempt.choices.fields)
            )
            _multiselect(attempt, "fields", *names)
        with st.expander(t("data.more.columns"), key="more-columns"):
            _columns(attempt, table)
    with st.expander(t("data.more.file"), key="more-file"):
        _file(attempt, table)


def _label(attempt: Attempt, table: Table) -> None:
    choices, report = attempt.choices, attempt.report
    label = report.label if report else choices.label
    left, right = st.columns(2)
    with left:
        _dropdown(attempt, "label", table.names, label)
    with right:
        if choices.threshold is not None:
            _number(attempt, "threshold")
        elif label in table.names and not (report and report.impressions):
            column = table.column(label, "label")
            values = column.texts.take((-column.counts).argsort(kind="stable")[:MOST_CLICKS])
            if report and choices.clicks and len(values) > 2:
                _multiselect(attempt, "click", filter(None, values), choices.clicks)
            else:
                click = report.click if report else next(iter(choices.clicks), None)
                _dropdown(attempt, "click", filter(None, values), click)


def _split(attempt: Attempt, table: Table) -> None:
    made = attempt.report or attempt.choices
    _dropdown(attempt, "split", SPLITS, made.split)
    if made.split in ("time", "column"):
        _dropdown(attempt, "split_by", table.names, next(iter(made.split_by), None))
    elif made.split == "group":
        _multiselect(attempt, "split_by", table.names, made.split_by)


def _columns(attempt: Attempt, table: Table) -> None:
    t, choices, report = session.text(), attempt.choices, attempt.report
    names = [name for name in table.names if report is None or name != report.label]
    column = controls.pick("column-to-read", t("data.choice.column"), names)
    kind = dict(choices.kinds).get(column)
    found = report.kinds[column] if report and kind is None else None

    def store(new: str | None) -> None:
        others = {name: kind for name, kind in choices.kinds if name != column}
        upload.choose(kinds=others | ({column: new} if new else {}))

    automatic = t("data.automatic") + (f": {t(f'table.kind.{found}')}" if found else "")
    listed = {kind: t(f"table.kind.{kind}") if kind else automatic for kind in (None, *KINDS)}
    controls.dropdown(*_key_and_label("kinds"), kind, store, listed)
    _number(attempt, "bins")
    _number(attempt, "least")
    _dropdown(attempt, "date_order", DATE_ORDERS, choices.date_order)
    _dropdown(attempt, "date_number", DATE_NUMBERS, choices.date_number)
    _dropdown(attempt, "decimal", DECIMAL_MARKS, choices.decimal)
    _dropdown(attempt, "impressions", [NO_COUNTS, *names], choices.impressions)
    if choices.threshold is None:
        _number(attempt, "threshold")
    _number(attempt, "split_seed")


def _file(attempt: Attempt, table: Table | None) -> None:
    read, one = table or attempt.choices, partial(_dropdown, attempt)
    if table is not None and table.sheets:
        one("sheet", table.sheets, table.sheet)
    if table is None or table.encoding:
        one("encoding", ENCODINGS, read.encoding)
        one("separator", SEPARATORS, read.separator)
    one("header", (True, False), read.header)
