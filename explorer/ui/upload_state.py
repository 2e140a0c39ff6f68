"""All that one visitor has brought. It hangs from their Session alone, and is freed with it."""

import zlib
from dataclasses import dataclass, replace
from threading import Lock
from typing import TYPE_CHECKING, Any, cast
from weakref import WeakSet

from explorer.data.dataset import Dataset
from explorer.export.saved import Saved
from explorer.limits import limits
from explorer.text import UserError

if TYPE_CHECKING:  # the reader loads pandas, so it is imported once a file has arrived
    from explorer.data.table import Choices, Prepared, Report, Table

READING_LOCK = Lock()  # reading takes several times a file's size in memory
VALUE_BYTES = 200  # a field's value as a Python string, with its place in the lookups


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

    @staticmethod
    def of(name: str, content: bytes) -> "Attempt":
        from explorer.data.table import Choices

        return Attempt(name, zlib.compress(content, 1), Choices())

    @property
    def done(self) -> bool:
        return self.prepared is not None or self.problem is not None

    @property
    def nbytes(self) -> int:
        prepared = _dataset_bytes(self.prepared.dataset) if self.prepared else 0
        return len(self.packed) + (self.table.nbytes if self.table else 0) + prepared

    def changed(self, **values: Any) -> "Attempt":
        """The next attempt. It keeps the other choices, and the table unless it must be reread."""
        from explorer.data.table import FILE_CHOICES

        if values.keys() & {"label", "click", "threshold", "impressions"}:
            values = {"click": None, "threshold": None} | values
        if "split" in values:
            values = {"split_by": ()} | values
        table = None if values.keys() & FILE_CHOICES else self.table
        return Attempt(self.name, self.packed, replace(self.choices, **values), table)

    def read(self, owner: "Upload") -> None:
        with READING_LOCK:
            if self.done:  # by a rerun that was cut short
                return
            try:
                if self.table is None:
                    owner.require_room()
                self._read()
            except UserError as error:
                # The frames of an error would keep the whole file alive.
                error.__cause__ = error.__context__ = None
                self.problem = error.with_traceback(None)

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
        return sum(
            one.nbytes if isinstance(one, Attempt) else _dataset_bytes(one.dataset) + one.run.nbytes
            for one in filter(None, (self.loaded, self.pending, self.offered))
        )

    def require_room(self) -> None:
        """For one more file, beside what all other visitors have brought."""
        with _counting:
            _uploads.add(self)
            others = sum(other.nbytes for other in _uploads if other is not self)
        if others >= limits().all_upload_bytes:
            raise UserError("errors.no_room")


_uploads: WeakSet[Upload] = WeakSet()
_counting = Lock()
