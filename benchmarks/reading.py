"""Time and memory of reading a table, as the rows grow: `python benchmarks/reading.py`.

Each size is read in a fresh process. The ratios, which are per row and relative to the smallest
size, stay near or below 1 if the cost grows no faster than the rows.
"""

import os
import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from explorer.data.table import prepare, read_table
from explorer.settings.limits import MB, VARIABLE

SIZES = (100_000, 300_000, 1_000_000)


def write_log(path: Path, rows: int) -> None:
    """24 columns: a row id, a time, a user, a price, 6 counts, 13 hashed categories and a label."""
    random = np.random.default_rng(0)
    hashes = np.array([f"{number:08x}" for number in random.integers(2**32, size=rows)], object)
    seconds = pd.to_timedelta(random.integers(90 * 86_400, size=rows), unit="s")
    columns = {
        "row": np.arange(rows),
        "time": pd.Timestamp("2024-01-01") + seconds,
        "user_id": random.integers(rows // 10, size=rows),
        "price": random.lognormal(3, 1, rows).round(2),
        **{f"count{k}": random.geometric(0.5**k, rows) for k in range(1, 7)},
        **{f"tag{k}": hashes[random.zipf(1.1 + k / 10, rows) % rows] for k in range(13)},
        "click": (random.random(rows) < 0.2).astype(int),
    }
    pd.DataFrame(columns).to_csv(path, index=False)


def peak_bytes() -> int:
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit


def measure(path: Path) -> tuple[float, float, int, int]:
    """CPU seconds to read and to prepare; peak bytes above the imports; bytes of the table."""
    floor, start = peak_bytes(), time.process_time()
    table = read_table(path.read_bytes(), path.name)
    read = time.process_time()
    prepare(table)
    return read - start, time.process_time() - read, peak_bytes() - floor, table.nbytes


def main() -> None:
    os.environ[VARIABLE] = "own"
    print("     rows  file MB  read s  prepare s  peak MB  held MB  time ratio  memory ratio")
    smallest = None
    pool = ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1)
    with TemporaryDirectory() as folder, pool:
        path = Path(folder) / "log.csv"
        for rows in SIZES:
            pool.submit(write_log, path, rows).result()
            reading, preparing, peak, held = pool.submit(measure, path).result()
            per_row = np.array([reading + preparing, peak]) / rows
            smallest = per_row if smallest is None else smallest
            time_ratio, memory_ratio = per_row / smallest
            print(
                f"{rows:9,} {path.stat().st_size / MB:8.0f} {reading:7.1f} {preparing:10.1f}"
                f" {peak / MB:8.0f} {held / MB:8.0f} {time_ratio:11.2f} {memory_ratio:13.2f}",
                flush=True,
            )


if __name__ == "__main__":
    main()
