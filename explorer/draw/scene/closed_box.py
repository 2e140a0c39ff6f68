"""The diagram of a model that brings none, such as a user's. It lists the model's attributes."""

from explorer.draw.figure import Figure
from explorer.draw.flow import CENTRE, card, centred
from explorer.draw.part import Part
from explorer.draw.scene.overview import Stages, overview
from explorer.draw.scene.scene import Scene
from explorer.draw.theme import MUTED, SMALL
from explorer.draw.words import label, text
from explorer.layers.user_model.model import UserModel
from explorer.models.user_model import attribute

MOST_LISTED = 7  # attributes, in its diagram


def diagram(scene: Scene) -> Figure:
    t, model = scene.t, scene.models[-1]
    names, file = list(dict(model.named_parameters())), "model.py"
    if isinstance(model, UserModel):
        names, file = list(model.shapes), model.source.path.name

    def closed_box(stages: Stages) -> list[Part]:
        parts = [*dict.fromkeys(map(attribute, names))]
        shown = parts if len(parts) <= MOST_LISTED else [*parts[: MOST_LISTED - 1], "…"]
        listed = [centred(label(part, 16, most=200)) for part in shown]
        said = text(t("user_model.closed"), SMALL, MUTED, across=CENTRE, most=280)
        body = card(*listed, centred(said), tinted=True, gap=6, down=CENTRE)
        return [stages.funnelled(stages.heading("Model", file), body)]

    return overview(scene, later=closed_box)
