"""Writing files to disk, all of them or none."""

import errno
import os
import shutil
from collections.abc import Iterable
from pathlib import Path
from tempfile import mkdtemp


def write_folder(folder: Path, files: dict[str, bytes], outdated: Iterable[str] = ()) -> None:
    """Write `files` and remove the `outdated` ones, or raise and leave the folder as it was.

    Every old file is moved aside before the first new one comes, so the two never mix.
    """
    folder.mkdir(parents=True, exist_ok=True)
    old = [folder / n for n in dict.fromkeys([*files, *outdated]) if os.path.lexists(folder / n)]
    for path in filter(Path.is_dir, old):
        raise IsADirectoryError(errno.EISDIR, f"{path.name}: {os.strerror(errno.EISDIR)}")
    staging = Path(mkdtemp(dir=folder, prefix=".writing-"))
    moves = [(path, staging / "old" / path.name) for path in old]
    moves += [(staging / "new" / name, folder / name) for name in files]
    moved = []
    try:
        (staging / "old").mkdir()
        (staging / "new").mkdir()
        for name, content in files.items():
            with (staging / "new" / name).open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())  # some file systems admit to being full only here
        for source, target in moves:
            source.replace(target)
            moved.append((source, target))
    except BaseException:
        for source, target in reversed(moved):
            target.replace(source)  # should this fail too, the old files stay in `staging`
        shutil.rmtree(staging)
        raise
    shutil.rmtree(staging)
