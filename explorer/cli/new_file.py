"""The one file that a command writes: whole or not at all, and never over another."""

from pathlib import Path

from explorer.export.folder import write_folder
from explorer.text import UserError


def require_free(out: Path) -> None:
    if out.exists():
        raise UserError("cli.recheck.exists", path=out)
    if not out.parent.is_dir():
        raise UserError("cli.recheck.no_folder", folder=out.parent)


def write_new(out: Path, content: bytes) -> None:
    require_free(out)
    try:
        write_folder(out.parent, {out.name: content})
    except OSError as error:
        raise UserError("cli.error.cannot_write", path=out, reason=error.strerror) from error
