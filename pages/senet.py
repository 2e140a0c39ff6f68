"""Which fields does the model turn up, and for whom?"""

from explorer.app.entry import enter

enter()

from explorer.app import code, export, layout, live, session
from explorer.app.figure import show_view
from explorer.topics import VIEWS
from explorer.topics.senet import gain
from explorer.topics.senet.senet import why_steady

t, data = session.text(), session.settings().data.data
views = VIEWS["senet"]
tab, status = layout.header("senet", list(views))
now = live.viewing(status, views[tab])
steady = why_steady(now.scene)
show_view(views[tab], now, remark=t("senet.why_below") if steady else "")
if steady:
    layout.message(steady, "note")
if data == gain.WORLD:
    layout.message(gain.senet_gain(t), "note")
export.offer_scene(now.scene)
layout.footer(["impression", "embedding", "senet", "gate", "ratio", "relu", "replay"])
code.of_model(now.scene)
