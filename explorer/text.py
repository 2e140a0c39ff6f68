"""All wording. Each folder of assets/text is a language; each file in it is a group of keys.

The words of a model or a topic are in its folder, in en.toml and zh.toml.
"""

import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from explorer import ASSETS, PACKAGE

LANGUAGES = tuple(sorted(folder.name for folder in (ASSETS / "text").iterdir() if folder.is_dir()))


class BadDeclaration(Exception):
    """A mistake in the folder of a model or a topic, found as it is loaded."""

    def __init__(self, file: Path, problem: str) -> None:
        super().__init__(f"{file}: {problem}")


def _flatten(prefix: str, table: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    for name, value in table.items():
        if isinstance(value, dict):
            yield from _flatten(f"{prefix}{name}.", value)
        else:
            yield f"{prefix}{name}", value


def phrases(file: Path, prefix: str = "") -> dict[str, Any]:
    return dict(_flatten(prefix, tomllib.loads(file.read_text(encoding="utf-8"))))


@cache
def catalogue(lang: str) -> dict[str, Any]:
    """`title` in lab.toml has the key `lab.title`. A model's or a topic's file spells keys out."""
    files = {path: f"{path.stem}." for path in (ASSETS / "text" / lang).glob("*.toml")}
    files |= dict.fromkeys(PACKAGE.glob(f"*/*/{lang}.toml"), "")
    found: dict[str, Any] = {}
    origin: dict[str, Path] = {}
    for path, prefix in sorted(files.items()):
        for key, phrase in phrases(path, prefix).items():
            if origin.setdefault(key, path) != path:
                raise BadDeclaration(path, f"{key} is already worded in {origin[key]}.")
            found[key] = phrase
    return found


@dataclass(frozen=True)
class Text:
    lang: str = "en"

    def __call__(self, key: str, /, **values: object) -> str:
        """The phrase with its {placeholders} filled in. The result is plain text."""
        return catalogue(self.lang)[key].format(**values)

    def items(self, key: str) -> list[str]:
        return catalogue(self.lang)[key]

    def __contains__(self, key: str) -> bool:
        return key in catalogue(self.lang)


class UserError(Exception):
    """Something that the user can put right, which can be said in any language."""

    def __init__(self, key: str, /, **values: object) -> None:
        super().__init__(key)
        self.key, self.values = key, values

    def say(self, t: Text) -> str:
        return t(self.key, **self.values)

    def __str__(self) -> str:
        return self.say(Text())
