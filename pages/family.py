"""How do the models differ?"""

from explorer.app.entry import enter

enter()


from explorer.app import family, layout, live, session
from explorer.app.figure import show
from explorer.data import load
from explorer.topics import VIEWS
from explorer.topics.family import morph
from explorer.topics.view import Viewing

views = VIEWS["family"]
tab, status = layout.header("family", list(views), offer=family.language_switch)
t, view = session.text(), views[tab]
settings = view.settled(session.settings())


if tab == "morph":
    show(view.draw(live.viewing(status, view)))
    layout.footer(["embedding", "fm", "bilinear", "hadamard", "slice", "sharing"], morph)
elif tab == "published":
    show(view.draw(Viewing(t, settings, load(settings.data), [], [])))
    layout.footer(["auc", "seed", "mlp", "head", "sharing", "senet"], about_data=False)
else:
    show(view.draw(Viewing(t, settings, load(settings.data), [], [])), on_act=family.act)
    family.guide(settings.model.head)
    layout.footer(["auc", "seed", "ceiling", "pairs_ceiling", "head", "mlp"], about_data=False)
