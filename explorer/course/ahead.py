"""What is worth training before anyone asks: a view's neighbours, and a class's common shapes."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, product
from typing import Any, NamedTuple

from explorer.data import SOURCES, load
from explorer.models import MODELS
from explorer.models.identity import in_use
from explorer.settings import (
    KIND,
    MODES,
    SYMBOLS,
    DataSettings,
    ModelSettings,
    Settings,
    TrainSettings,
)
from explorer.text import UserError
from explorer.topics import FRONT, VIEWS, tabs_of, view_of
from explorer.topics.lessons import LESSONS
from explorer.topics.view import View
from explorer.training import baked, cost
from explorer.training.options import consistent, defaults, kind_of
from explorer.training.request import Request
from explorer.training.store import Store, ships, storable, stored_key

SIZES = ("fields", *SYMBOLS)  # the sidebar's sliders
COMMON = {"fields": 16, "dim": 12, "ratio": 4}  # a class tries every mix of these, up to here
LONGEST = 8.0  # estimated seconds. A longer run is trained only when someone asks.
NEARBY = 20.0  # estimated seconds, for all the neighbours of one view
# How often a shape is asked for, where all the mixes of one page's sizes count as 1 together:
RARER = 1.15  # so many times less often with each step of F or d from where the page opens
ASIDE = 0.01  # another tab, data set, model or head
BESIDE = 0.001  # each neighbour of that


class Planned(NamedTuple):
    """A request that holds no data."""

    data: DataSettings
    model: ModelSettings
    train: TrainSettings
    name: str  # in the store
    seconds: float  # estimated

    @property
    def request(self) -> Request:
        return Request(load(self.data), self.model, self.train)


def requests_of(view: View, settings: Settings) -> list[Request]:
    """Those that may be stored. A refused view has none."""
    try:
        dataset = load(settings.data)
        return [r for r in view.needs(dataset, settings) if r.dataset is dataset and storable(r)]
    except UserError:
        return []


def planned(data: DataSettings, request: Request, name: str) -> Planned | None:
    """None if it is too long or too large to train on the off chance."""
    needs = cost.estimate(*request)
    try:
        cost.require_room(needs)
    except UserError:
        return None
    return Planned(data, *request[1:], name, needs.seconds) if needs.seconds <= LONGEST else None


def _values(name: str, settings: Settings) -> list[Any]:
    kind = kind_of(name, settings.data.data)
    return list(range(kind.low, kind.high + 1) if name in SIZES else kind.options)


def _steps(name: str, old: Any, new: Any) -> int:
    """Signed. Modes stand in a ring, in which the next is one step on."""
    if name in SIZES:
        return new - old
    modes = KIND[name].options
    return (modes.index(new) - modes.index(old) + 1) % len(modes) - 1


def moves(old: Settings, new: Settings) -> dict[str, int]:
    """The steps from one to the other, for each size or mode that differs."""
    names = (name for name in (*SIZES, *MODES) if old.get(name) != new.get(name))
    return {name: _steps(name, old.get(name), new.get(name)) for name in names}


def _controls(view: View, settings: Settings) -> list[str]:
    """The sizes and modes that change the view's models."""
    used = {name for request in requests_of(view, settings) for name in in_use(request.model)}
    return ["fields", *filter(used.__contains__, (*SYMBOLS, *MODES))] if used else []


def neighbours(view: View, settings: Settings, headings: Mapping[str, int]) -> list[Settings]:
    """One step away, the likeliest first: a visitor tends to go on as their last `moves` went."""
    found = []
    for name in _controls(view, settings):
        now, heading = settings.get(name), headings.get(name, 0)
        for value in _values(name, settings):
            if abs(step := _steps(name, now, value)) == 1 or (step and name in MODES):
                found.append((step * heading < 0, name not in headings, step < 0, name, value))
    found.sort(key=lambda one: one[:3])
    return [consistent(settings.replace(**{name: value})) for *_, name, value in found]


def _planned_for(view: View, settings: Settings) -> list[Planned]:
    requests = requests_of(view, settings)
    return [*filter(None, (planned(settings.data, one, stored_key(one).name) for one in requests))]


def nearby(view: View, settings: Settings, headings: Mapping[str, int]) -> Iterator[Planned]:
    """The runs of a view's `neighbours`, each worked out only when it is wanted."""
    seconds = 0.0
    for neighbour in neighbours(view, settings, headings):
        for one in _planned_for(view, neighbour):
            if (seconds := seconds + one.seconds) > NEARBY:
                return
            yield one


Visit = tuple[View, Settings, float]  # and how often it is made


def _mixes(view: View, start: Settings) -> Iterator[Visit]:
    """Every mix of the common sizes and the modes, and each control alone to its ends."""
    values = {name: _values(name, start) for name in _controls(view, start)}
    common = {
        name: [value for value in every if name in MODES or value <= COMMON[name]]
        for name, every in values.items()
        if name in (*COMMON, *MODES)
    }
    mixes = [dict(zip(common, mix, strict=True)) for mix in product(*common.values())]
    mixes += [{name: value} for name, every in values.items() for value in every]
    shares = [
        RARER ** -sum(abs(mix[name] - start.get(name)) for name in ("fields", "dim") if name in mix)
        for mix in mixes
    ]
    whole = sum(shares)
    for mix, share in zip(mixes, shares, strict=True):
        yield view, start.replace(**mix), share / whole


def _around(view: View, start: Settings) -> Iterator[Visit]:
    yield view, start, ASIDE
    for settings in neighbours(view, start, {}):
        yield view, settings, BESIDE


def _visits(data: str | None) -> Iterator[Visit]:
    """Each page as a bare link and as the menu open it, and what lies around that."""
    bare = defaults(data or Settings().data.data)
    starts = [(page, bare) for page in VIEWS]
    starts += [(page, LESSONS[page].settings) for page in VIEWS if page in LESSONS]
    for page, start in starts:
        if data not in (None, start.data.data):
            continue
        opened = view_of(page, start)
        if opened.early or opened.replay:  # it draws weights, which invites a change of shape
            yield from _mixes(opened, start)
        for tab in tabs_of(page, start):
            yield from _around(VIEWS[page][tab], start)
        for head in KIND["head"].options:
            yield opened, start.replace(head=head), ASIDE
    for model in MODELS:
        yield from _around(view_of(FRONT, bare), bare.replace(model=model))
    for world in (defaults(name) for name, one in SOURCES.items() if one.made_up and not data):
        yield from _around(view_of(FRONT, world), world)


def planning(data: str | None = None) -> Iterator[list[Planned]]:
    """It takes seconds, so it yields an empty list after each small step, and the plan last."""
    # By data, so that each is loaded once
    visits: defaultdict[DataSettings, list[Visit]] = defaultdict(list)
    for visit in _visits(data):
        visits[visit[1].data].append(visit)
        yield []
    runs: dict[str, Planned | None] = {}
    demand: defaultdict[str, float] = defaultdict(float)
    names: dict[tuple[DataSettings, ModelSettings, TrainSettings], str] = {}
    for view, settings, often in chain(*visits.values()):
        for request in requests_of(view, settings):
            if view.scores_only and baked.has_scores(request.key):
                continue
            if (asked := (settings.data, request.model, request.train)) not in names:
                names[asked] = stored_key(request).name
            if (name := names[asked]) not in runs:
                runs[name] = None if ships(request) else planned(settings.data, request, name)
            demand[name] += often
        yield []
    yield sorted(filter(None, runs.values()), key=lambda one: one.seconds / demand[one.name])


def common_shapes(data: str | None = None) -> list[Planned]:
    """Those that do not ship. First come those that save most waits for a second of training."""
    return next(filter(None, planning(data)), [])


def missing(plan: Iterable[Planned], store: Store) -> list[Planned]:
    kept = store.names()
    return [one for one in plan if one.name not in kept]
