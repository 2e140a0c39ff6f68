"""Are the default steps and batch right for a table? `python -m benchmarks.tables`"""

import os
import time

from benchmarks.logs import click_log
from explorer.data.dataset import Dataset
from explorer.settings import ModelSettings, TrainSettings
from explorer.settings.limits import VARIABLE
from explorer.training.loop import train


def length(log: Dataset, name: str) -> None:
    """One seed: trained as built-in data is, by default, and for ten times the default's steps."""
    model = ModelSettings(name)
    short = train(log, model, TrainSettings(seeds=1, steps=600, batch=256, l2=0.0))
    start = time.process_time()
    default = train(log, model, TrainSettings(seeds=1))
    middle = time.process_time()
    long = train(log, model, TrainSettings(seeds=1, steps=10 * default.steps, l2=default.l2))
    share = (middle - start) / (time.process_time() - middle)
    aucs = " | ".join(f"{run.test_auc[0]:.4f}" for run in (short, default, long))
    print(f"| `{name}` | {default.steps:,} | {aucs} | {share:.2f} |", flush=True)


def main() -> None:
    os.environ[VARIABLE] = "own"
    print(
        "| Model | Default steps | AUC: 600 steps | default | ten times | Time of default ÷ ten |"
    )
    million = click_log(1_000_000, 5_000, alone=0.5, together=0.7)
    for name in ("lr", "fm", "fibinet"):
        length(million, name)


if __name__ == "__main__":
    main()
