"""How does one impression become a click probability?"""

from explorer.ui.entry import enter

enter()


from explorer.models import MODELS
from explorer.ui import code, export, layout, live
from explorer.ui.deck import reading
from explorer.ui.figure import show

titles = {name: card.title for name, card in MODELS.items()}
model, status = layout.header("overview", titles, "model", reading.invitation)
scene, card = live.scene(status, model, replay=False), MODELS[model]
show(card.diagram(scene))
export.offer_scene(scene)

layout.footer(["impression", *card.terms, "logit", "auc", "colour"])
code.of_model(scene)
