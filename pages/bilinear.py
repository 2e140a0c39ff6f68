"""Who shares which matrix?"""

from explorer.app.entry import enter

enter()

from dataclasses import replace

from explorer.app import code, export, layout, live
from explorer.app.figure import show_view
from explorer.topics import VIEWS

views = VIEWS["bilinear"]
tab, status = layout.header("bilinear", list(views))
now = live.viewing(status, views[tab])
now = replace(now, settings=views[tab].settled(now.settings))
show_view(views[tab], now)

export.offer_scene(now.scene)
layout.footer(["embedding", "pair", "dot", "bilinear", "hadamard", "sharing", "fm", "replay"])
code.of_model(now.scene)
