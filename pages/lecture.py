"""The lecture: a deck on the whole screen, stepped by a clicker, or the place to make one."""

from explorer.app.entry import enter

enter()

from explorer.app.deck import choosing, editor, preparing, projector

deck = choosing.deck_to_present()
if deck is None:
    editor.page()
elif preparing.ready(deck):
    projector.present(deck)
