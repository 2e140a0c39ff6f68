"""Which ad is shown, and what is a good model worth?"""

from typing import Any

from explorer.data import market
from explorer.data.dataset import Dataset
from explorer.settings import Settings
from explorer.topics.ranking.auc import auc
from explorer.topics.ranking.auction import auction
from explorer.topics.ranking.calibration import calibration, stages
from explorer.topics.ranking.rare_ids import rare_ids, trainings
from explorer.topics.view import View, one_seed
from explorer.training.request import Request

LESSON: dict[str, Any] = {"data": market.NAME, "tab": "auction"}
RIVALS = ("lr", "fm", "fibinet", "tfnet")


def _bidders(dataset: Dataset, settings: Settings) -> list[Request]:
    models = dict.fromkeys([settings.model.model, *RIVALS])
    return [request for model in models for request in one_seed(dataset, settings, model)]


VIEWS = {
    "auction": View(_bidders, auction, only_on=market.NAME),
    "auc": View(one_seed, auc),
    "calibration": View(stages, calibration),
    "rare": View(trainings, rare_ids),
}
