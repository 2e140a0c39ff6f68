"""What does each slice see?"""

from functools import partial

from explorer.models.tfnet.card import CARD as TFNET
from explorer.topics.tfnet.gates import gates
from explorer.topics.tfnet.slices import slices
from explorer.topics.view import one_seed, weights_view

_tfnet = partial(one_seed, model=TFNET.id)

VIEWS = {"slices": weights_view(_tfnet, slices), "gates": weights_view(_tfnet, gates)}
