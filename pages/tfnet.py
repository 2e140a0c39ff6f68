"""What does each slice see?"""

from explorer.app.entry import enter

enter()

from explorer.app import code, export, layout, live
from explorer.app.figure import show_view
from explorer.topics import VIEWS

views = VIEWS["tfnet"]
tab, status = layout.header("tfnet", list(views))
now = live.viewing(status, views[tab])
show_view(views[tab], now)
export.offer_scene(now.scene)

terms = ["our_reading", "slice", "outer", "hadamard", "adaptive", "control", "head", "replay"]
layout.footer(terms)
code.of_model(now.scene)
