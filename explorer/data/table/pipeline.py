"""From a Table and the user's choices to a report and a data set."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from explorer.data.dataset import Dataset, Part, Split
from explorer.data.table.cells import normal_form
from explorer.data.table.choices import Choices, Question, listed, quoted
from explorer.data.table.fields import Learned, Learner
from explorer.data.table.kinds import Reading, is_row_id, read_column
from explorer.data.table.label import read_label
from explorer.data.table.report import Dropped, Note, Report
from explorer.data.table.spelling import Spec, Speller, unread
from explorer.data.table.splits import split_table
from explorer.data.table.store import Cells, Table, check_names
from explorer.data.table.usefulness import MOST_ROWS, Judge
from explorer.text import UserError

MOST_FIELDS = 40
LEAST_ROWS = 50
LEAST_OF_A_CLASS = 10
PLAIN_MARKS = str.maketrans("‘’“”–—", "''\"\"--")


@dataclass(frozen=True, eq=False)
class Prepared:
    dataset: Dataset
    report: Report
    encoding: list[Spec]  # one for each of the data set's fields; `cells.encode_rows` takes it


def describe(table: Table, choices: Choices | None = None) -> Report:
    """How the table is read, even if it is too small to train on."""
    return build(table, choices or Choices()).report


def prepare(table: Table, choices: Choices | None = None) -> Prepared:
    prepared = build(table, choices or Choices())
    if obstacle := prepared.report.obstacle:
        raise UserError(obstacle.key, **obstacle.values)
    return prepared


def build(table: Table, choices: Choices) -> Prepared:
    """Its data set is fit to train on only if its report names no obstacle."""
    label, notes = read_label(table, choices), list(table.notes)
    clicks = label.clicks[label.known]
    if len(clicks) < table.rows:
        notes.append(Note("table.note.no_label", rows=table.rows - len(clicks)))
        table = replace(table, columns=tuple(column.take(label.known) for column in table.columns))
    split, groups = split_table(table, choices, notes)
    train = split.train
    judge = Judge(clicks[train], None if groups is None else groups[train], choices.split_seed)
    least = choices.least or (1 if len(train) < 200 else 2 if len(train) < 10_000 else 5)
    learner = Learner(clicks, split, judge, choices.bins, least)

    kinds, learned, dropped = _read_columns(table, label.column, choices, learner, notes)
    used = _pick(learned, choices, dropped, notes)
    if pooled := [one.field.name for one in used if one.report.pooled]:
        notes.append(Note("table.note.pooled", least=least, names=listed(pooled)))
    if len(train) > MOST_ROWS:
        notes.append(Note("table.note.sampled", rows=MOST_ROWS))
    report = Report(
        rows=len(clicks),
        label=label.column,
        click=label.click,
        positives=int(clicks.sum()),
        parts=tuple(map(len, split)),
        fields=tuple(one.report for one in used),
        dropped=tuple(dropped),
        notes=tuple(notes),
        kinds=kinds,
        available=tuple(learned),
        obstacle=_obstacle(clicks, split, len(used)),
    )
    return Prepared(_dataset(used, clicks, split, groups), report, [one.spec for one in used])


def _read_columns(
    table: Table, label: str, choices: Choices, learner: Learner, notes: list[Note]
) -> tuple[dict[str, str], dict[str, Learned], list[Dropped]]:
    """Each column's kind, the fields that could be used, and the columns that give none."""
    wanted = {table.column(name, "kinds").name: kind for name, kind in choices.kinds}
    by_one = choices.split == "group" and len(choices.split_by) == 1
    group = table.column(choices.split_by[0], "split_by").name if by_one else None
    speller, kinds, learned, dropped = Speller(table, choices), {}, [], []
    for column in table.columns:
        name, fields = column.name, []
        if name == label:
            continue
        if wanted.get(name) == "ignore":
            kinds[name], reason = "ignore", "ignored"
        else:
            reading = read_column(column, speller, wanted.get(name))
            kinds[name] = reading.spec["kind"]
            if (column.texts == "").all():
                reason = "empty"
            elif name == group:
                reason = "group"
            elif is_row_id(column, reading) and wanted.get(name) != "number":
                reason = "row_id"
            else:
                reason, fields = "constant", list(learner.fields(column, reading))
                notes.extend(_remarks(column, reading))
        varied = [one for one in fields if one.report.values + one.report.pooled > 1]
        learned += varied
        if not varied:
            dropped.append(Dropped(name, Note(f"table.dropped.{reason}")))
    check_names([one.field.name for one in learned])
    learned.sort(key=lambda one: (-one.report.auc, one.field.name.casefold()))
    return kinds, {one.field.name: one for one in learned}, dropped


def _remarks(column: Cells, reading: Reading) -> Iterator[Note]:
    """What the user might not expect of how a column was read."""
    spec, name = reading.spec, quoted(column.name)
    if spec["kind"] == "category":
        if len(column.texts) <= 1000:
            keys = normal_form(column.texts, "NFKC").str.lower().str.removesuffix(".")
            keys = keys.str.translate(PLAIN_MARKS)
            if len(alike := keys[keys.duplicated()]):
                texts = listed(column.texts[keys == alike.iloc[0]])
                yield Note("table.note.alike", column=name, values=texts)
        return
    if (lost := unread(column, reading.parsed)).any():
        rows, texts = int(column.counts[lost].sum()), listed(column.texts[lost].head(3))
        yield Note(f"table.note.unread_{spec['kind']}", column=name, rows=rows, values=texts)
    if spec["kind"] == "date" and not column.texts.str.match(r"\d{4}-").any():
        first = reading.parsed.first_valid_index()
        if first is not None and spec["format"] != "clock":
            value, date = quoted(column.texts[first]), str(reading.parsed[first])
            yield Note("table.note.date", column=name, value=value, date=date)


def _pick(
    learned: dict[str, Learned], choices: Choices, dropped: list[Dropped], notes: list[Note]
) -> list[Learned]:
    for name in choices.fields:
        if name not in learned:
            raise Question("table.ask.no_field", "fields", learned, field=quoted(name))
        if (fault := learned[name].fault) and fault.key == "table.dropped.leak":
            notes.append(Note("table.note.leak_used", field=quoted(name), **fault.values))
    if len(choices.fields) > MOST_FIELDS:
        raise UserError("table.error.too_many_fields", most=MOST_FIELDS)
    sound = [name for name, one in learned.items() if not one.fault]
    used = choices.fields or sound[:MOST_FIELDS]
    spare = Note(f"table.dropped.{'not_picked' if choices.fields else 'spare'}", most=MOST_FIELDS)
    dropped += [
        Dropped(name, one.fault or spare) for name, one in learned.items() if name not in used
    ]
    return [learned[name] for name in used]


def _obstacle(clicks: np.ndarray, split: Split, fields: int) -> Note | None:
    positives = int(clicks.sum())
    if len(clicks) < LEAST_ROWS:
        return Note("table.error.few_rows", rows=len(clicks), least=LEAST_ROWS)
    for key, count in [("few_clicks", positives), ("few_others", len(clicks) - positives)]:
        if count < LEAST_OF_A_CLASS:
            return Note(f"table.error.{key}", count=count, rows=len(clicks), least=LEAST_OF_A_CLASS)
    for part, rows in zip(Split._fields, split, strict=True):
        if clicks[rows].all() or not clicks[rows].any():
            return Note(f"table.error.one_class_in_{part}", rows=len(rows))
    return Note("table.error.few_fields", fields=fields) if fields < 2 else None


def _dataset(
    used: list[Learned], clicks: np.ndarray, split: Split, groups: np.ndarray | None
) -> Dataset:
    train, valid, test = (
        Part(
            np.array([one.ids[k] for one in used]),
            clicks[rows].astype(np.float32),
            None if groups is None else groups[rows],
        )
        for k, rows in enumerate(split)
    )
    return Dataset("upload", tuple(one.field for one in used), train, valid, test, private=True)
