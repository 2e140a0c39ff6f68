"""How a setting is declared. A model or a topic does so in its folder's settings.py.

That file's `MODEL` holds the settings that change a model, and its `VIEW` those that change only
what is on screen. It is run by itself, so that the command can list its options without PyTorch.
"""

import re
import runpy
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, NamedTuple

from explorer import PACKAGE
from explorer.settings.kinds import Choice, Kind, Switch, Whole
from explorer.text import LANGUAGES, BadDeclaration, phrases

GROUPS = {"MODEL": "model", "VIEW": "view"}
RESERVED_SYMBOLS = "FVqh"  # see models/counts.py


@dataclass(frozen=True)
class Setting:
    default: Any
    kind: Kind
    term: str = ""  # that explains it, if that term has another name
    # Its value among the other settings: without whatever names a field, say, that they lack
    fit: Callable[[Any, Any], Any] | None = None
    # Each data set keeps a value of its own; a page's is reset when the page is left; and the
    # course's says where a visitor is in a deck or the lab, so it is no part of a view.
    scope: Literal["visitor", "data", "page", "course"] = "visitor"
    shelved: bool = False  # the items of its list that do not fit come back when they do

    # The rest are for a model's settings.
    symbol: str = ""  # a letter for a whole number, in formulas. The setting can then be swept.
    mode: bool = False  # each of its choices counts as a model, with a name and a learning rate
    variants: Mapping[str, Any] = field(default_factory=dict)  # words for a line-up, with values
    presets: Mapping[str, Any] = field(default_factory=dict)  # its value in each of these
    in_sidebar: bool = True
    # Where it matters: by name, the data, the line-up and the values of each sweep that its ? shows
    sweeps: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)


class Declared(NamedTuple):
    name: str
    group: str
    setting: Setting
    file: Path


def key_of(name: str) -> str:
    """A setting's key in a link, which is also its option on the command line."""
    return name.replace("_", "-")


def declared() -> list[Declared]:
    found = []
    for file in sorted([*PACKAGE.glob("*/*/settings.py"), *PACKAGE.glob("*/settings.py")]):
        names = runpy.run_path(str(file))
        for variable, group in GROUPS.items():
            for name, setting in names.get(variable, {}).items():
                found.append(Declared(name, group, setting, file))
    return found


def check(new: Declared, others: Mapping[str, Setting], attributes: Collection[str]) -> None:
    """`attributes` are the names that the setting's group uses for anything else."""
    if new.name in (*others, *attributes):
        raise taken(new)
    for problem in _problems(new.name, new.setting, others.values()):
        raise BadDeclaration(new.file, f"The setting {new.name!r} {problem}.")
    for lang in LANGUAGES if new.group == "model" else ():
        words = new.file.with_name(f"{lang}.toml")
        worded = phrases(words) if words.exists() else {}
        if missing := [key for key in word_keys(new.name, new.setting) if key not in worded]:
            raise BadDeclaration(words, f"The setting {new.name!r} needs {', '.join(missing)}.")


def taken(new: Declared) -> BadDeclaration:
    return BadDeclaration(new.file, f"The setting {new.name!r} has a name that is taken.")


def _problems(name: str, setting: Setting, others: Collection[Setting]) -> Iterator[str]:
    if not isinstance(setting, Setting):
        yield "must be a Setting(default, kind)"
    if not re.fullmatch("[a-z][a-z0-9_]*", name):
        yield "must be named in lower case, with underscores"
    for value in (setting.default, *setting.variants.values(), *setting.presets.values()):
        if value is not None and not setting.kind.holds(value):
            yield f"cannot be {value!r}"
    if setting.symbol:
        if not (isinstance(setting.kind, Whole) and len(setting.symbol) == 1):
            yield "can have a symbol only if that is one letter, for a whole number"
        if setting.symbol in (*RESERVED_SYMBOLS, *(other.symbol for other in others)):
            yield f"has the symbol {setting.symbol!r}, which is taken"
    if setting.mode and not isinstance(setting.kind, Choice):
        yield "can be a mode only if it is a Choice"
    for word in variants(setting):
        if any(word in (*variants(other), *other.presets) for other in others):
            yield f"has the variant {word!r}, which is taken"


def variants(setting: Setting) -> dict[str, Any]:
    modes = setting.kind.options if setting.mode and isinstance(setting.kind, Choice) else ()
    return {mode: mode for mode in modes} | dict(setting.variants)


def word_keys(name: str, setting: Setting) -> list[str]:
    """The phrases that a model's setting needs in each language."""
    keys = [f"cli.option.{key_of(name)}", *[f"options.label.{name}"] * setting.in_sidebar]
    if isinstance(setting.kind, Choice) and setting.kind.options != Switch().options:
        keys += [f"options.{name}.{option}" for option in setting.kind.options]
    keys += [f"options.variant.{word}" for word in variants(setting)]
    return keys + [f"parameters.symbol.{setting.symbol}"] * bool(setting.symbol)
