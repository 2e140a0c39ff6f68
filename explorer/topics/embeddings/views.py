"""What did it learn about each value?"""

from typing import Any

from explorer.analysis.embeddings import has_embeddings
from explorer.data.dataset import Dataset
from explorer.data.worlds import WHEEL
from explorer.models import MODELS
from explorer.models.fibinet.card import CARD as FIBINET
from explorer.settings import Settings
from explorer.text import UserError
from explorer.topics.embeddings.embeddings import embeddings
from explorer.topics.view import one_seed, weights_view
from explorer.training.request import Request

# With SENET, or with fewer steps, some seeds miss the ring. With more, it forms in fewer frames.
LESSON: dict[str, Any] = {
    "data": WHEEL,
    "model": FIBINET.id,
    "dim": 2,
    "head": "shallow",
    "sharing": "interaction",
    "senet": False,
    "steps": 300,
}


def _with_embeddings(dataset: Dataset, settings: Settings) -> list[Request]:
    card = MODELS[settings.model.model]
    if not has_embeddings(card.id):
        raise UserError("embeddings.unknown" if card.file else "embeddings.none", model=card.title)
    return one_seed(dataset, settings)


VIEWS = {"": weights_view(_with_embeddings, embeddings)}
