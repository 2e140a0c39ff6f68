"""Who shares which matrix?"""

from explorer.ui.entry import enter

enter()

from explorer.course.views import VIEWS
from explorer.ui import code, export, layout, live
from explorer.ui.figure import show

views = VIEWS["bilinear"]
tab, status = layout.header("bilinear", list(views))
now = live.viewing(status, views[tab])
show(views[tab].draw(now))

export.offer_scene(now.scene)
layout.footer(["embedding", "pair", "bilinear", "hadamard", "sharing", "fm", "replay"])
code.of_model(now.scene)
