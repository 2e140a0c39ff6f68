"""Every setting, with its default and its range.

Those that several models or topics share are here. The others are declared in their folders, and
become attributes just as these are: see declaring.py.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Self, TypeVar

from explorer import PACKAGE
from explorer.settings.declaring import Setting, check, declared, taken
from explorer.settings.fields import FIELD, MOST_FIELDS, PAIR, is_pair, one_per_field
from explorer.settings.kinds import Choice, ListOf, Name, Real, Record, Switch, Whole, Word
from explorer.text import LANGUAGES

T = TypeVar("T", bound=type)
USUAL_PRESET = "classroom"
SETTINGS: dict[str, Setting] = {}
GROUP: dict[str, str] = {}  # the attribute of `Settings` that holds each
_DECLARED = declared()


def setting(*given: Any, **more: Any) -> Any:
    return Setting(*given, **more)


def _group(group: str) -> Callable[[T], T]:
    """Turns a class's settings, and those declared for its group, into a dataclass's fields."""

    def gather(kind: T) -> T:
        found = {name: one for name, one in vars(kind).items() if isinstance(one, Setting)}
        for name, one in found.items():
            if name in SETTINGS:  # a folder has declared it, for an earlier group
                raise taken(next(new for new in _DECLARED if new.name == name))
            SETTINGS[name] = one
        for new in (new for new in _DECLARED if new.group == group):
            check(new, SETTINGS, dir(kind))
            SETTINGS[new.name] = found[new.name] = new.setting
        for name, one in found.items():
            kind.__annotations__.setdefault(name, Any)
            setattr(kind, name, field(default=one.default))
            GROUP[name] = group
        return kind

    return gather


class _Group:
    def get(self, name: str) -> Any:
        return getattr(self, name)

    def replace(self, **values: Any) -> Self:
        """As dataclasses.replace does, in a tenth of the time: a page calls it very often."""
        if unknown := values.keys() - vars(self).keys():
            raise TypeError(f"There is no setting {min(unknown)!r}.")
        new = object.__new__(type(self))
        vars(new).update(vars(self), **values)
        return new


class _OpenGroup(_Group):
    if TYPE_CHECKING:  # it cannot know the declared settings

        def __getattr__(self, name: str) -> Any: ...


def _planted(plant: Any, settings: "Settings") -> Any:
    return plant and tuple({one[:2]: one for one in plant if is_pair(one[:2], settings)}.values())


@dataclass(frozen=True)
@_group("data")
class DataSettings(_Group):
    data: str = setting("secret-pairs", Name())
    fields: int = setting(8, Whole(2, MOST_FIELDS), term="impression")
    data_seed: int = setting(0, Whole(0, 999_999))  # draws a world, or the split of real data
    rows: int = setting(28_000, Whole(200, 200_000))  # a world's training rows
    noise: float = setting(1.0, Real(0.25, 4.0, step=0.25))
    # (i, j, strength) for each pair of secret-pairs; None leaves the choice to the seed
    plant: tuple[tuple[int, int, float], ...] | None = setting(
        None, ListOf(Record(FIELD, FIELD, Real(0.1, 3.0)), 0, 12), fit=_planted, shelved=True
    )


@dataclass(frozen=True)
@_group("model")
class ModelSettings(_OpenGroup):
    model: str = setting("fibinet", Name(), in_sidebar=False)
    dim: int = setting(4, Whole(1, 32), symbol="d")
    layers: int = setting(2, Whole(1, 6), symbol="L")
    head: str = setting(
        "deep", Choice("deep", "shallow"), variants={"deep": "deep", "shallow": "shallow"}
    )
    hidden: tuple[int, ...] = setting((32,), ListOf(Whole(1, 4096), 1, 6))
    dropout: float = setting(0.2, Real(0.0, 0.9, step=0.05))

    def as_dict(self) -> dict[str, Any]:
        return {name: self.get(name) for name, group in GROUP.items() if group == "model"}


SYMBOLS = {name: one.symbol for name, one in SETTINGS.items() if one.symbol}
MODES = [name for name, one in SETTINGS.items() if one.mode]
# Each preset gives every setting that any preset names.
PRESETS: dict[str, dict[str, Any]] = {
    preset: {
        name: one.presets.get(preset, one.default) for name, one in SETTINGS.items() if one.presets
    }
    for preset in (USUAL_PRESET, *(preset for one in SETTINGS.values() for preset in one.presets))
}


@dataclass(frozen=True)
@_group("train")
class TrainSettings(_Group):
    seed: int = setting(0, Whole(0, 999_999))  # the first of `seeds` consecutive seeds
    seeds: int = setting(5, Whole(1, 20), term="seed")
    # Where these are None, see training/automatic.py.
    steps: int | None = setting(None, Whole(10, 1_000_000), term="step")
    batch: int | None = setting(None, Whole(16, 4096), term="step")
    rate: float | None = setting(None, Real(1e-5, 100.0), term="step")
    l2: float | None = setting(None, Real(0.0, 10_000.0))  # on embeddings
    checkpoint: str = setting("loss", Choice("loss", "auc", "last"))  # see training/checkpoints.py
    non_clicks: float = setting(1.0, Real(0.001, 1.0), term="thinning")  # see training/thinning.py
    correct: bool = setting(True, Switch(), term="correction")


def _present(*entries: str) -> tuple[str, ...]:
    return tuple(one for one in entries if (PACKAGE / "models" / one.partition(".")[0]).is_dir())


def _sweepable(values: tuple[int, ...], settings: "Settings") -> tuple[int, ...]:
    largest = KIND.get(settings.view.sweep, KIND["sweep_values"].item).high
    return tuple(dict.fromkeys(n for n in values if n <= largest))


@dataclass(frozen=True)
@_group("view")
class ViewSettings(_OpenGroup):
    """What is on screen. None of it changes a run."""

    lang: str | None = setting(None, Choice(*LANGUAGES))  # None: the browser's
    preset: str = setting(USUAL_PRESET, Choice(*PRESETS))
    # The impression is a test row. In the default world, row 33's first pair has a strong effect.
    row: int = setting(33, Whole(0, 999_999), scope="data")
    change: tuple[tuple[int, int], ...] = setting(  # (field, id) written over the impression
        (),
        ListOf(Record(FIELD, Whole(0, 32_767)), 0, MOST_FIELDS),
        fit=one_per_field,
        scope="data",
        shelved=True,
    )
    pair: tuple[int, int] = setting(
        (0, 1), PAIR, fit=lambda pair, now: pair if is_pair(pair, now) else (0, 1), scope="data"
    )
    entry: int | None = setting(  # of the worked pair, whose sum is spelled out
        None, Whole(0, 31), fit=lambda k, now: k if (k or 0) < now.model.dim else None
    )
    lineup: tuple[str, ...] = setting(
        _present("lr", "fm", "mlp", "fibinet.all", "fibinet.each", "fibinet.interaction", "tfnet"),
        ListOf(Name(), 0, 16),
        fit=lambda entries, _: tuple(dict.fromkeys(entries)),
    )
    sweep: str = setting("none", Choice("none", "fields", *SYMBOLS, "rows"))
    sweep_values: tuple[int, ...] = setting(
        (2, 4, 8), ListOf(Whole(1, MOST_FIELDS), 0, 6), fit=_sweepable, shelved=True
    )
    sweep_rows: tuple[int, ...] = setting(
        (2_000, 8_000, 28_000),
        ListOf(SETTINGS["rows"].kind, 0, 6),
        fit=lambda counts, _: tuple(dict.fromkeys(counts)),
    )
    stage: str = setting("", Word(), scope="page")  # of the picture, whose code is open
    frame: int | None = setting(None, Whole(0, 1_000_000), scope="page")  # a paused replay's step
    detour: str | None = setting(None, Choice("start", "family", "lecture", "train"))  # from there
    tab: str = setting("", Word())  # the part of the page that is open


@dataclass(frozen=True)
class Settings:
    data: DataSettings = DataSettings()
    model: ModelSettings = ModelSettings()
    train: TrainSettings = TrainSettings()
    view: ViewSettings = ViewSettings()

    def get(self, name: str) -> Any:
        return getattr(getattr(self, GROUP[name]), name)

    def replace(self, **values: Any) -> "Settings":
        """These settings with some replaced, each by its own name, whatever its group."""
        changes: dict[str, dict[str, Any]] = {}
        for name, value in values.items():
            changes.setdefault(GROUP[name], {})[name] = value
        return replace(self, **{g: getattr(self, g).replace(**new) for g, new in changes.items()})


KIND: dict[str, Any] = {name: one.kind for name, one in SETTINGS.items()}


def scoped(scope: str) -> list[str]:
    return [name for name, one in SETTINGS.items() if one.scope == scope]
