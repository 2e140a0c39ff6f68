"""Settings to and from text, for the URL and the command line, and the rules between settings."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any
from urllib.parse import parse_qsl

from explorer.data import SOURCES
from explorer.models import MODELS
from explorer.settings import (
    GROUP,
    KIND,
    MODES,
    PRESETS,
    SETTINGS,
    USUAL_PRESET,
    ModelSettings,
    Settings,
)
from explorer.settings.declaring import key_of, variants
from explorer.settings.kinds import Choice, Kind, ListOf, Whole
from explorer.text import Text, UserError

# A line-up entry is a model and its variants, joined by dots: `fibinet.each.no-senet`.
VARIANTS: dict[str, dict[str, Any]] = {
    word: {name: value}
    for name, setting in SETTINGS.items()
    for word, value in variants(setting).items()
} | {name: values for name, values in PRESETS.items() if name != USUAL_PRESET}


def mode_words(model: str) -> list[str]:
    """The variants that choose among this model's modes, if it has any."""
    return [word for word in variants_of(model) if VARIANTS[word].keys() <= {*MODES}]


def variants_of(model: str) -> list[str]:
    return [name for name, values in VARIANTS.items() if set(values) <= set(MODELS[model].reads)]


def entry_settings(entry: str, base: ModelSettings) -> ModelSettings:
    model, *words = entry.split(".")
    values = {name: value for v in words for name, value in VARIANTS[v].items()}
    return replace(base, model=model, **values)


class Entry(Kind):
    def read(self, text: str) -> str:
        model, *words = text.strip().lower().split(".")
        if model not in MODELS or not set(words) <= set(variants_of(model)):
            raise ValueError(text)
        return ".".join([model, *dict.fromkeys(words)])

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
        **dict.fromkeys(("model", "versus"), Choice(*MODELS)),
        "fields": Whole(SOURCES[data].least_fields, SOURCES[data].most_fields),
        "lineup": ListOf(Entry(), KIND["lineup"].least, KIND["lineup"].most),
    }
    return known.get(name, KIND[name])


def defaults(data: str, preset: str = USUAL_PRESET) -> Settings:
    return Settings().replace(data=data, preset=preset, **PRESETS[preset], **SOURCES[data].defaults)


def on(data: str, *entries: str, **values: Any) -> Settings:
    """This data, this line-up, and otherwise the defaults."""
    return defaults(data).replace(lineup=entries, **values)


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
    fits = ((name, one.fit) for name, one in SETTINGS.items() if one.fit)
    return settings.replace(**{name: fit(settings.get(name), settings) for name, fit in fits})
