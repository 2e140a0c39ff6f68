"""Does each model find its best penalty on a table, and how long does that take?

    python benchmarks/penalties.py MODELS [--time] [FILE ...]

MODELS is a line-up, such as lr,deepfm,fibinet,tfnet. It takes these tables, or else two generated
logs. With --time it only times the line-up, which it can also do for another release: put that
one's folder in PYTHONPATH.
"""

import os
import sys
import time

from benchmarks.logs import click_log
from explorer.cli.plan import make_plan
from explorer.data.dataset import Dataset
from explorer.settings import ModelSettings, TrainSettings
from explorer.settings.limits import VARIABLE
from explorer.text import Text
from explorer.training.loop import train
from explorer.training.options import entry_settings

FIXED = (0.0, 1.0, 3.0, 10.0, 30.0)


def measure(name: str, log: Dataset, lineup: str, penalties: tuple[float, ...]) -> None:
    """Mean test AUCs over five seeds, and the CPU seconds of the default runs."""
    seconds = 0.0
    for entry in lineup.split(","):
        model, start = entry_settings(entry, ModelSettings()), time.process_time()
        run = train(log, model, TrainSettings())
        seconds += time.process_time() - start
        if penalties:
            own, *fixed = (
                one.test_auc.mean()
                for one in [run, *(train(log, model, TrainSettings(l2=l2)) for l2 in penalties)]
            )
            aucs = " | ".join(f"{auc:.3f}" for auc in (own, *fixed, max(fixed) - own))
            print(f"| {name} | `{entry}` | {run.l2:g} | {run.steps:,} | {aucs} |", flush=True)
    print(f"{name}: the line-up takes {seconds:.1f} s", flush=True)


def main(lineup: str, *words: str) -> None:
    os.environ[VARIABLE] = "own"
    penalties = () if "--time" in words else FIXED
    files = [word for word in words if word != "--time"]
    logs = {file: make_plan({"data": file}, Text("en")).dataset for file in files} or {
        "rare ids": click_log(30_000, 2_000, alone=0.5, together=0.0),
        "pairs": click_log(40_000, 500, alone=0.5, together=0.9),
    }
    if penalties:
        fixed = " | ".join(f"`l2` {l2:g}" for l2 in penalties)
        print(f"| Table | Model | Its `l2` | Steps | Default | {fixed} | Shortfall |")
    for name, log in logs.items():
        measure(name, log, lineup, penalties)


if __name__ == "__main__":
    main(*sys.argv[1:])
