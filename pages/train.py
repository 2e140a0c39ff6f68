"""Which model wins, and is the gap real?"""

from explorer.ui.entry import enter

enter()

from functools import partial

from explorer.analysis import verdict
from explorer.analysis.pictures.comparison import curves, losses, sizes
from explorer.training import loop
from explorer.ui import export, layout, session
from explorer.ui.compare import compare

tab, status = layout.header("train", ["curves", "losses", "sizes"])
t, sweep = session.text(), session.settings().view.sweep
drawings = {
    "curves": partial(curves, t),
    "losses": partial(losses, t),
    "sizes": partial(sizes, t, sweep=sweep),
}
comparison = compare(status, drawings[tab])
export.offer(comparison.dataset, list(comparison.finished.values()), session.settings())

terms = ["auc", "seed", "split", "ceiling", "verdict", "loss", "lr", "fm", "mlp"]
layout.footer(terms, loop, verdict)
