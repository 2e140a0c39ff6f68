"""Tabs that are now on another page. Links and decks that name the old place lead to the new."""

MOVED = {("probe", "family"): ("family", "morph")}  # (page, tab)
