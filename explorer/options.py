"""Settings to and from text, for the URL and the command line, and the rules between settings."""

from collections.abc import Mapping
from dataclasses import replace
from math import sqrt
from typing import Any
from urllib.parse import parse_qsl

from explorer.data import SOURCES
from explorer.models import MODELS
from explorer.settings import GROUP, KIND, PRESETS, ModelSettings, Settings, key_of
from explorer.text import Text, UserError
from explorer.value_types import Choice, Kind, ListOf, Whole

# A line-up entry is a model and its variants, joined by dots: `fibinet.each.no-senet`.
VARIANTS: dict[str, dict[str, Any]] = {
    "all": {"sharing": "all"},
    "each": {"sharing": "each"},
    "interaction": {"sharing": "interaction"},
    "deep": {"head": "deep"},
    "shallow": {"head": "shallow"},
    "no-senet": {"senet": False},
    "no-w": {"bilinear": False},
    "sigmoid": {"gate": "sigmoid"},
    "relu": {"gate": "relu"},
    "paper": PRESETS["paper"],
}


def variants_of(model: str) -> list[str]:
    return [name for name, values in VARIANTS.items() if set(values) <= set(MODELS[model].reads)]


def entry_settings(entry: str, base: ModelSettings) -> ModelSettings:
    model, *variants = entry.split(".")
    values = {name: value for v in variants for name, value in VARIANTS[v].items()}
    return replace(base, model=model, **values)


class Entry(Kind):
    def read(self, text: str) -> str:
        model, *variants = text.strip().lower().split(".")
        if model not in MODELS or not set(variants) <= set(variants_of(model)):
            raise ValueError(text)
        return ".".join([model, *dict.fromkeys(variants)])

    def describe(self, t: Text) -> str:
        return t("errors.kind.entry", models=", ".join(MODELS))


class BadValue(UserError):
    def __init__(self, name: str, text: str, kind: Kind) -> None:
        super().__init__("errors.bad_value", option=key_of(name), text=text[:40])
        self.kind = kind

    def say(self, t: Text) -> str:
        return t(self.key, **self.values, allowed=self.kind.describe(t))


def kind_of(name: str, data: str) -> Any:
    """What a setting may be, on this data set."""
    known: dict[str, Kind] = {
        "data": Choice(*SOURCES),
        "model": Choice(*MODELS),
        "fields": Whole(SOURCES[data].least_fields, SOURCES[data].most_fields),
        "lineup": ListOf(Entry(), KIND["lineup"].least, KIND["lineup"].most),
    }
    return known.get(name, KIND[name])


def defaults(data: str, preset: str) -> Settings:
    return Settings().replace(data=data, preset=preset, **PRESETS[preset], **SOURCES[data].defaults)


def read_settings(texts: Mapping[str, str]) -> tuple[Settings, list[UserError]]:
    """The settings that the texts give. A bad value is reported, and takes its default."""
    problems: list[UserError] = []

    def read(names: list[str], base: Settings) -> Settings:
        for name in names:
            if (text := texts.get(key_of(name))) is not None:
                kind = kind_of(name, base.data.data)
                try:
                    base = base.replace(**{name: kind.read(text)})
                except ValueError:
                    problems.append(BadValue(name, text, kind))
        return base

    first = read(["data", "preset"], Settings())
    rest = [name for name in GROUP if name not in ("data", "preset")]
    asked = read(rest, defaults(first.data.data, first.view.preset))
    settings = consistent(asked)
    for name in GROUP:
        if settings.get(name) != asked.get(name):
            problems.append(UserError("errors.does_not_fit", option=key_of(name)))
    return settings, problems


def read_link(query: str) -> tuple[Settings, list[UserError]]:
    """The same for a URL's query. No setting holds a space, so + is itself, as in fibinet++."""
    return read_settings(dict(parse_qsl(query.replace("+", "%2B"), keep_blank_values=True)))


def write_settings(settings: Settings) -> dict[str, str]:
    """Only what differs from the defaults, so that links stay short."""
    base = defaults(settings.data.data, settings.view.preset)
    base = base.replace(data=Settings().data.data, preset=Settings().view.preset)
    return {
        key_of(name): KIND[name].write(settings.get(name))
        for name in GROUP
        if settings.get(name) != base.get(name)
    }


def consistent(settings: Settings) -> Settings:
    """Drop whatever names a field, a pair, a slice or a size that these settings cannot have."""
    count, slices, view = settings.data.fields, settings.model.slices, settings.view
    plant = settings.data.plant
    if plant is not None:
        plant = tuple({(i, j): (i, j, s) for i, j, s in plant if i < j < count}.values())
    largest = KIND["sweep_values"].item.high if view.sweep == "none" else KIND[view.sweep].high
    return settings.replace(
        plant=plant,
        pair=view.pair if view.pair[0] < view.pair[1] < count else (0, 1),
        slice=view.slice if view.slice < slices else 0,
        entry=view.entry if (view.entry or 0) < settings.model.dim else None,
        sort=view.sort if view.sort < count else 0,
        change=tuple({i: value for i, value in view.change if i < count}.items()),
        pin=tuple({i: value for i, value in view.pin if i < count}.items()),
        close=tuple(dict.fromkeys((i, j) for i, j in view.close if i < j < count)),
        silence=tuple(dict.fromkeys(k for k in view.silence if k < slices)),
        typed=view.typed if sqrt(len(view.typed) + 1).is_integer() else Settings().view.typed,
        lineup=tuple(dict.fromkeys(view.lineup)),
        sweep_values=tuple(dict.fromkeys(n for n in view.sweep_values if n <= largest)),
    )
