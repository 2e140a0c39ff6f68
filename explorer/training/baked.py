"""The runs that ship in assets/runs, so that the default views and the lecture never train."""

import json
from collections.abc import Iterable
from threading import Condition

from cachetools import LRUCache, cached
from safetensors import safe_open
from safetensors.numpy import save_file

from explorer.limits import MB
from explorer.paths import ASSETS
from explorer.training.packing import pack, unpack
from explorer.training.run import Run, RunKey

FOLDER = ASSETS / "runs"


def find(key: RunKey) -> Run | None:
    return read(key.name) if (FOLDER / f"{key.name}.safetensors").exists() else None


@cached(LRUCache(24 * MB, getsizeof=lambda run: run.nbytes), condition=Condition())
def read(name: str) -> Run:
    with safe_open(FOLDER / f"{name}.safetensors", "numpy") as file:
        arrays = {key: file.get_tensor(key) for key in file.offset_keys()}
        return unpack(arrays, json.loads(file.metadata()["facts"]))


def replace_all(runs: Iterable[Run]) -> None:
    """Nothing is removed until every new run has trained."""
    files = {FOLDER / f"{run.key.name}.safetensors": pack(run) for run in runs}
    FOLDER.mkdir(exist_ok=True)
    for path in FOLDER.glob("*.safetensors"):
        path.unlink()
    for path, (arrays, facts) in files.items():
        save_file(arrays, path, {"facts": json.dumps(facts)})
