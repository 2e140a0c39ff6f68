"""The wall time of comparing all the models, side by side with another checkout.

    python -m benchmarks.comparison OTHER_CHECKOUT [--rounds 2] [options for train]

Each round runs `ctr-explorer train` once in each, from start to exit, and they take turns to go
first. Run it on an idle machine. CPU seconds include the workers', but not on Windows.
"""

import argparse
import json
import os
import subprocess
import sys
from pathlib import Path
from statistics import median
from time import perf_counter
from typing import NamedTuple

from explorer import ROOT
from explorer.models import MODELS


class Timing(NamedTuple):
    wall: float
    cpu: float
    aucs: dict[str, float]


def measure(checkout: Path, options: list[str]) -> Timing:
    command = [sys.executable, "-m", "explorer", "train", "--json", "--model", ",".join(MODELS)]
    environment = os.environ | {"PYTHONPATH": str(checkout)}
    before, start = os.times(), perf_counter()
    printed = subprocess.check_output([*command, *options], cwd=checkout, env=environment)
    wall, after = perf_counter() - start, os.times()
    cpu = sum(after[2:4]) - sum(before[2:4])  # the children's user and system time
    runs = json.loads(printed)["runs"]
    return Timing(wall, cpu, {r["entry"]: sum(r["test_auc"]) / len(r["test_auc"]) for r in runs})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("other", type=Path)
    parser.add_argument("--rounds", type=int, default=2)
    given, options = parser.parse_known_args()
    if not (given.other / "explorer").is_dir():  # Python would find the installed one instead
        parser.error(f"{given.other} is not a checkout")
    checkouts = {"other": given.other.resolve(), "this": ROOT}
    timings: dict[str, list[Timing]] = {side: [] for side in checkouts}
    for n in range(given.rounds):
        for side in sorted(checkouts, reverse=n % 2 == 1):
            timings[side].append(one := measure(checkouts[side], options))
            print(f"{side:5} {one.wall:6.1f} s wall {one.cpu:6.1f} s CPU", flush=True)

    print("\nMean test AUC, other and this:")
    for entry, auc in timings["this"][0].aucs.items():
        print(f"  {entry:16} {timings['other'][0].aucs[entry]:.4f} {auc:.4f}")
    other, this = (median(one.wall for one in timings[side]) for side in checkouts)
    print(f"\nOther {other:.1f} s, this {this:.1f} s. Ratio: {this / other:.2f}")


if __name__ == "__main__":
    main()
