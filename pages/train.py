"""Which model wins, and is the gap real?"""

from explorer.ui.entry import enter

enter()

from explorer.analysis import verdict
from explorer.course.views import charts
from explorer.training import loop
from explorer.ui import export, layout, session
from explorer.ui.compare import compare

drawings = charts(session.text(), session.settings().view.sweep)
tab, status = layout.header("train", list(drawings))
comparison = compare(status, drawings[tab])
export.offer(comparison.dataset, list(comparison.finished.values()), session.settings())

terms = ["auc", "seed", "split", "ceiling", "verdict", "loss", "lr", "fm", "mlp"]
layout.footer(terms, loop, verdict)
