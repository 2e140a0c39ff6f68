"""The deck that `ctr-explorer --deck` names. The command and the server are one process."""

from pathlib import Path

from explorer.course.decks.entries import Deck
from explorer.course.decks.file import open_deck

deck: Deck | None = None


def offer(path: Path) -> None:
    global deck
    deck = open_deck(path)
