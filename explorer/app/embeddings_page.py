"""The Embeddings page's controls."""

from functools import partial

from explorer.analysis import embeddings
from explorer.app import controls, session
from explorer.data.names import Names
from explorer.models import MODELS
from explorer.text import UserError
from explorer.topics.embeddings.views import LESSON


def offer_model() -> None:
    if not embeddings.has_embeddings(session.settings().model.model):
        said = session.text()("embeddings.use", model=MODELS[LESSON["model"]].title)
        controls.button(
            "embeddings-way-model", said, partial(session.change, model=LESSON["model"])
        )


def find(typed: str) -> None:
    if not typed.strip():
        return
    dataset, field = session.dataset(), session.settings().view.field
    names, seen = Names(dataset, session.text()), embeddings.by_frequency(dataset, field)
    if (found := embeddings.find(names.values(field), seen, typed)) is None:
        raise UserError("embeddings.not_found", field=names.field(field), typed=typed[:40])
    session.change(point=(field, found))
