"""`ctr-explorer bake`: train again the runs that ship with the app."""

from explorer import ASSETS
from explorer.cli.arguments import Given
from explorer.cli.output import progress_bars, say
from explorer.course.baking import Shelf, shelves
from explorer.text import Text, UserError
from explorer.training import baked
from explorer.training.pool import train_all
from explorer.training.request import Request
from explorer.training.run import RunKey


def run(given: Given, t: Text) -> None:
    def due(shelf: Shelf) -> dict[RunKey, Request]:
        return {
            key: request
            for key, request in shelf.requests.items()
            if not (given.get("missing") and baked.file_of(key, shelf.folder).exists())
        }

    work = [(shelf, due(shelf)) for shelf in shelves()]
    wanted = {key: request for _, requests in work for key, request in requests.items()}
    with progress_bars() as bars:
        trained = train_all(list(wanted.values()))
        tracked = bars.track(trained, total=len(wanted), description=t("cli.bake.working"))
        runs = dict(zip(wanted, tracked, strict=True))
    try:
        for shelf, requests in work:
            new = {key: shelf.pack(runs[key], one.dataset) for key, one in requests.items()}
            baked.shelve(shelf.folder, new, keep=shelf.requests)
    except OSError as error:
        raise UserError("cli.error.cannot_write", path=ASSETS, reason=error.strerror) from error
    say(t("cli.bake.done", runs=len(runs), folder=ASSETS))
