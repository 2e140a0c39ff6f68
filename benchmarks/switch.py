"""What SENET does in thirty fresh Switch worlds: `python -m benchmarks.switch`.

A pair's move is the mean product of its two gates on the device where it matters, minus the same on
the other device.
"""

import numpy as np

from explorer.analysis.importance import senet_gates
from explorer.data import load
from explorer.training.loop import train
from explorer.training.options import defaults

WORLDS = range(101, 131)


def moves(run, dataset):
    """[seed, pair]"""
    x = dataset.test.x
    gates, found = senet_gates(run.models(), x), []
    for device, (_, i, j) in enumerate(dataset.truth.terms):
        product = gates[:, :, i] * gates[:, :, j]
        found.append(product[:, x[0] == device].mean(1) - product[:, x[0] != device].mean(1))
    return np.stack(found, axis=1)


def main():
    for head in ("shallow", "deep"):
        least, aucs = [], []
        for world in WORLDS:
            settings = defaults("switch", "classroom").replace(data_seed=world, head=head, seeds=1)
            dataset, models = (
                load(settings.data),
                [settings.model.replace(senet=on) for on in (True, False)],
            )
            runs = [train(dataset, model, settings.train) for model in models]
            least.append(moves(runs[0], dataset).min())
            aucs.append([run.test_auc[0] for run in runs])
        gated, plain = np.mean(aucs, axis=0)
        print(f"{head}: both pairs move by 0.5 in {sum(one >= 0.5 for one in least)} worlds")
        print("  the smaller move:", *(f"{one:.2f}" for one in least))
        print(f"  mean test AUC {gated:.3f} with SENET and {plain:.3f} without")


if __name__ == "__main__":
    main()
