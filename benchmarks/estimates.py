"""The cost estimate divided by what a run really takes, from small models to F=40, d=32.

    python -m benchmarks.estimates

Seconds are CPU time. Memory is the rise in peak resident size, read from Linux's /proc. The last
lines give the constants that fit these runs best. `SECONDS` in explorer/training/cost.py holds
about twice these, since most hosts are slower.
"""

import ctypes
import os
import re
from concurrent.futures import ThreadPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from time import process_time

import numpy as np
from scipy.optimize import nnls

from explorer.data import load
from explorer.data.dataset import Dataset
from explorer.settings import ModelSettings, Settings, TrainSettings
from explorer.settings.limits import MB, VARIABLE
from explorer.training import cost
from explorer.training.loop import train
from explorer.training.options import entry_settings

EVERY = ("fm", "mlp", "fibinet", "fibinet.interaction.paper", "tfnet", "fibinet++")
WITHOUT_TWIN = ("fwfm", "afm", "deepfm", "dcn", "dcn-v2", "xdeepfm", "autoint")
# The entries, their settings, and the most rows in a part: large models get short runs.
CASES = [
    (("lr", *EVERY), {}, 30_000),
    (("lr", "fibinet", "fibinet.shallow", "tfnet"), {"steps": 150, "seeds": 1}, 30_000),
    (WITHOUT_TWIN, {"steps": 150, "seeds": 1}, 30_000),
    (WITHOUT_TWIN, {"fields": 22, "dim": 8, "steps": 20, "seeds": 1}, 256),
    (EVERY, {"fields": 22, "dim": 8, "steps": 30, "seeds": 2}, 256),
    (EVERY, {"fields": 40, "dim": 32, "steps": 10, "seeds": 1}, 256),
    (("fibinet", "tfnet"), {"fields": 40, "dim": 2, "steps": 20, "seeds": 1}, 256),
    (("fibinet", "tfnet"), {"batch": 4096, "steps": 20, "seeds": 2}, 256),
    (("fibinet",), {"batch": 16, "steps": 100, "seeds": 20}, 1_000),
    (("tfnet",), {"fields": 20, "dim": 11, "slices": 16, "steps": 10, "seeds": 1}, 256),
    (("mlp",), {"hidden": (1024, 1024), "steps": 10, "seeds": 2}, 256),
]


def resident(line: str) -> int:
    return 1024 * int(re.findall(rf"{line}:\s*(\d+)", Path("/proc/self/status").read_text())[0])


def measure(dataset: Dataset, model: ModelSettings, settings: TrainSettings) -> tuple[float, int]:
    """In a fresh process, and on a thread of its own as in the app."""
    tiny = thinned(dataset.first(2), 256)
    train(tiny, model, TrainSettings(seeds=1, steps=10, batch=16, rate=1e-4))  # pages the code in
    ctypes.CDLL(None).malloc_trim(0)
    Path("/proc/self/clear_refs").write_text("5")  # resets the peak
    before, start = resident("VmRSS"), process_time()
    ThreadPoolExecutor().submit(train, dataset, model, settings).result()
    return process_time() - start, resident("VmHWM") - before


def thinned(dataset: Dataset, rows: int) -> Dataset:
    return Dataset(dataset.name, dataset.fields, *(part.sample(rows) for part in dataset.parts))


def main() -> None:
    os.environ[VARIABLE] = "own"
    shares = {engine: [] for engine in cost.SECONDS}
    print(f"{'seconds':>8} {'est ÷':>6} {'MB':>6} {'est ÷':>6}")
    for entries, values, rows in CASES:
        base = Settings().replace(rate=1e-3, **values)
        dataset = thinned(load(base.data), rows)
        for entry in entries:
            model = entry_settings(entry, base.model)
            with get_context("fork").Pool(1) as pool:
                seconds, peak = pool.apply(measure, (dataset, model, base.train))
            guess = cost.estimate(dataset, model, base.train)
            print(f"{seconds:8.2f} {guess.seconds / seconds:6.2f}", end=" ")
            print(f"{peak / MB:6.0f} {guess.bytes / peak:6.2f}  {entry} {values}", flush=True)
            size = cost.Size.of(dataset, model)
            shares[size.engine].append(np.array(cost.work(dataset, size, base.train)) / seconds)
    for engine, own in shares.items():
        fitted, _ = nnls(np.array(own), np.ones(len(own)))
        print(f"Best fit for {engine}:", ", ".join(f"{each:.1e}" for each in fitted))
        print("Its estimate ÷ measured:", np.round(own @ fitted, 1))


if __name__ == "__main__":
    main()
