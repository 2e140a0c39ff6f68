"""Every setting, with its default and its range.

A setting's name, with hyphens for underscores, is its key in the URL and its command-line option.
A model brings settings of its own in its folder's settings.toml: see `Own`.
"""

import tomllib
from dataclasses import dataclass, field, fields, replace
from typing import Any, NamedTuple

from explorer.paths import MODEL_FOLDERS
from explorer.text import LANGUAGES
from explorer.value_types import Choice, Code, Kind, ListOf, Name, Real, Record, Switch, Whole, Word

MOST_FIELDS = 40
MOST_TYPED = 4  # the largest d of the calculator
MOST_BEATS = 60  # in a deck
# The settings that say where a visitor is in a lecture, in Start here or in the lab
OF_COURSE = ("deck", "beats", "beat", "reveal", "room", "step", "tap", "tasks", "detour")
SHARING = ("all", "each", "interaction")
_FIELD = Whole(0, MOST_FIELDS - 1)
_PAIR = Record(_FIELD, _FIELD)


def setting(default: Any, kind: Kind) -> Any:
    return field(default=default, metadata={"kind": kind})


def key_of(name: str) -> str:
    return name.replace("_", "-")


class Own(NamedTuple):
    """A whole number that a model brings. It behaves as any other setting does."""

    default: int
    low: int
    high: int
    symbol: str  # in parameter formulas


# They are data, so that the command can list its options without importing PyTorch.
OWN = {
    name: Own(**table)
    for path in sorted(MODEL_FOLDERS.glob("*/settings.toml"))
    for name, table in tomllib.loads(path.read_text(encoding="utf-8")).items()
}


@dataclass(frozen=True)
class DataSettings:
    data: str = setting("secret-pairs", Name())
    fields: int = setting(8, Whole(2, MOST_FIELDS))
    data_seed: int = setting(0, Whole(0, 999_999))  # draws a world, or the split of real data
    rows: int = setting(28_000, Whole(200, 200_000))  # a world's training rows
    noise: float = setting(1.0, Real(0.25, 4.0))
    # (i, j, strength) for each pair of secret-pairs; None leaves the choice to the seed
    plant: tuple[tuple[int, int, float], ...] | None = setting(
        None, ListOf(Record(_FIELD, _FIELD, Real(0.1, 3.0)), 0, 12)
    )


@dataclass(frozen=True)
class ModelSettings:
    model: str = setting("fibinet", Name())
    dim: int = setting(4, Whole(1, 32))
    ratio: int = setting(2, Whole(1, 8))
    slices: int = setting(4, Whole(1, 16))
    sharing: str = setting("all", Choice(*SHARING))
    head: str = setting("deep", Choice("deep", "shallow"))
    hidden: tuple[int, ...] = setting((32,), ListOf(Whole(1, 4096), 1, 6))
    dropout: float = setting(0.2, Real(0.0, 0.9))
    gate: str = setting("sigmoid", Choice("sigmoid", "relu"))
    senet_bias: bool = setting(True, Switch())
    senet_start: float = setting(0.5, Real(0.0, 2.0))  # of SENET's hidden biases
    shared_w: bool = setting(True, Switch())  # one set of W serves the plain and the gated path
    linear: bool = setting(False, Switch())
    senet: bool = setting(True, Switch())
    bilinear: bool = setting(True, Switch())  # off: every W is the identity
    own: tuple[tuple[str, int], ...] = ()  # those of OWN that differ from their defaults

    def get(self, name: str) -> Any:
        return dict(self.own).get(name, OWN[name].default) if name in OWN else getattr(self, name)

    def replace(self, **values: Any) -> "ModelSettings":
        own = dict(self.own) | {name: values.pop(name) for name in values.keys() & OWN}
        changed = sorted(item for item in own.items() if item[1] != OWN[item[0]].default)
        return replace(self, **values, own=tuple(changed))

    def as_dict(self) -> dict[str, Any]:
        return {name: self.get(name) for name, group in GROUP.items() if group == "model"}


PRESETS: dict[str, dict[str, Any]] = {
    "classroom": {
        "gate": "sigmoid",
        "senet_bias": True,
        "ratio": 2,
        "shared_w": True,
        "linear": False,
    },
    "paper": {"gate": "relu", "senet_bias": False, "ratio": 3, "shared_w": False, "linear": True},
}


# The size of the paper's model for Criteo's click log. V is a round figure: it depends on pooling.
CRITEO: dict[str, Any] = {
    "fields": 39,
    "dim": 10,
    "hidden": (400, 400, 400),
    "values": 1_000_000,
}


@dataclass(frozen=True)
class TrainSettings:
    seed: int = setting(0, Whole(0, 999_999))  # the first of `seeds` consecutive seeds
    seeds: int = setting(5, Whole(1, 20))
    steps: int | None = setting(None, Whole(10, 1_000_000))  # None: see training/automatic.py
    batch: int | None = setting(None, Whole(16, 4096))  # None: as for steps
    rate: float | None = setting(None, Real(1e-5, 100.0))  # None: the rate tuned for the model
    l2: float | None = setting(None, Real(0.0, 10_000.0))  # on embeddings. None: as for steps
    checkpoint: str = setting("loss", Choice("loss", "auc"))  # see training/checkpoints.py


@dataclass(frozen=True)
class ViewSettings:
    """What is on screen. None of it changes a run."""

    lang: str | None = setting(None, Choice(*LANGUAGES))  # None: the browser's
    preset: str = setting("classroom", Choice(*PRESETS))
    # The impression is a test row. In the default world, row 33's first pair has a strong effect.
    row: int = setting(33, Whole(0, 999_999))
    change: tuple[tuple[int, int], ...] = setting(  # (field, id) written over the impression
        (), ListOf(Record(_FIELD, Whole(0, 32_767)), 0, MOST_FIELDS)
    )
    pair: tuple[int, int] = setting((0, 1), _PAIR)
    slice: int = setting(0, Whole(0, 15))
    sort: int = setting(0, Whole(-1, MOST_FIELDS - 1))  # the heatmap's order: a field, -1 the label
    values: int | None = setting(None, Whole(1, 10**10))  # V to count with; None: the data's
    criteo: bool = setting(False, Switch())  # Parameters counts at CRITEO's sizes
    lineup: tuple[str, ...] = setting(
        ("lr", "fm", "mlp", "fibinet.all", "fibinet.each", "fibinet.interaction", "tfnet"),
        ListOf(Name(), 0, 16),
    )
    sweep: str = setting("none", Choice("none", "dim", "ratio", "slices", *OWN))
    pin: tuple[tuple[int, float], ...] = setting((), ListOf(Record(_FIELD, Real(0, 2)), 0, 8))
    close: tuple[tuple[int, int], ...] = setting((), ListOf(_PAIR, 0, 12))
    silence: tuple[int, ...] = setting((), ListOf(Whole(0, 15), 0, 16))
    stop: int = setting(0, Whole(0, 5))  # of the morph from FM to TFNet
    sweep_values: tuple[int, ...] = setting((2, 4, 8), ListOf(Whole(1, 32), 0, 6))
    # The calculator's e_i, then e_j, then W by rows
    typed: tuple[float, ...] = setting(
        (1, 2, 3, -1, 1, 2, 3, 4), ListOf(Real(-99, 99), 3, MOST_TYPED * (MOST_TYPED + 2))
    )
    deck: str | None = setting(None, Choice("15", "40", "90", "mine", "file"))  # None: the usual
    # The numbers of built-in beats, to show in place of that deck
    beats: tuple[int, ...] | None = setting(None, ListOf(Whole(1, 99), 1, MOST_BEATS))
    beat: int = setting(1, Whole(1, MOST_BEATS))  # the place in the deck
    reveal: bool = setting(False, Switch())
    room: str = setting("", Code())  # that this visitor votes in
    step: int = setting(1, Whole(1, 9))  # of Start here
    tap: int = setting(0, Whole(0, 3))  # which of that step's choices
    tasks: tuple[int, ...] | None = setting(None, ListOf(Whole(1, 9), 1, 9))  # of the lab
    stage: str = setting("", Word())  # of the picture, whose code is open
    entry: int | None = setting(None, Whole(0, 31))  # of the worked pair, whose sum is spelled out
    frame: int | None = setting(None, Whole(0, 1_000_000))  # the step at which a replay is paused
    # The data, head and model that were picked on Model family, for its map alone
    map: tuple[str, str, str] | None = setting(
        None, Record(Name(), Choice("deep", "shallow"), Name())
    )
    detour: str | None = setting(None, Choice("start", "family", "lecture"))  # from this page
    tab: str = setting("", Word())  # the part of the page that is open


@dataclass(frozen=True)
class Settings:
    data: DataSettings = DataSettings()
    model: ModelSettings = ModelSettings()
    train: TrainSettings = TrainSettings()
    view: ViewSettings = ViewSettings()

    def get(self, name: str) -> Any:
        return self.model.get(name) if name in OWN else getattr(getattr(self, GROUP[name]), name)

    def replace(self, **values: Any) -> "Settings":
        """These settings with some replaced, each by its own name, whatever its group."""
        result = self
        for name, value in values.items():
            change: Any = ModelSettings.replace if name in OWN else replace
            group = change(getattr(result, GROUP[name]), **{name: value})
            result = replace(result, **{GROUP[name]: group})
        return result


_ALL = [
    (group.name, one)
    for group in fields(Settings)
    for one in fields(group.type)  # type: ignore[arg-type]
    if one.metadata
]
GROUP: dict[str, str] = {one.name: group for group, one in _ALL}
KIND: dict[str, Any] = {one.name: one.metadata["kind"] for _, one in _ALL}
GROUP |= dict.fromkeys(OWN, "model")
KIND |= {name: Whole(own.low, own.high) for name, own in OWN.items()}
