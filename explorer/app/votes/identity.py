"""This browser's key: a secret in its storage, by which a room knows its presenter and voters."""

import secrets

from explorer.app import storage

STORE = "votes.1"


def known_key() -> str | None:
    key = storage.opened(STORE).get("key")
    return key if isinstance(key, str) and key.isascii() and 16 <= len(key) <= 64 else None


def key() -> str | None:
    """Made if there is none. None until the browser has said what it holds."""
    if known_key() is None:
        storage.store(STORE).put("key", secrets.token_urlsafe(24))
    return known_key()
