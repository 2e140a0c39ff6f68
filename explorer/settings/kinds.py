"""The kinds of value that a setting can take, each read from and written to text."""

import re
import unicodedata
from typing import Any, Protocol

from explorer.text import Text

_SIGNS = str.maketrans("−–—。٫", "---..")
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}(,\d{3})+")


class Kind(Protocol):
    def read(self, text: str) -> Any:
        """The value, or a ValueError."""

    def write(self, value: Any) -> str:
        return str(value)

    def describe(self, t: Text) -> str:
        """What `read` accepts."""

    def holds(self, value: Any) -> bool:
        """Whether a link could give this value."""
        try:
            return self.read(self.write(value)) == value
        except (TypeError, ValueError):
            return False


def _typed(text: str) -> str:
    """With the plain form of each digit and sign that a keyboard, or a copy from a page, gives."""
    if "_" in text:  # Python would read 1_5 as 15
        raise ValueError(text)
    return unicodedata.normalize("NFKC", text).translate(_SIGNS).strip()


class Whole(Kind):
    def __init__(self, low: int, high: int) -> None:
        self.low, self.high = low, high

    def read(self, text: str) -> int:
        """With or without commas between thousands, as `describe` writes them."""
        text = _typed(text)
        value = int(text.replace(",", "") if _THOUSANDS.fullmatch(text) else text)
        if not self.low <= value <= self.high:
            raise ValueError(text)
        return value

    def describe(self, t: Text) -> str:
        return t("errors.kind.whole", low=self.low, high=self.high)


class Real(Kind):
    def __init__(self, low: float, high: float, step: float | None = None) -> None:
        """With a step, it gets a slider."""
        self.low, self.high, self.step = low, high, step

    def read(self, text: str) -> float:
        """A comma is a decimal point, but 1,500 could mean either of two numbers."""
        text = _typed(text)
        value = float(text.replace(",", "."))
        if _THOUSANDS.fullmatch(text) or not self.low <= value <= self.high:
            raise ValueError(text)
        return value

    def write(self, value: float) -> str:
        return str(value).removesuffix(".0")

    def describe(self, t: Text) -> str:
        return t("errors.kind.real", low=self.low, high=self.high)


class Choice(Kind):
    def __init__(self, *options: str) -> None:
        self.options = options

    def read(self, text: str) -> Any:
        return self.options[self.options.index(text.strip().lower())]

    def describe(self, t: Text) -> str:
        return t("errors.kind.choice", options=", ".join(self.options))


class Switch(Choice):
    """On is True and off is False. A position `between` them is its own word."""

    def __init__(self, *between: str) -> None:
        super().__init__("on", *between, "off")
        self.between = between

    def read(self, text: str) -> Any:
        word = super().read(text)
        return word if word in self.between else word == "on"

    def write(self, value: Any) -> str:
        if isinstance(value, str):
            return value
        return "on" if value else "off"


class Word(Kind):
    def read(self, text: str) -> str:
        if not re.fullmatch(r"[a-z0-9.+-]{0,80}", text.strip().lower()):
            raise ValueError(text)
        return text.strip().lower()

    def describe(self, t: Text) -> str:
        return t("errors.kind.word")


class Name(Word):
    """The name of a model or a data set. explorer.training.options knows which there are."""


class Code(Word):
    """A room's code, which is written in capitals. People type gaps, which a form sends as +."""

    def read(self, text: str) -> str:
        return super().read(re.sub(r"[\s+-]", "", text)).upper()


class Record(Kind):
    """A fixed number of parts, written `0_3_1.5`."""

    def __init__(self, *parts: Kind) -> None:
        self.parts = parts

    def read(self, text: str) -> tuple[Any, ...]:
        return tuple(k.read(part) for k, part in zip(self.parts, text.split("_"), strict=True))

    def write(self, value: tuple[Any, ...]) -> str:
        return "_".join(k.write(part) for k, part in zip(self.parts, value, strict=True))

    def describe(self, t: Text) -> str:
        return t("errors.kind.record", parts="; ".join(k.describe(t) for k in self.parts))


class ListOf(Kind):
    """Items with commas between them; the empty list is written `none`."""

    def __init__(self, item: Kind, least: int, most: int) -> None:
        self.item, self.least, self.most = item, least, most

    def read(self, text: str) -> tuple[Any, ...]:
        text = text.replace("，", ",")
        parts = [] if text == "none" else text.split(",")
        thousands = re.search(r",0\d\d\b", text)  # 1,024 does not mean 1 and 24
        if thousands or not self.least <= len(parts) <= self.most:
            raise ValueError(text)
        return tuple(self.item.read(part) for part in parts)

    def write(self, value: tuple[Any, ...]) -> str:
        return ",".join(self.item.write(part) for part in value) or "none"

    def describe(self, t: Text) -> str:
        return t("errors.kind.list", least=self.least, most=self.most, item=self.item.describe(t))
