"""Data sets: synthetic worlds, real data and the tables that people bring."""

from collections.abc import Callable
from contextlib import nullcontext
from functools import partial
from threading import Condition, Lock
from typing import Any, NamedTuple

from cachetools import LRUCache, cached

from explorer import heap
from explorer.data import flights, market, textbook, worlds
from explorer.data.dataset import Dataset
from explorer.settings import DataSettings
from explorer.settings.fields import MOST_FIELDS
from explorer.settings.limits import MB
from explorer.text import UserError

UPLOAD = "upload"
_drawing = Lock()  # one world at a time, since a large one takes many times its size to draw


class Source(NamedTuple):
    load: Callable[[DataSettings], Dataset]
    defaults: dict[str, Any]  # the settings that differ on this data
    most_fields: int = MOST_FIELDS
    words: str = "worlds"  # the file of assets/text that names its fields
    least_fields: int = 2
    made_up: bool = True  # a world, whose rows are drawn from a rule


def _world(rule: worlds.Rule, values: int, **defaults: Any) -> Source:
    return Source(partial(worlds.generate, rule, values), defaults)


def _flights(settings: DataSettings) -> Dataset:
    return flights.load_flights(settings.data_seed).first(settings.fields)


def _coupons(settings: DataSettings) -> Dataset:
    from explorer.data.coupons import load_coupons  # its downloader is slow to import

    return load_coupons(settings.data_seed).first(settings.fields)


def _upload(settings: DataSettings) -> Dataset:
    raise UserError("errors.no_upload")  # a table lives with its owner, never in this module


SOURCES = {
    "secret-pairs": _world(worlds.secret_pairs, 12),
    "chequerboard": _world(worlds.chequerboard, 8, fields=4),
    "every-pair-differs": _world(worlds.every_pair_differs, 8, fields=6),
    "one-shared-rule": _world(worlds.one_shared_rule, 6, fields=10, rows=2_000),
    "switch": Source(
        partial(worlds.generate, worlds.switch, 6, special=[worlds.TWO_DEVICES]), {}, least_fields=5
    ),
    "three-way": Source(partial(worlds.generate, worlds.three_way, 6), {}, least_fields=5),
    worlds.WHEEL: Source(
        partial(worlds.generate, worlds.colour_wheel, worlds.HUES, first=worlds.WHEEL_FIELDS),
        {},
        least_fields=len(worlds.WHEEL_FIELDS),
    ),
    textbook.NAME: Source(
        textbook.generate, {"fields": 10, "rows": textbook.ROWS}, 10, "textbook", least_fields=10
    ),
    market.NAME: Source(
        market.generate, {"fields": 6, "rows": market.ROWS}, 6, "market", least_fields=6
    ),
    "flights": Source(_flights, {"fields": 7}, len(flights.FIELDS), "flights", made_up=False),
    "coupons": Source(_coupons, {}, 22, "coupons", made_up=False),
    UPLOAD: Source(_upload, {}, made_up=False),
}


# Room for the worlds of a class's lessons, at each F up to 16
@cached(LRUCache(52 * MB, getsizeof=lambda dataset: dataset.nbytes), condition=Condition())
def load(settings: DataSettings) -> Dataset:
    source = SOURCES[settings.data]
    with _drawing if source.made_up else nullcontext():
        dataset = source.load(settings)
    heap.return_free_memory()  # the holes that drawing it and evicting others have left
    return dataset
