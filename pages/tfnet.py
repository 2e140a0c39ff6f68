"""What does each slice see?"""

from explorer.ui.entry import enter

enter()

from explorer.models.tfnet.pictures.gates import gates
from explorer.models.tfnet.pictures.slices import slices
from explorer.ui import code, export, layout, live
from explorer.ui.figure import show

tab, status = layout.header("tfnet", ["slices", "gates"])
scene = live.scene(status, "tfnet")
show(slices(scene) if tab == "slices" else gates(scene))
export.offer_scene(scene)

terms = ["our_reading", "slice", "outer", "hadamard", "adaptive", "control", "replay"]
layout.footer(terms)
code.of_model(scene)
