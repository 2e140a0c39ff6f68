"""Which fields does the model turn up, and for whom?"""

from explorer.app.entry import enter

enter()

from dataclasses import replace

from explorer.app import code, export, layout, live, session
from explorer.app.figure import show
from explorer.topics import VIEWS
from explorer.topics.senet import gain
from explorer.topics.senet.senet import why_steady

t, data = session.text(), session.settings().data.data
views = VIEWS["senet"]
tab, status = layout.header("senet", list(views))
now = live.viewing(status, views[tab])
figure, steady = views[tab].draw(now), why_steady(now.scene)
show(replace(figure, summary=f"{figure.summary} {t('senet.why_below')}") if steady else figure)
if steady:
    layout.message(steady, "note")
if data == gain.WORLD:
    layout.message(gain.senet_gain(t), "note")
export.offer_scene(now.scene)
layout.footer(["impression", "embedding", "senet", "gate", "ratio", "relu", "replay"])
code.of_model(now.scene)
