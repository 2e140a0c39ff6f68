"""Did it learn the truth?"""

from explorer.app.entry import enter

enter()

from explorer.analysis import evidence, importance, interventions, pairs, tables
from explorer.app import layout, live
from explorer.app.probe.analysing import analyse_and_show
from explorer.app.probe.plant import plant
from explorer.topics import VIEWS

views = VIEWS["probe"]
tab, status = layout.header("probe", list(views))
with status:
    plant()
analyse_and_show(views[tab], live.viewing(status, views[tab]))

terms, sources = {
    "pairs": ("pair strength found match logit control fm plus", [pairs, evidence]),
    "table": ("pair rates strength split lr fm mlp", [tables]),
    "gates": ("gate dead shuffle true_strength relu seed auc", [importance]),
    "intervene": ("impression gate pair strength slice auc", [interventions]),
}[tab]
layout.footer(terms.split(), *sources)
