"""The page's model and world, both small enough to check by hand.

The FM's linear term is held at zero, so a logit is one dot product, and only the embeddings learn.
"""

from dataclasses import replace
from functools import lru_cache

from explorer.data import worlds
from explorer.data.dataset import Dataset, Field
from explorer.layers.randomness import Rng
from explorer.models.fm.model import FM
from explorer.settings import DataSettings
from explorer.training.stepwise import StepwiseRun, train_stepwise

WORLD = "chequerboard"
FIELDS, VALUES, DIM, STEPS = ("device", "topic"), 3, 2, 120
WEIGHT_SEED, DATA_SEED = 328, 11  # a plain first step, which pushes some numbers up and one down


def small_world() -> Dataset:
    """The chequerboard's rule on two fields, with a training row for each step."""
    settings = DataSettings(WORLD, fields=len(FIELDS), rows=STEPS, data_seed=DATA_SEED)
    fields = tuple(Field(name, tuple(worlds.FIELDS[name][:VALUES])) for name in FIELDS)
    return replace(worlds.generate(worlds.chequerboard, VALUES, settings), fields=fields)


def untrained_fm() -> FM:
    """Its random embeddings are larger than usual and rounded, so that their products are easy."""
    rng = Rng(WEIGHT_SEED)
    model = FM([VALUES] * len(FIELDS), rng, dim=DIM).double()
    start = rng.normal(len(FIELDS) * VALUES, DIM, std=0.5).double().round(decimals=1)
    model.embedding.weight.data = start
    for weight in model.linear.requires_grad_(False).parameters():
        weight.zero_()
    return model


@lru_cache(16)
def run_at(rate: float) -> StepwiseRun:
    """Every rate starts from the same weights, and meets the same impressions."""
    model = untrained_fm()
    return train_stepwise(model, model.embedding, small_world(), rate)
