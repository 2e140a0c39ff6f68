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

from explorer.draw.figure import Figure
from explorer.draw.flow import CENTRE, card, centred
from explorer.draw.part import Part
from explorer.draw.theme import MUTED, SMALL, Look
from explorer.draw.words import label, text
from explorer.layers.base import Model
from explorer.layers.own.model import OwnModel
from explorer.layers.own.source import Source, defined
from explorer.layers.own.trial import try_out
from explorer.models.card import Card
from explorer.scene.overview import Stages, overview
from explorer.scene.scene import Scene
from explorer.settings import ModelSettings
from explorer.text import UserError

VARIABLE = "CTR_EXPLORER_MODEL_FILES"  # their paths, as PATH joins them
STEM = re.compile(r"[^\W_]+([_+-][^\W_]+)*\+*")  # safe in a link, a line-up and a Markdown label
LOOKS = [Look("#E000C8", "diamond"), Look("#00B8D9", "triangle-down"), Look("#5C0052", "square")]
MOST_LISTED = 7  # attributes, in its diagram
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
        return OwnModel(self.source(settings), sizes, seed, dim=settings.dim)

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
        return OwnModel(source, sizes, 0, dim=dim).shapes


def _attribute(parameter: str) -> str:
    return f"self.{parameter.partition('.')[0]}"


def _parts(source: Source, sizes: tuple[int, ...], dim: int) -> dict[str, str]:
    """For each attribute of the model, the sum of its tensors' sizes, such as "32·16 + 32"."""
    parts: dict[str, Counter[str]] = defaultdict(Counter)
    for name, shape in _shapes(source, sizes, dim).items():
        parts[_attribute(name)]["·".join(map(str, shape or [1]))] += 1
    if not parts:
        raise source.mistake("no_parameters")
    return {
        part: " + ".join(f"{n}·" * (n > 1) + shape for shape, n in shapes.items())
        for part, shapes in parts.items()
    }


def _diagram(scene: Scene) -> Figure:
    t, model = scene.t, scene.models.of(OwnModel)[-1]

    def closed_box(stages: Stages) -> list[Part]:
        parts = [*dict.fromkeys(map(_attribute, model.shapes))]
        shown = parts if len(parts) <= MOST_LISTED else [*parts[: MOST_LISTED - 1], "…"]
        listed = [centred(label(part, 16, most=200)) for part in shown]
        said = text(t("own.closed"), SMALL, MUTED, across=CENTRE, most=280)
        body = card(*listed, centred(said), tinted=True, gap=6, down=CENTRE)
        return [stages.funnelled(stages.heading("Model", model.source.path.name), body)]

    return overview(scene, later=closed_box)


def card_of(file: Path, taken: Mapping[str, Card]) -> FileCard:
    """Its id is the file's stem, in lower case as links and commands read it. Nothing is run."""
    name = file.stem.lower()
    if file.suffix.lower() != ".py" or not file.is_file():
        raise UserError("own.refused.no_file", path=file)
    if not STEM.fullmatch(name):
        raise UserError("own.refused.stem", file=file.name)
    if name in (*taken, "none"):
        raise UserError("own.refused.taken", file=file.name, name=name)
    return FileCard(
        id=name,
        title=file.stem,
        place=1_000 + len(taken),
        model=OwnModel,
        file=file,
        formulas=lambda settings: {},
        activations="6·q·d + 3·F·d",  # a guess: a few tensors with a vector for each pair
        look=LOOKS[sum(1 for other in taken.values() if other.file) % len(LOOKS)],
        diagram=_diagram,
    )
