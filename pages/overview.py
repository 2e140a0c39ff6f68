"""How does one impression become a click probability?"""

from explorer.ui.entry import enter

enter()

from explorer.course.views import VIEWS
from explorer.models import MODELS
from explorer.ui import code, export, layout, live
from explorer.ui.deck import reading
from explorer.ui.figure import show

titles = {name: card.title for name, card in MODELS.items()}
model, status = layout.header("overview", titles, "model", reading.invitation)
view = VIEWS["overview"][""]
now = live.viewing(status, view)
show(view.draw(now))
export.offer_scene(now.scene)

layout.footer(["impression", *MODELS[model].terms, "logit", "auc", "colour"])
code.of_model(now.scene)
