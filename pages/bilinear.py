"""Who shares which matrix?"""

from explorer.ui.entry import enter

enter()

from explorer.models.fibinet.pictures.bilinear import matrices, sharing
from explorer.models.fibinet.pictures.calculator import calculator, learned
from explorer.settings import MOST_TYPED
from explorer.ui import code, export, layout, live
from explorer.ui.figure import show

tab, status = layout.header("bilinear", ["sharing", "matrices", "calculator"])
scene = live.scene(status, "fibinet", replay=tab != "calculator")

if tab == "calculator":
    key = "calculator.corner" if scene.settings.model.dim > MOST_TYPED else "calculator.whole"
    note = scene.t(key, pair=scene.names.pair(scene.pair), d=MOST_TYPED)
    show(
        calculator(scene.t, scene.settings.view.typed, learned(scene) if scene.run else None, note)
    )
else:
    show(sharing(scene) if tab == "sharing" else matrices(scene))

export.offer_scene(scene)
layout.footer(["embedding", "pair", "bilinear", "hadamard", "sharing", "fm", "replay"])
code.of_model(scene)
