"""One grid of learning rates for every model, judged on validation AUC alone.

    python -m benchmarks.learning_rates [MODEL ...]

A rate's regret in one case is the best validation AUC on the grid minus its own. This prints each
model's mean regret at each rate.
"""

import sys

import numpy as np

from explorer.data import load
from explorer.models import MODELS
from explorer.settings import Settings
from explorer.text import UserError
from explorer.training.loop import train
from explorer.training.options import defaults, entry_settings, variants_of

RATES = (0.004, 0.01, 0.025, 0.06, 0.15)
DATA = ("secret-pairs", "chequerboard", "every-pair-differs", "one-shared-rule", "flights")
CASES = {
    **{f"`{data}`": (data, {}) for data in DATA},
    "d=2": ("flights", {"dim": 2}),
    "d=16": ("flights", {"dim": 16}),
    "F=16": ("secret-pairs", {"fields": 16}),
}
SEED = 100  # not one that the app shows by default


def entries(model: str) -> list[str]:
    """The model with each of its heads, and with its least and its most matrices."""
    variants = variants_of(model)
    heads = ["", ".shallow"] if "shallow" in variants else [""]
    modes = ["", ".interaction"] if model == "fibinet" else [""]
    return [model + mode + head for head in heads for mode in modes]


def cases(entry: str) -> list[Settings]:
    bases = [defaults(data, "classroom").replace(**values) for data, values in CASES.values()]
    return [
        s.replace(seed=SEED, seeds=1, **entry_settings(entry, s.model).as_dict()) for s in bases
    ]


def score(settings: Settings) -> float:
    try:
        run = train(load(settings.data), settings.model, settings.train)
    except UserError as error:
        if error.key != "errors.diverged":
            raise
        return 0.5
    return float(run.curves.peak_auc[0])


def row(*cells: str) -> str:
    return f"| {' | '.join(cells)} |"


def main(models: list[str]) -> None:
    print(row("Model", *map(str, RATES)), row(*["---"] * (1 + len(RATES))), sep="\n")
    for entry in (entry for model in models for entry in entries(model)):
        found = cases(entry)
        scores = np.array([[score(case.replace(rate=rate)) for rate in RATES] for case in found])
        regrets = scores.max(axis=1, keepdims=True) - scores  # [case, rate]
        print(row(f"`{entry}`", *(f"{mean:.3f}" for mean in regrets.mean(axis=0))), flush=True)


if __name__ == "__main__":
    main(sys.argv[1:] or list(MODELS))
