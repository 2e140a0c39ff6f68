"""The runs that ship with the app, so that the default views and the lecture never train.

They are whole in assets/runs, where their weights are drawn. assets/scores has digests of the rest.
"""

from collections.abc import Iterable, Mapping
from pathlib import Path
from threading import Condition
from typing import TypeVar

import numpy as np
from cachetools import LRUCache, cached
from safetensors.numpy import load_file, save_file

from explorer import ASSETS
from explorer.settings.limits import MB
from explorer.text import UserError
from explorer.training.packing import Arrays, pack, unpack, unpack_digest
from explorer.training.request import Request
from explorer.training.run import Run, RunKey, Scores

T = TypeVar("T")
RUNS, SCORES = ASSETS / "runs", ASSETS / "scores"


def file_of(key: RunKey, folder: Path) -> Path:
    return folder / f"{key.name}.safetensors"


def find(key: RunKey) -> Run | None:
    found = read(key, RUNS) if file_of(key, RUNS).exists() else None
    return found if isinstance(found, Run) else None


def find_scores(key: RunKey) -> Scores | None:
    return read(key, SCORES) if file_of(key, SCORES).exists() else find(key)


def required(found: T | None) -> T:
    if found is None:
        raise UserError("errors.not_baked")
    return found


def baked_runs(requests: Iterable[Request]) -> list[Run]:
    return [required(find(request.key)) for request in requests]


def baked_scores(requests: Iterable[Request]) -> list[Scores]:
    return [required(find_scores(request.key)) for request in requests]


@cached(LRUCache(24 * MB, getsizeof=lambda run: run.nbytes), condition=Condition())
def read(key: RunKey, folder: Path) -> Scores:
    arrays = load_file(file_of(key, folder))
    return (
        unpack(arrays, key, arrays["sizes"].tolist())
        if folder == RUNS
        else unpack_digest(arrays, key)
    )


def pack_whole(run: Run) -> Arrays:
    return pack(run) | {"sizes": np.array(run.sizes)}


def store(folder: Path, new: Mapping[RunKey, Arrays], keep: Iterable[RunKey]) -> None:
    """Write these, and remove any file that is no longer to be kept."""
    folder.mkdir(exist_ok=True)
    for key, arrays in new.items():
        save_file(
            {name: np.ascontiguousarray(a) for name, a in arrays.items()}, file_of(key, folder)
        )
    for path in set(folder.glob("*.safetensors")) - {file_of(key, folder) for key in keep}:
        path.unlink()
