"""Did it learn the truth?"""

from explorer.ui.entry import enter

enter()

from explorer.analysis import evidence, family, importance, interventions, pairs, tables
from explorer.course.views import VIEWS
from explorer.ui import layout, live
from explorer.ui.probe.analysing import analyse_and_show
from explorer.ui.probe.plant import plant

views = VIEWS["probe"]
tab, status = layout.header("probe", list(views))
if tab != "family":
    with status:
        plant()
analyse_and_show(views[tab], live.viewing(status, views[tab]))

terms, sources = {
    "pairs": ("pair strength found match logit control fm plus", [pairs, evidence]),
    "table": ("pair rates strength split lr fm mlp", [tables]),
    "gates": ("gate dead shuffle true_strength relu seed auc", [importance]),
    "intervene": ("impression gate pair strength slice auc", [interventions]),
    "family": ("embedding fm bilinear hadamard slice sharing", [family]),
}[tab]
layout.footer(terms.split(), *sources)
