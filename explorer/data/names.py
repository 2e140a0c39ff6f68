"""What things are called on screen, in the visitor's language."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations

from explorer.data import SOURCES, UPLOAD, worlds
from explorer.data.dataset import Dataset, Pair
from explorer.data.date_parts import shown_name
from explorer.text import Text


@dataclass(frozen=True)
class Names:
    """A data set's fields and values. Those of a visitor's own table stay as they were typed."""

    dataset: Dataset
    t: Text

    def _key(self, i: int, part: str) -> str:
        source = SOURCES.get(self.dataset.name)
        if source is None or self.dataset.name == UPLOAD:
            return ""
        return f"{source.words}.fields.{self.dataset.fields[i].name}.{part}"

    def field(self, i: int) -> str:
        if self.dataset.name == UPLOAD:
            return shown_name(self.t, self.dataset.fields[i].name)
        key = self._key(i, "name")
        return self.t(key) if key in self.t else self.dataset.fields[i].name

    @property
    def fields(self) -> list[str]:
        return [self.field(i) for i in range(len(self.dataset.fields))]

    def values(self, i: int) -> list[str]:
        """One for each id."""
        field, shown = self.dataset.fields[i], {"": self.t("figure.missing")}
        if (key := self._key(i, "values")) in self.t:
            raw = self._key(i, "raw")
            spelled = self.t.items(raw) if raw in self.t else worlds.FIELDS[field.name]
            shown |= zip(spelled, self.t.items(key), strict=True)
        return [*(shown.get(value, value) for value in field.values), self.t("figure.other")]

    def value(self, i: int, value: int) -> str:
        return self.values(i)[value]

    def pair(self, pair: Pair) -> str:
        return f"{self.field(pair[0])} × {self.field(pair[1])}"

    @property
    def pairs(self) -> list[str]:
        """In the models' pair order."""
        return [f"{a} × {b}" for a, b in combinations(self.fields, 2)]

    def origin(self, sizes: Mapping[str, int]) -> str:
        """For the foot of a saved picture."""
        data = self.t("figure.data", name=self.t(f"options.data.{self.dataset.name}"))
        return f"{data} · {', '.join(f'{symbol} = {n}' for symbol, n in sizes.items())}"

    @property
    def click(self) -> str:
        """What stands for a click, on real data that is not about ads."""
        key = f"options.click.{self.dataset.name}"
        return self.t(key) if key in self.t else ""
