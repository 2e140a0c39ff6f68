"""Writing an export to disk."""

import os
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory


def write_folder(folder: Path, files: dict[str, bytes], outdated: Iterable[str] = ()) -> None:
    """Write all the files or none. Then remove the `outdated` ones that they did not replace.

    An earlier export is not touched until the last new byte is on the disk.
    """
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder, prefix=".writing-") as staging:
        for name, content in files.items():
            with Path(staging, name).open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())  # some file systems admit to being full only here
        for name in files:
            Path(staging, name).replace(folder / name)
    for name in set(outdated) - set(files):
        (folder / name).unlink(missing_ok=True)
