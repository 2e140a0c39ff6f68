"""What each tab of the Probe page costs at the defaults: `python benchmarks/analysis.py`.

Times are CPU seconds, the median of five, for the analysis and the drawing together. The ratio is
to the time that training those runs takes in this same process.
"""

import time
from dataclasses import replace
from statistics import median

from explorer.data import load
from explorer.draw.scene.of_run import scene_of
from explorer.settings import Settings
from explorer.text import Text
from explorer.topics.family.morph_figure import morph_figure
from explorer.topics.probe import gates, truth
from explorer.topics.probe.intervene import interventions
from explorer.topics.probe.pair_table import opened
from explorer.training.loop import train

T, SETTINGS = Text(), Settings().replace(close=((0, 1),))
DATASET = load(SETTINGS.data)


def timed(work, *arguments):
    start = time.process_time()
    return work(*arguments), time.process_time() - start


def trained(**changes):
    settings = SETTINGS.replace(**changes)
    return timed(train, DATASET, settings.model, settings.train)


def of_scene(figure):
    def draw(runs):
        return figure(
            scene_of(T, SETTINGS.replace(model=runs[0].key.model.model), DATASET, runs[0])
        )

    return draw


def main():
    train(DATASET, SETTINGS.model, replace(SETTINGS.train, steps=10))  # pays for late imports
    fibinet, tfnet = trained(seeds=1), trained(seeds=1, model="tfnet")
    both = [trained(), trained(gate="relu")]
    tabs = {
        "Pairs": (lambda runs: truth.pairs(T, SETTINGS, DATASET, runs), [fibinet, tfnet]),
        "One pair": (of_scene(opened), [fibinet]),
        "Gates": (lambda runs: gates.gates(T, DATASET, runs), both),
        "Intervene, FiBiNet": (of_scene(interventions), [fibinet]),
        "Intervene, TFNet": (of_scene(interventions), [tfnet]),
        "One family": (of_scene(morph_figure), [fibinet]),
    }
    print(f"{'tab':20}{'first':>8}{'cached':>8}{'first / training':>18}")
    for name, (draw, needs) in tabs.items():
        first, again = [], []
        for _ in range(5):
            runs = [replace(run) for run, _ in needs]  # copies, which the cache has not seen
            first.append(timed(draw, runs)[1])
            again.append(timed(draw, runs)[1])
        ratio = median(first) / sum(seconds for _, seconds in needs)
        print(f"{name:20}{median(first):8.2f}{median(again):8.2f}{ratio:18.2f}")


if __name__ == "__main__":
    main()
