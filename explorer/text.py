"""All wording. Each folder of assets/text is a language; each file in it is a group of keys.

A model's own words are in its folder, in en.toml and zh.toml.
"""

import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

from explorer.paths import ASSETS, MODEL_FOLDERS

LANGUAGES = tuple(sorted(folder.name for folder in (ASSETS / "text").iterdir() if folder.is_dir()))


def _flatten(prefix: str, table: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    for name, value in table.items():
        if isinstance(value, dict):
            yield from _flatten(f"{prefix}{name}.", value)
        else:
            yield f"{prefix}{name}", value


def phrases(lang: str) -> Iterator[tuple[str, Any]]:
    """`title` in train.toml has the key `train.title`. A model's file spells its keys out."""
    files = {path: f"{path.stem}." for path in (ASSETS / "text" / lang).glob("*.toml")}
    files |= dict.fromkeys(MODEL_FOLDERS.glob(f"*/{lang}.toml"), "")
    for path, prefix in sorted(files.items()):
        yield from _flatten(prefix, tomllib.loads(path.read_text(encoding="utf-8")))


@cache
def catalogue(lang: str) -> dict[str, Any]:
    return dict(phrases(lang))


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
