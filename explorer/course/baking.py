"""What `ctr-explorer bake` trains: the runs of the default views, the lessons and the decks."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from explorer.analysis.comparison import requests_of
from explorer.course.lecture import NUMBERED
from explorer.course.start import STEPS
from explorer.data import load
from explorer.data.dataset import Dataset
from explorer.settings import Settings
from explorer.topics import view_of
from explorer.topics.family import baked as family
from explorer.topics.family import map_scores
from explorer.topics.lessons import LESSONS
from explorer.topics.senet import gain
from explorer.topics.train import book_runs
from explorer.training import baked
from explorer.training.packing import Arrays, pack_scores
from explorer.training.request import Request
from explorer.training.run import Run, RunKey


class Shelf(NamedTuple):
    folder: Path
    requests: dict[RunKey, Request]
    pack: Callable[[Run, Dataset], Arrays]  # what it keeps of each run


def _by_key(*groups: Iterable[Request]) -> dict[RunKey, Request]:
    return {request.key: request for group in groups for request in group}


def _of_lessons() -> list[Request]:
    """What each lesson opens with."""
    return [
        request
        for lesson in LESSONS.values()
        for settings in [lesson.settings]
        for request in view_of(lesson.page, settings).needs(load(settings.data), settings)
    ]


def shelves() -> list[Shelf]:
    default, beats = Settings(), (*NUMBERED.values(), *STEPS)
    whole = _by_key(
        requests_of(default.replace(lineup=(*default.view.lineup, "fibinet.relu"))),
        *(beat.requests() for beat in beats),
    )
    compared = _by_key(
        *(beat.compared() for beat in beats), *gain.requests().values(), book_runs.requests()
    )
    scored = {key: request for key, request in compared.items() if key not in whole}
    return [
        Shelf(baked.RUNS, whole, lambda run, _: baked.pack_whole(run)),
        Shelf(baked.SCORES, scored, lambda run, _: pack_scores(run)),
        Shelf(map_scores.FOLDER, _by_key(family.requests()), map_scores.pack),
    ]
