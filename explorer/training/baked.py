"""The runs that ship in assets/runs, so that the default views and the lecture never train."""

import json
from collections.abc import Iterable
from pathlib import Path
from threading import Condition

from cachetools import LRUCache, cached
from safetensors import safe_open
from safetensors.numpy import save_file

from explorer.limits import MB
from explorer.paths import ASSETS
from explorer.training.packing import pack, unpack
from explorer.training.run import Run, RunKey

FOLDER = ASSETS / "runs"


def _file(name: str) -> Path:
    return FOLDER / f"{name}.safetensors"


def find(key: RunKey) -> Run | None:
    return read(key.name) if _file(key.name).exists() else None


@cached(LRUCache(24 * MB, getsizeof=lambda run: run.nbytes), condition=Condition())
def read(name: str) -> Run:
    with safe_open(_file(name), "numpy") as file:
        arrays = {key: file.get_tensor(key) for key in file.offset_keys()}
        return unpack(arrays, json.loads(file.metadata()["facts"]))


def store(runs: Iterable[Run], keep: Iterable[RunKey]) -> None:
    """Write these runs, and remove any that is no longer to be kept."""
    FOLDER.mkdir(exist_ok=True)
    for run in runs:
        arrays, facts = pack(run)
        save_file(arrays, _file(run.key.name), {"facts": json.dumps(facts)})
    for path in set(FOLDER.glob("*.safetensors")) - {_file(key.name) for key in keep}:
        path.unlink()
