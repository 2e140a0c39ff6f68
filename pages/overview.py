"""How does one impression become a click probability?"""

from explorer.app.entry import enter

enter()

from explorer.app import code, export, layout, live, overview, session
from explorer.app.deck import reading
from explorer.app.figure import show_view
from explorer.draw.scene.overview import shows_arithmetic
from explorer.draw.scene.pictures import pictures
from explorer.models import MODELS
from explorer.topics import VIEWS

attempt = "" if shows_arithmetic(session.settings()) else session.text()("overview.try")
titles = {name: card.title for name, card in MODELS.items()}
model, status = layout.header("overview", titles, "model", reading.invitation, attempt)
view = VIEWS["overview"][""]
now = live.viewing(status, view)
show_view(view, now, on_act=overview.act)
export.offer_scene(now.scene)

layout.footer(["impression", *pictures(model).terms, "logit", "auc", "colour"])
code.of_model(now.scene, overview.act)
