"""The little that the map needs of a run, as it ships in assets/map."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from safetensors.numpy import load_file

from explorer import ASSETS
from explorer.analysis.pairs_ceiling import beyond_pairs
from explorer.data.dataset import Dataset
from explorer.layers.stacked import Weights
from explorer.training import baked
from explorer.training.packing import Arrays, grouped, ungrouped
from explorer.training.run import Curves, Run, RunKey

FOLDER = ASSETS / "map"


class MapScores(NamedTuple):
    key: RunKey
    curves: Curves
    test_auc: np.ndarray  # [seed]
    beyond_pairs: np.ndarray  # [seed] it did more than any sum of pairs can
    weights: Weights  # of the first seed alone, for one small picture


def pack(run: Run, dataset: Dataset) -> Arrays:
    arrays = grouped(curves=run.curves._asdict(), weights=run.first_seed.weights)
    return arrays | {"test_auc": run.test_auc, "beyond_pairs": beyond_pairs(run, dataset)}


@lru_cache(256)
def read(key: RunKey) -> MapScores:
    file = baked.file_of(key, FOLDER)
    arrays = baked.required(load_file(file) if file.exists() else None)
    curves, weights = Curves(**ungrouped("curves", arrays)), ungrouped("weights", arrays)
    return MapScores(key, curves, arrays["test_auc"], arrays["beyond_pairs"], weights)
