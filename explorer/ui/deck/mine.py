"""My deck. The browser keeps it as the text of a deck file, so it outlives the server."""

from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from explorer.course.decks import Deck, Entry, read_deck, write_deck
from explorer.text import UserError
from explorer.ui import session, storage

STORE = "decks.1"
UNDOS = 20


@dataclass
class _Held:
    source: str = ""  # as last read
    deck: Deck = field(default_factory=Deck)
    earlier: deque[str] = field(default_factory=lambda: deque(maxlen=UNDOS))


def loaded() -> bool:
    """Whether the browser has said what it holds."""
    return storage.opened(STORE).held is not None


def source() -> str:
    text = storage.opened(STORE).get("mine")
    return text if isinstance(text, str) else ""


def deck() -> Deck:
    """It raises if this server cannot read it, as when it names a model that is not loaded."""
    held, text = session.kept(_Held), source()
    if text != held.source:
        held.deck, held.source = read_deck(text.encode(errors="replace")) if text else Deck(), text
    return held.deck


def save(new: Deck) -> None:
    if not loaded():
        raise UserError("decks.error.not_loaded")
    held, text = session.kept(_Held), write_deck(new, session.text()) if new != Deck() else ""
    if text != source():
        held.earlier.append(source())
        storage.store(STORE).put("mine", text or None)
        held.deck, held.source = new, text


def arrange(entries: Iterable[Entry]) -> None:
    save(replace(deck(), entries=tuple(entries)))


def append(entry: Entry) -> None:
    arrange([*deck().entries, entry])


def can_undo() -> bool:
    return bool(session.kept(_Held).earlier)


def undo() -> None:
    if can_undo():
        storage.store(STORE).put("mine", session.kept(_Held).earlier.pop() or None)
