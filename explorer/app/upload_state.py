"""All that one visitor has brought. It hangs from their Session alone, and is freed with it."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from threading import Lock
from typing import TYPE_CHECKING, Any, cast

from explorer import heap
from explorer.app.patches import uploads
from explorer.app.server import memory, page_queue
from explorer.data.dataset import Dataset
from explorer.export.saved import Saved
from explorer.settings.limits import MB, limits
from explorer.text import UserError

if TYPE_CHECKING:  # the reader loads pandas, so it is imported once a file has arrived
    from explorer.data.table import Choices, Prepared, Report, Table

VALUE_BYTES = 200  # a field's value as a Python string, with its place in the lookups

_reading = Lock()


@contextmanager
def reading() -> Iterator[None]:
    """One file at a time, in the room of the largest run: it takes about eight times its size."""
    page_queue.step_aside()
    with _reading, memory.budget().borrow(limits().run_bytes):
        try:
            yield
        finally:
            heap.return_free_memory()


@dataclass(eq=False)
class Attempt:
    """One file under one set of choices, and what came of reading it."""

    name: str
    packed: bytes  # the file, compressed: another sheet, encoding or separator needs it again
    choices: "Choices"
    table: "Table | None" = None
    report: "Report | None" = None
    prepared: "Prepared | None" = None
    problem: UserError | None = None
    reserved: int = 0  # bytes, until it is read
    fitting: int = 0  # how many of its fields this host has room to train on

    @staticmethod
    def of(name: str, content: bytes) -> "Attempt":
        from explorer.data.table import Choices

        expected = uploads.expected(len(content))
        return Attempt(name, zlib.compress(content, 1), Choices(), reserved=expected)

    @property
    def done(self) -> bool:
        return self.prepared is not None or self.problem is not None

    @property
    def nbytes(self) -> int:
        prepared = _dataset_bytes(self.prepared.dataset) if self.prepared else 0
        held = len(self.packed) + (self.table.nbytes if self.table else 0) + prepared
        return held if self.done else max(held, self.reserved)

    def changed(self, **values: Any) -> "Attempt":
        """The next attempt. It keeps the other choices, and the table unless it must be reread."""
        from explorer.data.table import FILE_CHOICES

        if values.keys() & {"label", "click", "threshold", "impressions"}:
            values = {"click": None, "threshold": None} | values
        if "split" in values:
            values = {"split_by": ()} | values
        elif "split_by" in values and self.choices.split is None and self.report:
            values = {"split": self.report.split} | values
        table = None if values.keys() & FILE_CHOICES else self.table
        return Attempt(self.name, self.packed, replace(self.choices, **values), table)

    def read(self, owner: "Upload") -> None:
        with reading():
            if self.done:  # by a rerun that was cut short
                return
            try:
                self._read()
            except UserError as error:
                # The frames of an error would keep the whole file alive.
                error.__cause__ = error.__context__ = None
                self.problem = error.with_traceback(None)
            owner.keep_within_share()

    def _read(self) -> None:
        from explorer.data.table import Question, build, read_table

        if self.table is None:
            self.table = read_table(zlib.decompress(self.packed), self.name, self.choices)
            self.choices = self.choices.among(self.table.names)
        try:
            built = build(self.table, self.choices)
        except Question as question:
            if question.choice != "fields":
                raise
            # A picked field has become the label, the group or another kind.
            lacking = cast(list[str], question.values["lacking"])
            left = tuple(name for name in self.choices.fields if name not in lacking)
            self.choices = replace(self.choices, fields=left)
            built = build(self.table, self.choices)
        self.report = built.report
        if self.choices.fields:  # by their own names, in whichever language they were picked
            self.choices = replace(self.choices, fields=tuple(f.name for f in self.report.fields))
        if obstacle := built.report.obstacle:
            raise UserError(obstacle.key, **obstacle.values)
        self.prepared = built


def _dataset_bytes(dataset: Dataset) -> int:
    return dataset.nbytes + VALUE_BYTES * sum(dataset.sizes)


@dataclass(eq=False)
class Upload:
    loaded: Attempt | Saved | None = None  # what every page works on
    pending: Attempt | None = None  # waiting to be read, or for an answer, or of no use
    offered: Saved | None = None  # a run that waits for leave to replace a table
    refusal: UserError | None = None  # of the last file
    uploader_version: int = 0  # a new number gives new, empty uploaders

    @property
    def nbytes(self) -> int:
        loaded, pending = self.loaded, self.pending
        held = sum(map(_bytes, (loaded, pending, self.offered)))
        if isinstance(loaded, Attempt) and pending is not None:  # other choices for the same file
            held -= len(loaded.packed) * (loaded.packed is pending.packed)
            held -= loaded.table.nbytes if loaded.table and loaded.table is pending.table else 0
        return held

    def keep_within_share(self) -> None:
        """Let go of what was just read if it is too large. What was loaded always stays."""
        new, share = self.offered or self.pending, memory.budget().share(self)
        replaces = new is not None and new is self.pending and new.prepared is not None
        needs = _bytes(new) if replaces else self.nbytes
        if new is not None and needs > max(share, _bytes(self.loaded)):
            rest = needs - _bytes(new)
            self.refuse(_bytes(new), max(0, share - max(0, rest)), without_table=share)
            self.pending, self.offered = self.pending if self.offered else None, None

    def refuse(self, needs: int, share: int, without_table: int) -> None:
        """The advice depends on whose data is in the way."""
        if needs > (most := memory.fair_share(memory.budget().table_room, 0)):
            key, share = "errors.never_room", most
        else:
            key = (
                "errors.no_room_beside"
                if self.loaded and needs <= without_table
                else "errors.no_room"
            )
        self.refusal = UserError(key, needs=needs / MB, share=share / MB)


def _bytes(one: Attempt | Saved | None) -> int:
    if isinstance(one, Saved):
        return _dataset_bytes(one.dataset) + one.run.nbytes
    return one.nbytes if one else 0
