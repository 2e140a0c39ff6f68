"""`ctr-explorer bake`: train again the runs that ship with the app."""

from explorer.cli.arguments import Given
from explorer.cli.output import progress_bars, say
from explorer.course.baking import requests
from explorer.text import Text, UserError
from explorer.training import baked
from explorer.training.loop import train


def run(given: Given, t: Text) -> None:
    every = {request.key: request for request in requests()}
    wanted = [one for key, one in every.items() if not (given.get("missing") and baked.find(key))]
    with progress_bars() as bars:
        runs = [train(*one) for one in bars.track(wanted, description=t("cli.bake.working"))]
    try:
        baked.store(runs, keep=every)
    except OSError as error:
        raise UserError(
            "cli.error.cannot_write", path=baked.FOLDER, reason=error.strerror
        ) from error
    say(t("cli.bake.done", runs=len(runs), folder=baked.FOLDER))
