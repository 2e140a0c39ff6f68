"""Which fields does the model turn up, and for whom?"""

from explorer.ui.entry import enter

enter()

from explorer.models.fibinet import model as source
from explorer.models.fibinet.pictures.senet import senet
from explorer.text import UserError
from explorer.ui import export, layout, live, session
from explorer.ui.figure import show

_, status = layout.header("senet")
if not session.settings().model.senet:
    raise UserError("senet.off")
scene = live.scene(status, "fibinet")
show(senet(scene))
export.offer_scene(scene)
layout.footer(["impression", "embedding", "senet", "gate", "ratio", "relu", "replay"], source)
