"""Phrases that fit the settings in use.

Beside a phrase such as `try`, a file of words may have `"try when real"` or
`"try when data=three-way, head=shallow"`. A condition is a setting as a link writes it, or `real`
for any data that is not a made-up world. The first phrase whose conditions all hold is used.
"""

from functools import cache

from explorer.data import SOURCES
from explorer.settings import KIND, Settings
from explorer.text import Text, catalogue

WHEN = " when "


@cache
def alternatives(lang: str) -> dict[str, dict[str, list[str]]]:
    """For each phrase that has any, their keys and conditions."""
    found: dict[str, dict[str, list[str]]] = {}
    for key in catalogue(lang):
        usual, _, conditions = key.partition(WHEN)
        if conditions:
            found.setdefault(usual, {})[key] = conditions.split(", ")
    return found


def holds(condition: str, settings: Settings) -> bool:
    if condition == "real":
        return not SOURCES[settings.data.data].made_up
    key, written = condition.split("=")
    name = key.replace("-", "_")
    return settings.get(name) == KIND[name].read(written)


def hint(t: Text, key: str, settings: Settings) -> str:
    for other, conditions in alternatives(t.lang).get(key, {}).items():
        if all(holds(condition, settings) for condition in conditions):
            return t(other)
    return t(key)
