"""A model file as it was at one moment, and the class that it defines."""

import hashlib
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from importlib.util import decode_source
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

from torch import nn

from explorer.layers.user_model.seeded import Stream
from explorer.text import Text, UserError

MOST_CHARACTERS = 300  # of an exception's words, and of a quoted line


class Mistake(UserError):
    """Its values include the `file`, and the `line` and its `code` if one line is to blame."""

    def say(self, t: Text) -> str:
        where = "user_model.at_line" if self.values["line"] else "user_model.in_file"
        return t(where, problem=t(self.key, **self.values), **self.values)


class Source(NamedTuple):
    path: Path
    content: bytes | None  # None: it could not be read

    @staticmethod
    def read(path: Path) -> "Source":
        try:
            return Source(path, path.read_bytes())
        except OSError:
            return Source(path, None)

    @property
    def sha256(self) -> str:
        return hashlib.sha256(self.content or b"").hexdigest()

    @property
    def text(self) -> str:
        with suppress(SyntaxError, ValueError):
            return decode_source(self.content or b"")
        return ""

    def mistake(self, key: str, line: int | None = None, **values: object) -> Mistake:
        code = "".join(self.text.split("\n")[line - 1 : line]) if line else ""
        place = {"file": self.path.name, "line": line, "code": code.strip()[:MOST_CHARACTERS]}
        return Mistake(f"user_model.mistake.{key}", **place, **values)

    @contextmanager
    def blamed(self, line: int | None = None) -> Iterator[None]:
        """An exception becomes a Mistake at its traceback's last line in the file, or at `line`."""
        try:
            yield
        except UserError:
            raise
        except (Exception, SystemExit) as error:
            said = str(error)
            for frame, number in traceback.walk_tb(error.__traceback__):
                line = number if frame.f_code.co_filename == str(self.path) else line
            if isinstance(error, SyntaxError) and error.filename == str(self.path):
                said, line = error.msg, error.lineno
            said = ": ".join(filter(None, [type(error).__name__, said.strip().split("\n")[0]]))
            raise self.mistake("raised", line, error=said[:MOST_CHARACTERS]) from error


@lru_cache(32)
def defined(source: Source) -> type[nn.Module]:
    """Runs the file, as an import would, but from the bytes that name its runs."""
    if source.content is None:
        raise source.mistake("unreadable")
    module = ModuleType(f"model_file_{source.path.stem}")
    module.__file__ = str(source.path)
    sys.modules[module.__name__] = module  # a dataclass looks its module up
    with Stream(0).in_use(), source.blamed():
        exec(compile(source.content, source.path, "exec", dont_inherit=True), vars(module))
    kind = getattr(module, "Model", None)
    if not (isinstance(kind, type) and issubclass(kind, nn.Module)):
        raise source.mistake("no_model")
    return kind


def first_line(source: Source, method: str) -> int | None:
    """Where the file defines this method of its Model."""
    code = getattr(getattr(defined(source), method), "__code__", None)
    return code.co_firstlineno if code and code.co_filename == str(source.path) else None
