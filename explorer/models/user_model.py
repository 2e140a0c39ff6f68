"""The card of a model from a file. Only whoever starts the program names such a file."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from functools import lru_cache
from math import prod
from pathlib import Path

import torch

from explorer.layers.base import Model
from explorer.layers.user_model.model import UserModel
from explorer.layers.user_model.source import Source, defined
from explorer.layers.user_model.trial import try_out
from explorer.models.card import Card
from explorer.settings import ModelSettings
from explorer.text import UserError

VARIABLE = "CTR_EXPLORER_MODEL_FILES"  # their paths, as PATH joins them
STEM = re.compile(r"[^\W_]+([_+-][^\W_]+)*\+*")  # safe in a link, a line-up and a Markdown label
MOST_BUILT = 2_000_000  # V·d. A larger model is counted without memory for its weights.


@dataclass(frozen=True)
class Pinned(ModelSettings):
    """Settings with the file as it was when a run was asked for, so that no edit can alter it."""

    source: Source = field(kw_only=True, repr=False)


def source_of(settings: ModelSettings) -> Source | None:
    """The code that a run's settings stand for. A built-in model has none."""
    return settings.source if isinstance(settings, Pinned) else None


@dataclass(frozen=True)
class FileCard(Card):
    def source(self, settings: ModelSettings) -> Source:
        assert self.file
        pinned = source_of(settings)
        return pinned if pinned and pinned.path == self.file else Source.read(self.file)

    def essential(self, settings: ModelSettings) -> ModelSettings:
        return Pinned(self.id, dim=settings.dim, source=self.source(settings))

    def revision(self, settings: ModelSettings) -> str:
        return self.source(settings).sha256

    def check(self, sizes: Sequence[int], settings: ModelSettings) -> None:
        try_out(self.source(settings), tuple(sizes), settings.dim)

    def build(self, sizes: Sequence[int], settings: ModelSettings, seed: int) -> Model:
        self.check(sizes, settings := self.essential(settings))
        return UserModel(self.source(settings), sizes, seed, dim=settings.dim)

    def formulas_at(
        self, fields: int, values: int, settings: ModelSettings, sizes: Sequence[int]
    ) -> dict[str, str]:
        """It has no formulas, so it is built. Without the sizes, any that add up to V must do."""
        source = self.source(settings)
        if sizes:
            return _parts(source, tuple(sizes), settings.dim)
        if values < fields:
            raise source.mistake("uncountable")
        even = [(values + i) // fields for i in range(fields)]
        skewed = [even[0] + sum(size // 2 for size in even[1:])]
        skewed += [size - size // 2 for size in even[1:]]
        built = (_shapes(source, tuple(split), settings.dim) for split in (even, skewed))
        if len({sum(map(prod, shapes.values())) for shapes in built}) > 1:
            raise source.mistake("uncountable")
        return _parts(source, tuple(even), settings.dim)


@lru_cache(256)
def _shapes(source: Source, sizes: tuple[int, ...], dim: int) -> dict[str, tuple[int, ...]]:
    defined(source)  # first, so that the file's own constants are real tensors
    with torch.device("meta") if sum(sizes) * dim > MOST_BUILT else nullcontext():
        return UserModel(source, sizes, 0, dim=dim).shapes


def attribute(parameter: str) -> str:
    return f"self.{parameter.partition('.')[0]}"


def _parts(source: Source, sizes: tuple[int, ...], dim: int) -> dict[str, str]:
    """For each attribute of the model, the sum of its tensors' sizes, such as "32·16 + 32"."""
    parts: dict[str, Counter[str]] = defaultdict(Counter)
    for name, shape in _shapes(source, sizes, dim).items():
        parts[attribute(name)]["·".join(map(str, shape or [1]))] += 1
    if not parts:
        raise source.mistake("no_parameters")
    return {
        part: " + ".join(f"{n}·" * (n > 1) + shape for shape, n in shapes.items())
        for part, shapes in parts.items()
    }


def card_of(file: Path, taken: Mapping[str, Card]) -> FileCard:
    """Its id is the file's stem, in lower case as links and commands read it. Nothing is run."""
    name = file.stem.lower()
    if file.suffix.lower() != ".py" or not file.is_file():
        raise UserError("user_model.refused.no_file", path=file)
    if not STEM.fullmatch(name):
        raise UserError("user_model.refused.stem", file=file.name)
    if name in (*taken, "none"):
        raise UserError("user_model.refused.taken", file=file.name, name=name)
    return FileCard(
        id=name,
        title=file.stem,
        place=1_000 + len(taken),
        model=UserModel,
        file=file,
        formulas=lambda settings: {},
        activations=lambda settings: "6·q·d + 3·F·d",  # a guess: a few vectors for each pair
    )
