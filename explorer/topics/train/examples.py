"""For each setting, the sweeps that show where it matters. Their scores ship with the app."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from explorer.settings import GROUP, SETTINGS, Settings
from explorer.training.options import defaults

TAB, SEEDS = "knobs", 3
USUAL = "dim"  # whose sweep the tab shows to a visitor who has chosen none
_PAIRWISE = {"data": "secret-pairs", "lineup": ("fibinet", "fm")}
# A setting that belongs to one model has its own `sweeps`.
_OF_SHARED_SETTINGS: dict[str, dict[str, Any]] = {
    "fields": _PAIRWISE | {"sweep_values": (2, 4, 8, 16)},
    "dim": _PAIRWISE | {"sweep_values": (1, 2, 4, 8, 16)},
    "layers": {
        "data": "three-way",
        "head": "shallow",
        "lineup": ("dcn-v2", "fm"),
        "sweep_values": (1, 2, 3),
    },
    "rows": _PAIRWISE | {"sweep_rows": (4_000, 28_000, 100_000)},
}


class Example(NamedTuple):
    setting: str  # whose ? leads to it
    values: Mapping[str, Any]

    @property
    def usual(self) -> dict[str, Any]:
        """The defaults of all else on which its runs depend."""
        base, names = defaults(self.values["data"]), (n for n in GROUP if GROUP[n] != "view")
        return {n: base.get(n) for n in (*names, "preset") if n not in (*self.values, "model")}


def _examples() -> dict[str, Example]:
    found = {}
    for name, setting in sorted(
        SETTINGS.items(), key=lambda item: (item[1].mode, item[0] == "rows")
    ):
        shared = {name: _OF_SHARED_SETTINGS[name]} if name in _OF_SHARED_SETTINGS else {}
        for called, values in {**shared, **setting.sweeps}.items():
            common = {"tab": TAB, "seeds": SEEDS, "sweep": name}
            found[f"buys-{called}"] = Example(name, common | dict(values))
    return found


EXAMPLES = _examples()  # by the name of the lesson that opens each


def example_for(setting: str) -> str | None:
    return next((name for name, one in EXAMPLES.items() if one.setting == setting), None)


def example_shown(settings: Settings) -> str | None:
    """The one whose models these settings sweep in the same way, on the same data."""
    names = ("data", "sweep", "lineup")
    for name, one in EXAMPLES.items():
        if all(settings.get(n) == one.values[n] for n in names):
            return name
    return None


def settled(settings: Settings) -> Settings:
    """Without a sweep, the usual example's fills in whatever the visitor has left as it was."""
    if settings.view.sweep != "none":
        return settings
    values, usual = EXAMPLES[f"buys-{USUAL}"].values, Settings()
    untouched = (n for n in values if n != "data" and settings.get(n) == usual.get(n))
    return settings.replace(**{name: values[name] for name in untouched} | {"tab": TAB})
