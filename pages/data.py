"""Does my table have interactions?"""

from explorer.app.entry import enter

enter()

from explorer.app import layout
from explorer.app.data.page import page

_, status = layout.header("data")
page(status)
layout.footer(["impression", "label", "bin", "leak", "split", "auc"])
