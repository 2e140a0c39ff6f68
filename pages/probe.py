"""Did it learn the truth?"""

from explorer.ui.entry import enter

enter()

from explorer.analysis import evidence, family, importance, interventions, pairs, tables
from explorer.ui import layout
from explorer.ui.probe.plant import plant
from explorer.ui.probe.tabs import TABS, analyse_and_show

tab, status = layout.header("probe", list(TABS))
if tab != "family":
    with status:
        plant()
analyse_and_show(TABS[tab](status))

terms, sources = {
    "pairs": ("pair strength found match logit control fm plus", [pairs, evidence]),
    "table": ("pair rates strength split lr fm mlp", [tables]),
    "gates": ("gate dead shuffle true_strength relu seed auc", [importance]),
    "intervene": ("impression gate pair strength slice auc", [interventions]),
    "family": ("embedding fm bilinear hadamard slice sharing", [family]),
}[tab]
layout.footer(terms.split(), *sources)
