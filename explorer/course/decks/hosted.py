"""The deck that `ctr-explorer --deck` names. The command and the server are one process."""

import os
import secrets
from dataclasses import replace
from pathlib import Path

from explorer.course.decks.entries import Deck, Wording
from explorer.course.decks.file import open_deck
from explorer.text import UserError

KEY = "presenter"  # of the secret, in the presenter's link
VARIABLE = "CTR_EXPLORER_PRESENTER"  # a secret that outlasts a restart, and that replicas share
SHORTEST = 16

deck: Deck | None = None  # without the file's notes, so whatever is made of it lacks them too
_whole: Deck | None = None
_secret = ""


def offer(path: Path) -> str:
    """Returns the secret that shows its notes."""
    global deck, _whole, _secret
    secret = os.environ.get(VARIABLE, "").strip() or secrets.token_hex(SHORTEST)
    if len(secret) < SHORTEST:
        raise UserError("decks.error.secret", variable=VARIABLE, least=SHORTEST)
    _whole, _secret = open_deck(path), secret
    deck = replace(_whole, entries=tuple(replace(one, notes=Wording()) for one in _whole.entries))
    return secret


def has_notes() -> bool:
    return deck != _whole


def with_notes(secret: str) -> Deck | None:
    """None unless this is the secret."""
    given, expected = (one.encode(errors="replace") for one in (secret, _secret))
    return _whole if secrets.compare_digest(given, expected) else None
