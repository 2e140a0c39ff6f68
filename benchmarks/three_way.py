"""Who learns a product of three fields? Mean test AUC with the shallow head, on fresh worlds.

python -m benchmarks.three_way
"""

from benchmarks.learning_rates import row
from explorer.analysis.pairs_ceiling import pairs_ceiling
from explorer.data import load
from explorer.training.loop import train
from explorer.training.metrics import ceiling
from explorer.training.options import defaults

WORLDS = range(11, 16)  # none of them was used to choose a rate
ENTRIES = [("fm", 1), ("dcn-v2", 1), ("xdeepfm", 1), ("dcn-v2", 2), ("xdeepfm", 2)]


def main() -> None:
    heads = ["World", "Pairs' ceiling", "Ceiling", *(f"`{m}`, L={n}" for m, n in ENTRIES)]
    print(row(*heads), row(*["---"] * len(heads)), sep="\n")
    for seed in WORLDS:
        values = {
            "data_seed": seed,
            "head": "shallow",
            "checkpoint": "auc",
        }  # the most each reaches
        settings = defaults("three-way", "classroom").replace(**values)
        world = load(settings.data)
        cells = [f"{pairs_ceiling(world):.3f}", f"{ceiling(world):.3f}"]
        for model, layers in ENTRIES:
            run = train(world, settings.replace(model=model, layers=layers).model, settings.train)
            cells.append(f"{run.test_auc.mean():.3f} ({run.test_auc.min():.3f})")
        print(row(str(seed), *cells), flush=True)


if __name__ == "__main__":
    main()
