import os
from itertools import count
from pathlib import Path

import pytest

from explorer.export.folder import write_folder

OLD = {"weights": b"old", "run": b"old", "rows": b"old", "notes": b"mine"}
NEW = {"weights": b"new", "run": b"new", "more": b"new"}


def held(folder):
    return {path.name: path.is_file() and path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize("error", [PermissionError, KeyboardInterrupt])
@pytest.mark.parametrize(("owner", "step"), [(Path, "replace"), (os, "fsync")])
def test_whichever_step_fails_the_old_files_stay_whole(tmp_path, monkeypatch, owner, step, error):
    write_folder(tmp_path, OLD)
    real = getattr(owner, step)
    for failing in count():
        calls = count()

        def flaky(*arguments, calls=calls, failing=failing):
            if next(calls) == failing:
                raise error
            return real(*arguments)

        monkeypatch.setattr(owner, step, flaky)
        try:
            write_folder(tmp_path, NEW, outdated=["rows", "absent"])
            break
        except error:
            assert held(tmp_path) == OLD
    assert failing >= len(NEW) and held(tmp_path) == NEW | {"notes": b"mine"}


@pytest.mark.parametrize("name", ["run", "rows"])
def test_a_folder_in_a_files_place_is_named_and_kept(tmp_path, name):
    write_folder(tmp_path / name, {"notes": b"mine"})
    write_folder(tmp_path, {"weights": b"old"})
    with pytest.raises(IsADirectoryError, match=name):
        write_folder(tmp_path, NEW, outdated=["rows"])
    assert held(tmp_path) == {"weights": b"old", name: False}
    assert held(tmp_path / name) == {"notes": b"mine"}
