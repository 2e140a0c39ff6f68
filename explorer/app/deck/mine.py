"""My deck. The browser keeps it as the text of a deck file, so it outlives the server."""

from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from explorer.app import session, storage
from explorer.course.decks import Deck, Entry, write_deck
from explorer.course.decks.file import parse_deck
from explorer.course.decks.shipped import numbers_of
from explorer.settings import KIND
from explorer.text import UserError

STORE = "decks.1"
UNDOS = 20


@dataclass
class _Held:
    source: str = ""  # as last read
    deck: Deck = field(default_factory=Deck)
    earlier: deque[str] | None = None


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
        held.deck, held.source = parse_deck(text) if text else Deck(), text
    return held.deck


def as_query() -> dict[str, str] | None:
    """What shows the same beats in another browser. None if their numbers do not say it all."""
    numbers = numbers_of(deck())
    return {"beats": KIND["beats"].write(numbers)} if numbers else None


def save(new: Deck) -> None:
    if not loaded():
        raise UserError("decks.error.not_loaded")
    held, text = session.kept(_Held), write_deck(new, session.text()) if new != Deck() else ""
    if text != source():
        _earlier().append(source())
        _put(text)
        held.deck, held.source = new, text


def arrange(entries: Iterable[Entry]) -> None:
    save(replace(deck(), entries=tuple(entries)))


def append(entry: Entry) -> None:
    arrange([*deck().entries, entry])


def _earlier() -> deque[str]:
    """What Undo goes back through. The browser keeps the last, so a reload does not lose that."""
    held, last = session.kept(_Held), storage.store(STORE).get("earlier")
    if held.earlier is None:
        held.earlier = deque([last] if isinstance(last, str) else [], UNDOS)
    return held.earlier


def _put(text: str) -> None:
    storage.store(STORE).put("mine", text or None)
    storage.store(STORE).put("earlier", _earlier()[-1] if _earlier() else None)


def can_undo() -> bool:
    return loaded() and bool(_earlier())


def undo() -> None:
    if can_undo():
        _put(_earlier().pop())
