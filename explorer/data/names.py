"""What things are called on screen, in the visitor's language."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

from explorer.data import SOURCES, UPLOAD, worlds
from explorer.data.dataset import Dataset, Pair
from explorer.data.date_parts import shown_name
from explorer.models import MODELS
from explorer.models.identity import in_use
from explorer.settings import ModelSettings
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


def model_name(t: Text, model: ModelSettings, among: Sequence[ModelSettings] = ()) -> str:
    """Its title, and whatever tells it apart from the models it stands among."""
    used, words = in_use(model), []
    if "sharing" in used:
        words.append(t(f"options.sharing.{model.sharing}"))
    same = [other for other in among if other.model == model.model]
    for name in ("head", "senet", "bilinear", "gate", "shared_w", "dim", "ratio", "slices"):
        value, key = getattr(model, name), f"figure.variant.{name}"
        rivals = [getattr(other, name) for other in same if name in in_use(other)]
        if name in used and any(rival != value for rival in rivals):
            if key in t:
                words.append(t(key, value=value))
            elif (key := f"{key}.{str(value).lower()}") in t:
                words.append(t(key))
    return " ".join([MODELS[model.model].title, ", ".join(words)]).strip()
