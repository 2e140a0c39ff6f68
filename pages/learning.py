"""How does a model learn?"""

from explorer.app.entry import enter

enter()

from explorer.app import layout, session, sidebar
from explorer.app.figure import show_view
from explorer.data import load
from explorer.topics import VIEWS
from explorer.topics.learning import tiny_fm
from explorer.topics.view import Viewing
from explorer.training import stepwise

layout.header("learning", offer=sidebar.language_switch)
t, view = session.text(), VIEWS["learning"][""]
settings = view.settled(session.settings())
now = Viewing(t, settings, load(settings.data), [], [], live=True)
show_view(view, now, frame_ms=150, player_first=True)
for said in t.items("learning.notes"):
    layout.message(said, "note")
terms = ["impression", "embedding", "logit", "loss", "gradient", "sgd", "step"]
layout.footer(terms, stepwise, tiny_fm, about_data=False)
