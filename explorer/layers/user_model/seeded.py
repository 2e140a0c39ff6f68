"""PyTorch's global generator, lent to one seed at a time."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import RLock

import torch

from explorer.text import UserError

PATIENCE = 30  # seconds. One call that holds the lock for longer is taken to be in an endless loop.
_lock = RLock()


class Stream:
    """One seed's place in the global generator, so that seeds and visitors can take turns."""

    def __init__(self, seed: int) -> None:
        self._state = torch.Generator().manual_seed(seed).get_state()

    @contextmanager
    def in_use(self) -> Iterator[None]:
        if not _lock.acquire(timeout=PATIENCE):
            raise UserError("user_model.stuck", seconds=PATIENCE)
        before = torch.get_rng_state()
        try:
            torch.set_rng_state(self._state)
            yield
        finally:
            self._state = torch.get_rng_state()
            torch.set_rng_state(before)
            _lock.release()
