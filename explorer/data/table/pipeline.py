"""From a Table and the user's choices to a report and a data set."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from explorer.data.dataset import Dataset, Split, SplitRows
from explorer.data.table.choices import Choices, Question, listed, quoted
from explorer.data.table.column import Cells
from explorer.data.table.copies import LEAST_DISTINCT, find_copies
from explorer.data.table.counts import Counts, read_counts
from explorer.data.table.fields import FieldLearner, LearnedField
from explorer.data.table.kinds import ColumnReading, are_numbered_tags, is_row_id, read_column
from explorer.data.table.label import Label, is_outcome, read_label
from explorer.data.table.outcomes import describes_row, label_means
from explorer.data.table.picking import pick, rank
from explorer.data.table.remarks import remarks
from explorer.data.table.report import Dropped, Note, Report
from explorer.data.table.spelling import Ambiguous, Spec, Speller
from explorer.data.table.splits import Parts, keep_together, split_table
from explorer.data.table.store import Table
from explorer.data.table.survey import with_spellings
from explorer.data.table.usefulness import MOST_ROWS, FieldScorer
from explorer.text import UserError

LEAST_ROWS = 50
LEAST_OF_A_CLASS = 10
Fields = dict[str, tuple[ColumnReading, list[LearnedField]]]  # by column


@dataclass(frozen=True, eq=False)
class Prepared:
    dataset: Dataset
    report: Report
    choices: Choices  # as given, and with the split that was made
    specs: list[Spec]
    table: Table

    @cached_property
    def encoding(self) -> list[Spec]:
        """One for each of the data set's fields; `cells.encode_rows` takes it."""
        return with_spellings(self.specs, self.table)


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
    try:
        return _build(table, choices)
    except Ambiguous as doubt:
        values = {"column": quoted(doubt.column), "value": quoted(doubt.value)}
        key = f"table.ask.{doubt.choice}"
        raise Question(key, doubt.choice, doubt.candidates, **values) from None


def _build(table: Table, choices: Choices) -> Prepared:
    whole, notes = table, list(table.notes)
    answers = choices.decimal, choices.date_order, choices.date_number
    spelled = [column for column in table.columns if not are_numbered_tags(column)]
    speller = Speller(spelled, table.separator, *answers)
    if counts := read_counts(table, choices, speller, notes):
        rows, clicks = counts.expand(notes)
        label = Label(counts.names[1], "", counts.used, clicks)
    else:
        label = read_label(table, choices, speller, notes)
    clicks = label.clicks
    if not label.known.all():
        table = replace(table, columns=tuple(column.take(label.known) for column in table.columns))

    kinds, readings, reasons = _read_columns(table, label.column, choices, speller, counts)
    if counts:
        expanded = tuple(column._replace(codes=column.codes[rows]) for column in table.columns)
        table = replace(table, columns=expanded)
    else:
        reasons = _label_means(table, label, readings) | reasons
    columns = dict(zip(table.names, table.columns, strict=True))
    parts = split_table(table, readings, clicks, choices, speller, notes)
    if parts.how in ("group", "column") and len(parts.by) == 1 and parts.by[0] in readings:
        del readings[parts.by[0]]
        reasons[parts.by[0]] = _why("group")
    learner, fields = _learn(columns, readings, clicks, parts, choices)
    if not counts and parts.how in ("random", "time"):
        sample = parts.split.train[learner.scorer.rows]
        compared = _columns_for_copies(columns, fields, reasons, choices)
        if (copies := find_copies(compared, sample, clicks[sample])) is not None:
            notes.append(Note("table.note.copies", rows=len(copies) - int(copies.max()) - 1))
            parts = keep_together(parts, copies, clicks, choices.split_seed)
            learner, fields = _learn(columns, readings, clicks, parts, choices)

    varied = []
    for name, (reading, candidates) in fields.items():
        kinds[name] = reading.spec["kind"]
        notes.extend(remarks(columns[name], reading))
        candidates = [one for one in candidates if one.report.values + one.report.pooled > 1]
        if reason := reasons.pop(name, None):
            candidates = [one._replace(fault=reason) for one in candidates]
        varied += (
            [_in_time(one, parts) for one in candidates] if parts.how == "time" else candidates
        )
        if not candidates:
            reasons[name] = _why("constant")
    dropped = [Dropped(name, reasons[name]) for name in columns if name in reasons]
    learned = rank(varied, learner.scorer, notes)
    used = pick(learned, choices, dropped, notes)
    if pooled := [one.field.name for one in used if one.report.pooled]:
        notes.append(Note("table.note.pooled", least=learner.least, names=listed(pooled)))
    if len(parts.split.train) > MOST_ROWS:
        notes.append(Note("table.note.sampled", rows=MOST_ROWS))
    report = Report(
        rows=len(clicks),
        label=label.column,
        click=label.click,
        positives=int(clicks.sum()),
        parts=tuple(map(len, parts.split)),
        split=parts.how,
        split_by=parts.by,
        fields=tuple(one.report for one in used),
        dropped=tuple(dropped),
        notes=tuple(notes),
        kinds=kinds,
        available=tuple(learned),
        obstacle=_obstacle(clicks, parts.split, len(used)),
        impressions=counts.names[0] if counts else None,
    )
    dataset = _dataset(used, clicks, parts.split, parts.groups)
    settled = replace(choices, split=parts.how, split_by=parts.by)
    return Prepared(dataset, report, settled, [one.spec for one in used], whole)


def _why(reason: str) -> Note:
    return Note(f"table.dropped.{reason}")


def _read_columns(
    table: Table, label: str, choices: Choices, speller: Speller, counts: Counts | None
) -> tuple[dict[str, str], dict[str, ColumnReading], dict[str, Note]]:
    """Each column's kind, the readings that fields may come of, and why a column is left out."""
    wanted = {table.column(name, "kinds").name: kind for name, kind in choices.kinds}
    kinds, readings, reasons = {}, {}, {}
    for column in table.columns:
        name, kind = column.name, wanted.get(column.name)
        if name == label:
            continue
        if counts and name == counts.names[0]:
            kinds[name], reasons[name] = "number", "impressions"
            continue
        if kind == "ignore":
            kinds[name], reasons[name] = "ignore", "ignored"
            continue
        reading = read_column(column, speller, kind)
        kinds[name] = reading.spec["kind"]
        names_a_row = counts and not reading.rival  # a report may have one row for each ad
        if (column.texts == "").all():
            reasons[name] = "empty"
        elif kind != "number" and not names_a_row and is_row_id(column, reading):
            reasons[name] = "row_id"
        else:
            if counts and not kind and not describes_row(column, reading, counts):
                reasons[name] = "measured"
            elif is_outcome(column):
                reasons[name] = "outcome"
            elif counts and not kind:  # whole numbers that describe a row are ids
                reading = reading.of_kind("category") or reading
            readings[name] = reading
    return kinds, readings, {name: _why(reason) for name, reason in reasons.items()}


def _label_means(table: Table, label: Label, readings: dict[str, ColumnReading]) -> dict[str, Note]:
    numbers = {name: n.parsed for name, one in readings.items() if (n := one.of_kind("number"))}
    others = [column for column in table.columns if column.name != label.column]
    return dict.fromkeys(label_means(others, numbers, label.clicks), _why("mean"))


def _learn(
    columns: dict[str, Cells],
    readings: dict[str, ColumnReading],
    clicks: np.ndarray,
    parts: Parts,
    choices: Choices,
) -> tuple[FieldLearner, Fields]:
    train, groups = parts.split.train, parts.groups
    scorer = FieldScorer(
        clicks[train], None if groups is None else groups[train], choices.split_seed
    )
    least = choices.least or (1 if len(train) < 200 else 2 if len(train) < 10_000 else 5)
    learner = FieldLearner(clicks, parts.split, scorer, choices.bins, least)
    return learner, {name: learner.fields(columns[name], one) for name, one in readings.items()}


def _columns_for_copies(
    columns: dict[str, Cells], fields: Fields, reasons: dict[str, Note], choices: Choices
) -> list[Cells]:
    """The columns in which copies agree. Rows that agree in a leak would all look like copies.

    An id that was copied with its row looks like a leak too, but has many values.
    """

    def tells(one: LearnedField) -> bool:
        faults = reasons.get(one.report.column), one.fault
        keys = {fault.key.removeprefix("table.dropped.") for fault in faults if fault}
        if keys & {"mean", "unclicked"} and one.field.name not in choices.fields:
            return False
        return "follows" not in keys and (one.report.values >= LEAST_DISTINCT or "leak" not in keys)

    sound = [
        columns[name] for name, (_, candidates) in fields.items() if all(map(tells, candidates))
    ]
    return [column for column in sound if len(column.texts) > 1]


def _in_time(one: LearnedField, parts: Parts) -> LearnedField:
    """Under a split by time, a field is of no use if the test rows have left its values behind."""
    unseen = (one.ids[2] == len(one.field.values)).sum() / max(len(one.ids[2]), 1)
    if one.spec["kind"] == "date":
        passed = unseen > 0.5
    else:
        passed = unseen == 1 or one.spec["column"] in parts.by
    return one._replace(fault=one.fault or _why("passed")) if passed else one


def _obstacle(clicks: np.ndarray, split: SplitRows, fields: int) -> Note | None:
    positives = int(clicks.sum())
    if len(clicks) < LEAST_ROWS:
        return Note("table.error.few_rows", rows=len(clicks), least=LEAST_ROWS)
    for key, count in [("few_clicks", positives), ("few_others", len(clicks) - positives)]:
        if count < LEAST_OF_A_CLASS:
            return Note(f"table.error.{key}", count=count, rows=len(clicks), least=LEAST_OF_A_CLASS)
    for part, rows in zip(SplitRows._fields, split, strict=True):
        if clicks[rows].all() or not clicks[rows].any():
            return Note(f"table.error.one_class_in_{part}", rows=len(rows))
    return Note("table.error.few_fields", fields=fields) if fields < 2 else None


def _dataset(
    used: list[LearnedField], clicks: np.ndarray, split: SplitRows, groups: np.ndarray | None
) -> Dataset:
    train, valid, test = (
        Split(
            np.array([one.ids[k] for one in used]),
            clicks[rows].astype(np.float32),
            None if groups is None else groups[rows],
        )
        for k, rows in enumerate(split)
    )
    return Dataset("upload", tuple(one.field for one in used), train, valid, test, private=True)
