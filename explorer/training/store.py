"""Finished runs on disk: those that ship, which are only read, and those trained since.

Several processes may share the folder. A file appears whole or not at all, and one that is damaged,
gone or cannot be written costs only a retraining.
"""

import os
import secrets
import zlib
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load, save

from explorer import ASSETS
from explorer.data import UPLOAD
from explorer.data.cache import cache_folder
from explorer.models import MODELS
from explorer.settings import KIND, SETTINGS, TrainSettings
from explorer.settings.limits import STORE_BYTES
from explorer.training.packing import Arrays, pack, unpack
from explorer.training.request import Request
from explorer.training.run import Run, RunKey
from explorer.training.version import VERSION

SHIPPED = ASSETS / "runs"
SUFFIX, PARTIAL = ".safetensors", ".partial"
# A process looks at the folder's size each time it has written the first of these shares of the
# room, and leaves the second free. So ten can write at once, and stay within the room.
UNCHECKED, LEFT_FREE = 0.005, 0.05


def file_of(key: RunKey, folder: Path) -> Path:
    return folder / f"{key.name}{SUFFIX}"


def _checksum(arrays: Arrays) -> int:
    total = 0
    for name, array in sorted(arrays.items()):
        total = zlib.crc32(f"{name}{array.dtype}{array.shape}".encode(), total)
        total = zlib.crc32(array.tobytes(), total)
    return total


def write(file: Path, arrays: Arrays) -> int:
    """Returns its size."""
    arrays = {name: np.ascontiguousarray(array) for name, array in arrays.items()}
    content = save(arrays | {"checksum": np.array([_checksum(arrays)])})
    file.parent.mkdir(parents=True, exist_ok=True)
    partial = file.with_name(secrets.token_hex(8) + PARTIAL)
    try:
        partial.write_bytes(content)
        partial.replace(file)
    finally:
        partial.unlink(missing_ok=True)
    return len(content)


def read(file: Path) -> Arrays:
    arrays = load(file.read_bytes())
    if "checksum" in arrays and arrays.pop("checksum").item() != _checksum(arrays):
        raise ValueError(f"{file.name} is damaged.")
    return arrays


def pack_whole(run: Run) -> Arrays:
    return pack(run) | {"sizes": np.array(run.sizes)}


def unpack_whole(arrays: Arrays, key: RunKey) -> Run:
    return unpack(arrays, key, arrays["sizes"].tolist())


def storable(request: Request) -> bool:
    """Nothing that comes of a user's table, saved run or model file is ever written."""
    dataset, card = request.dataset, MODELS[request.model.model]
    return not dataset.private and dataset.name != UPLOAD and card.file is None


def stored_key(request: Request) -> RunKey:
    """One key for the values of a setting that give the very same run, as two r with one k do."""
    key, fields = request.key, len(request.dataset.sizes)
    model = key.model
    for name, effect in MODELS[model.model].effects.items():
        size = effect.size(fields, model.get(name))
        tried = SETTINGS[name].default, *range(KIND[name].low, model.get(name) + 1)
        model = model.replace(**{name: next(n for n in tried if effect.size(fields, n) == size)})
    return key._replace(model=model)


def holders(request: Request) -> list[Request]:
    """Those whose run holds this one: one seed is also the first of the usual five."""
    five = request._replace(train=replace(request.train, seeds=TrainSettings().seeds))
    return [request, five] if request.train.seeds == 1 else [request]


def _shipped(request: Request) -> list[Path]:
    return [file_of(key, SHIPPED) for key in {request.key, stored_key(request)}]


def ships(request: Request) -> bool:
    return any(file.exists() for one in holders(request) for file in _shipped(one))


class Store:
    """When it is full, the runs that have gone unread for longest make room."""

    def __init__(self, folder: Path | None = None, room: int = STORE_BYTES) -> None:
        self.folder, self._room = folder or cache_folder() / "runs", room
        self._unchecked = room  # bytes written since it last looked at the folder's size

    def _file(self, request: Request) -> Path:
        return self.folder / f"v{VERSION}-{stored_key(request).name}{SUFFIX}"

    def has(self, request: Request) -> bool:
        return any(map(os.path.exists, map(self._file, holders(request)))) or ships(request)

    def find(self, request: Request) -> Run | None:
        for file in (*_shipped(request), self._file(request)):
            ours = file.parent == self.folder
            try:
                run = unpack_whole(read(file), request.key)
            except OSError:
                continue
            except (SafetensorError, ValueError, KeyError, TypeError):
                if ours:
                    _remove(file)
                continue
            if ours:
                with suppress(OSError):
                    os.utime(file)
            return run
        return None

    def keep(self, request: Request, run: Run) -> None:
        """If it may be written. It raises an OSError if it cannot be."""
        if storable(request) and run.nbytes < LEFT_FREE * self._room:
            self._unchecked += write(self._file(request), pack_whole(run))
            if self._unchecked > UNCHECKED * self._room:
                self._make_room()

    def _listing(self) -> list[tuple[float, int, str]]:
        """When each file was last used, its size and its name. Of any version."""
        found = []
        with suppress(OSError), os.scandir(self.folder) as entries:
            for entry in entries:
                if entry.name.endswith((SUFFIX, PARTIAL)):
                    with suppress(OSError):
                        found.append((entry.stat().st_mtime, entry.stat().st_size, entry.name))
        return found

    def _make_room(self) -> None:
        self._unchecked, files = 0, sorted(self._listing())
        excess = sum(size for _, size, _ in files) - (1 - LEFT_FREE) * self._room
        for _, size, name in files:
            if excess <= 0:
                break
            _remove(self.folder / name)
            excess -= size

    @property
    def nbytes(self) -> int:
        return sum(size for _, size, _ in self._listing())

    def names(self) -> set[str]:
        """Those of the keys under which runs of this version have been kept."""
        start = f"v{VERSION}-"
        with suppress(OSError), os.scandir(self.folder) as entries:
            names = (entry.name for entry in entries if entry.name.startswith(start))
            return {name.removeprefix(start).removesuffix(SUFFIX) for name in names}
        return set()


def _remove(file: Path) -> None:
    with suppress(OSError):
        file.unlink()
