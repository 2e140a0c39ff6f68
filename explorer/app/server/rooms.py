"""The rooms that are open on this server. They live in its memory alone."""

import os
import secrets
import time
from collections.abc import Callable
from threading import Lock

from cachetools import TTLCache

from explorer.course.room import Room
from explorer.text import UserError

MOST_ROOMS = 100
HOURS = 6  # after which a room closes by itself
VARIABLE = "CTR_EXPLORER_REPLICA"
ALPHABET, LENGTH = "BCDFGHJKLMNPQRSTVWXZ", 5  # no vowels, so no code spells a word


def replica() -> str:
    """The letter with which this server's codes begin."""
    letter = os.environ.get(VARIABLE, "A").strip().upper()
    if not (len(letter) == 1 and "A" <= letter <= "Z"):
        raise UserError("votes.error.replica", variable=VARIABLE)
    return letter


class Rooms:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._lock = Lock()
        self._rooms: TTLCache[str, Room] = TTLCache(MOST_ROOMS, HOURS * 3600, clock)

    def find(self, code: str) -> Room | None:
        with self._lock:
            return self._rooms.get(code)

    def of(self, key: str) -> Room | None:
        with self._lock:
            return self._of(key)

    def _of(self, key: str) -> Room | None:
        rooms = filter(None, map(self._rooms.get, list(self._rooms)))
        return next((room for room in rooms if room.belongs_to(key)), None)

    def open(self, key: str) -> Room:
        """A browser has one room at most."""
        with self._lock:
            if room := self._of(key):
                return room
            if len(self._rooms) >= MOST_ROOMS:
                raise UserError("votes.error.rooms", limit=MOST_ROOMS)
            while (code := _code()) in self._rooms:
                pass
            room = self._rooms[code] = Room(code, key)
            return room

    def close(self, room: Room, key: str) -> None:
        room.require_presenter(key)
        with self._lock:
            self._rooms.pop(room.code, None)


def _code() -> str:
    return replica() + "".join(secrets.choice(ALPHABET) for _ in range(LENGTH))


ROOMS = Rooms()
