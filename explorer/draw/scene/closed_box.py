"""The diagram of a model from a user's file, of which only the attributes are known."""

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
    t, model = scene.t, scene.models.of(UserModel)[-1]

    def closed_box(stages: Stages) -> list[Part]:
        parts = [*dict.fromkeys(map(attribute, model.shapes))]
        shown = parts if len(parts) <= MOST_LISTED else [*parts[: MOST_LISTED - 1], "…"]
        listed = [centred(label(part, 16, most=200)) for part in shown]
        said = text(t("user_model.closed"), SMALL, MUTED, across=CENTRE, most=280)
        body = card(*listed, centred(said), tinted=True, gap=6, down=CENTRE)
        return [stages.funnelled(stages.heading("Model", model.source.path.name), body)]

    return overview(scene, later=closed_box)
