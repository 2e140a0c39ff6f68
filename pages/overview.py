"""How does one impression become a click probability?"""

from explorer.ui.entry import enter

enter()

from explorer.models import MODELS
from explorer.models.fibinet import model as fibinet
from explorer.models.tfnet import model as tfnet
from explorer.scene.overview import overview
from explorer.ui import export, layout, live, session
from explorer.ui.figure import show

sources = {"fibinet": fibinet, "tfnet": tfnet}
model, status = layout.header("overview", {name: MODELS[name].title for name in sources}, "model")
if (chosen := session.settings().model.model) != model:
    layout.aside(session.text()("overview.no_diagram", chosen=MODELS[chosen].title))
scene = live.scene(status, model, replay=False)
show(overview(scene))
export.offer_scene(scene)

own = ["gate", "bilinear", "hadamard"] if model == "fibinet" else ["slice", "adaptive", "control"]
layout.footer(
    ["impression", "embedding", "pair", *own, "mlp", "logit", "auc", "colour"], sources[model]
)
