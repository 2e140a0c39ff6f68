"""Does my table have interactions?"""

from explorer.ui.entry import enter

enter()

from explorer.ui import layout
from explorer.ui.data import page as reading

_, status = layout.header("data")
reading.page(status)
layout.footer(["impression", "label", "bin", "leak", "split", "auc"])
