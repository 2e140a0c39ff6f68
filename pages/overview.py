"""How does one impression become a click probability?"""

from explorer.app.entry import enter

enter()

from explorer.app import code, export, layout, live, session
from explorer.app.deck import reading
from explorer.app.figure import show
from explorer.draw.pen import Action
from explorer.draw.scene.overview import shows_arithmetic
from explorer.draw.scene.pictures import pictures
from explorer.models import MODELS
from explorer.topics import VIEWS


def act(action: Action) -> None:
    """Arithmetic that a pair, an entry or a stage has opened stays when that is put away."""
    was_open = shows_arithmetic(session.settings())
    session.act(action)
    now = session.settings()
    if was_open and now.view.arithmetic is None and not shows_arithmetic(now):
        session.change(arithmetic=True)


attempt = "" if shows_arithmetic(session.settings()) else session.text()("overview.try")
titles = {name: card.title for name, card in MODELS.items()}
model, status = layout.header("overview", titles, "model", reading.invitation, attempt)
view = VIEWS["overview"][""]
now = live.viewing(status, view)
show(view.draw(now), on_act=act)
export.offer_scene(now.scene)

layout.footer(["impression", *pictures(model).terms, "logit", "auc", "colour"])
code.of_model(now.scene, act)
