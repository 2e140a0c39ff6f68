"""What `ctr-explorer bake` trains: the runs of the default views, the lessons and the decks."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from explorer.analysis.comparison import requests_of
from explorer.analysis.verdict import digest
from explorer.course.lecture import NUMBERED
from explorer.course.start import STEPS
from explorer.data import load
from explorer.data.dataset import Dataset
from explorer.settings import Settings
from explorer.topics import tabs_of, view_of
from explorer.topics.family import baked as family
from explorer.topics.family import map_scores
from explorer.topics.lessons import LESSONS
from explorer.topics.senet import gain
from explorer.topics.train import book_runs
from explorer.training import baked
from explorer.training.packing import Arrays, pack_digest
from explorer.training.request import Request
from explorer.training.run import Run, RunKey
from explorer.training.store import pack_whole


class Shelf(NamedTuple):
    folder: Path
    requests: dict[RunKey, Request]
    pack: Callable[[Run, Dataset], Arrays]  # what it keeps of each run


def _by_key(*groups: Iterable[Request]) -> dict[RunKey, Request]:
    return {request.key: request for group in groups for request in group}


def _of_lessons(weights: bool) -> Iterator[Request]:
    """What the lessons need on every tab. Train draws no weights, and the other pages do."""
    for lesson in LESSONS.values():
        if (lesson.page != "train") == weights:
            settings = lesson.settings
            tabs = tabs_of(lesson.page, settings) if weights else [settings.view.tab]
            for on_tab in (settings.replace(tab=tab) for tab in tabs):
                yield from view_of(lesson.page, on_tab).needs(load(settings.data), on_tab)
            if weights:  # for a link that names the lesson's tab and nothing else
                bare = Settings().replace(tab=settings.view.tab)
                yield from view_of(lesson.page, bare).needs(load(bare.data), bare)


def shelves() -> list[Shelf]:
    default, beats = Settings(), (*NUMBERED.values(), *STEPS)
    whole = _by_key(
        requests_of(default.replace(lineup=(*default.view.lineup, "fibinet.relu"))),
        *(beat.requests() for beat in beats),
    )
    first_seeds = {key._replace(train=replace(key.train, seeds=1)) for key in whole}  # found there
    whole |= _by_key(one for one in _of_lessons(weights=True) if one.key not in first_seeds)
    compared = _by_key(
        *(beat.compared() for beat in beats),
        *gain.requests().values(),
        book_runs.requests(),
        _of_lessons(weights=False),
        family.requests(),  # a card on the map leads to its model on Train
    )
    scored = {key: request for key, request in compared.items() if key not in whole}
    return [
        Shelf(baked.RUNS, whole, lambda run, _: pack_whole(run)),
        Shelf(baked.SCORES, scored, lambda run, data: pack_digest(digest(run, data.test))),
        Shelf(map_scores.FOLDER, _by_key(family.requests()), map_scores.pack),
    ]
