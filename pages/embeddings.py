"""What did it learn about each value?"""

from explorer.app.entry import enter

enter()

from functools import partial

from explorer.analysis import embeddings
from explorer.app import controls, export, layout, live, session
from explorer.app.figure import show
from explorer.data.names import Names
from explorer.models import MODELS
from explorer.text import UserError
from explorer.topics import VIEWS
from explorer.topics.embeddings.field_map import MOST_POINTS
from explorer.topics.embeddings.views import LESSON

t, view = session.text(), VIEWS["embeddings"][""]


def offer_model() -> None:
    if not embeddings.has_embeddings(session.settings().model.model):
        said = t("embeddings.use", model=MODELS[LESSON["model"]].title)
        controls.button(
            "embeddings-way-model", said, partial(session.change, model=LESSON["model"])
        )


def find(typed: str) -> None:
    if not typed.strip():
        return
    dataset, field = session.dataset(), session.settings().view.field
    names, seen = Names(dataset, t), embeddings.by_frequency(dataset, field)
    if (found := embeddings.find(names.values(field), seen, typed)) is None:
        raise UserError("embeddings.not_found", field=names.field(field), typed=typed[:40])
    session.change(point=(field, found))


titles = {name: card.title for name, card in MODELS.items()}
_, status = layout.header("embeddings", titles, "model", offer_model)
now = live.viewing(status, view)
if len(embeddings.by_frequency(now.dataset, now.settings.view.field)) > MOST_POINTS:
    with status:
        said = t("embeddings.find")
        look = {"placeholder": said, "label_visibility": "collapsed", "width": 160}
        controls.text("find", said, "", find, max_chars=200, **look)
show(view.draw(now), frame_ms=550, player_first=True)
export.offer_scene(now.scene)
layout.footer(["embedding", "dim", "head", "correlation"], embeddings)
