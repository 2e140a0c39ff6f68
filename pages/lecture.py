"""The lecture: full screen, stepped by a clicker."""

from explorer.ui.entry import enter

enter()

from explorer.ui import deck

deck.present()
deck.bar()
