"""Give every model the same chance to improve its learning rate on each bundled data set.

    python -m benchmarks.data_rates [MODEL ...] [DATA ...]

It rewrites the lines of assets/rates.toml for these models and data sets, or for all.
Run `ctr-explorer bake --missing` afterwards.
"""

import sys
from dataclasses import replace

from benchmarks.learning_rates import DATA, SEED
from explorer.data import load
from explorer.models import MODELS
from explorer.models.fibinet.settings import SHARING
from explorer.training import rates
from explorer.training.loop import train
from explorer.training.options import defaults

RATES = (0.01, 0.025, 0.06)  # the other two of the wider grid were never better on average
BUNDLED = (*DATA, "switch", "three-way")
SEEDS = 3
CLEAR = 0.004  # of mean validation AUC. A smaller gain is within the noise of three seeds.


def main(names: list[str]) -> None:
    models, sets = ([one for one in every if one in names] or every for every in (MODELS, BUNDLED))
    sections = rates.FILE.read_text(encoding="utf-8").split("\n\n")
    before = {own[0]: own[1:] for own in map(str.splitlines, sections)}
    lines = ["# Written by benchmarks/data_rates.py: where a model's own rate is clearly beaten."]
    for data in BUNDLED:
        lines.append(f"\n[{data}]")
        kept = before.get(f"[{data}]", [])
        if data not in sets:
            lines += kept
            continue
        lines += [line for line in kept if line.split('"')[1].partition(".")[0] not in models]
        settings = defaults(data, "classroom").replace(seed=SEED, seeds=SEEDS)
        every = [
            replace(settings.model, model=name, sharing=mode, head=head)
            for name in models
            for mode in SHARING
            for head in ("deep", "shallow")
        ]
        for name, model in {rates.variant(model): model for model in reversed(every)}.items():
            scores = {}
            for rate in RATES:
                run = train(load(settings.data), model, replace(settings.train, rate=rate))
                scores[rate] = run.curves.peak_auc.mean()
            best = max(scores, key=scores.get)
            gain = scores[best] - scores[MODELS[model.model].tuned_rate(model)]
            print(data, name, *(f"{score:.3f}" for score in scores.values()), flush=True)
            if gain > CLEAR:
                lines.append(f'"{name}" = {best}  # gains {gain:.3f}')
    rates.FILE.write_text("\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(sys.argv[1:])
