"""A process of the pool: requests come pickled on its input, and news leaves on its output."""

import os
import pickle
import signal
import time
from queue import SimpleQueue
from threading import Thread
from typing import Any, BinaryIO

READY = "ready"
QUIET = 0.1  # seconds between two reports of progress


def _listen(pipe: BinaryIO, inbox: SimpleQueue[Any]) -> None:
    """The pipe closes however the parent ends, even if it is killed, and then so does this."""
    try:
        while True:
            inbox.put(pickle.load(pipe))
    finally:
        os._exit(0)


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    # Libraries get other streams: a print would garble the news, and on Windows, loading NumPy
    # hangs while a thread reads the standard input.
    incoming, outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    inbox: SimpleQueue[Any] = SimpleQueue()
    Thread(target=_listen, args=[incoming, inbox], daemon=True).start()

    from explorer import heap
    from explorer.settings.limits import grant
    from explorer.text import UserError
    from explorer.training.loop import Progress, train

    sent = 0.0

    def send(news: object) -> None:
        nonlocal sent
        pickle.dump(news, outgoing, pickle.HIGHEST_PROTOCOL)
        outgoing.flush()
        sent = time.monotonic()

    def report(progress: Progress) -> None:
        if progress.snapshot or progress.done >= 1 or time.monotonic() > sent + QUIET:
            send(progress)

    send(READY)
    while True:
        request, most = inbox.get()
        grant(most)
        try:
            send(train(request.dataset, request.model, request.train, report))
        except UserError as error:
            send(error)
        del request
        heap.return_free_memory()


if __name__ == "__main__":
    main()
