"""All wording. Each folder of assets/text is a language; each file in it is a group of keys."""

import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

from explorer.paths import ASSETS

LANGUAGES = tuple(sorted(folder.name for folder in (ASSETS / "text").iterdir() if folder.is_dir()))


def _flatten(prefix: str, table: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    for name, value in table.items():
        if isinstance(value, dict):
            yield from _flatten(f"{prefix}.{name}", value)
        else:
            yield f"{prefix}.{name}", value


@cache
def catalogue(lang: str) -> dict[str, Any]:
    """Every phrase of a language. `title` in senet.toml has the key `senet.title`."""
    return {
        key: value
        for path in sorted((ASSETS / "text" / lang).glob("*.toml"))
        for key, value in _flatten(path.stem, tomllib.loads(path.read_text(encoding="utf-8")))
    }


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
