"""The lecture: full screen, stepped by a clicker."""

from explorer.ui.entry import enter

enter()

from explorer.ui.deck import projector

projector.present()
projector.bar()
