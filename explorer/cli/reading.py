"""From the options' texts to settings. Unlike in a URL, a bad value stops the command."""

from typing import Any

from explorer.cli.arguments import Given
from explorer.settings import Settings
from explorer.settings.kinds import Kind
from explorer.training.options import BadValue, read_settings


def read_kind(option: str, text: str, kind: Kind) -> Any:
    try:
        return kind.read(text)
    except ValueError:
        raise BadValue(option, text, kind) from None


def strict_settings(given: Given) -> Settings:
    settings, problems = read_settings(given)
    if problems:
        raise problems[0]
    return settings
