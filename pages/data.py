"""Does my table have interactions?"""

from explorer.ui.entry import enter

enter()

from explorer.ui import layout
from explorer.ui.data.page import page

_, status = layout.header("data")
page(status)
layout.footer(["impression", "label", "bin", "leak", "split", "auc"])
