"""To come."""

from explorer.ui.entry import enter

enter()
