"""How each model is drawn. Its folder's pictures.py, if it has one, holds one PICTURES."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache
from importlib import import_module
from importlib.util import find_spec

from explorer.draw.figure import Figure
from explorer.draw.part import Part
from explorer.draw.scene import closed_box
from explorer.draw.scene.scene import Scene
from explorer.draw.theme import Look
from explorer.models import FOLDERS, MODELS
from explorer.settings import ModelSettings

SPARE = [Look("#E000C8", "diamond"), Look("#00B8D9", "triangle-down"), Look("#5C0052", "square")]


@dataclass(frozen=True)
class Pictures:
    look: Look  # its colour and marker in charts
    mode_looks: Mapping[str, Look] = field(default_factory=dict)  # for each choice of its mode
    diagram: Callable[[Scene], Figure] = closed_box.diagram  # for the Overview
    detail: Callable[[Scene], Part] | None = None  # one small picture for the map: see details.py
    page: str = "overview"  # where to look inside it
    terms: tuple[str, ...] = ()  # the words that its diagram uses, defined under `terms`
    # For each stage of its pictures, the lines of model.py that make it: see models/listing.py
    code: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    layer: str = ""  # the stage that sets it apart, if that is not the first after the lookup

    @property
    def main_stage(self) -> str:
        return self.layer or next((stage for stage in self.code if stage != "embed"), "")


@cache
def _drawn() -> dict[str, Pictures]:
    modules = {model: f"{folder}.pictures" for model, folder in FOLDERS.items()}
    return {model: import_module(one).PICTURES for model, one in modules.items() if find_spec(one)}


def pictures(model: str) -> Pictures:
    if model in _drawn():
        return _drawn()[model]
    spare = SPARE[[name for name in MODELS if name not in _drawn()].index(model) % len(SPARE)]
    return Pictures(spare)


def look(model: ModelSettings) -> Look:
    drawn, mode = pictures(model.model), MODELS[model.model].mode
    return drawn.mode_looks.get(mode and model.get(mode), drawn.look)
