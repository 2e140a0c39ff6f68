"""`ctr-explorer handout`: write a deck as one HTML file."""

from pathlib import Path

from rich.progress import Progress

from explorer.cli.arguments import Given
from explorer.cli.new_file import require_free, write_new
from explorer.cli.output import progress_bars, say
from explorer.course.decks import LECTURE, SHIPPED, Deck, open_deck
from explorer.course.handout import handout
from explorer.models.names import model_name
from explorer.text import Text, UserError
from explorer.training import baked
from explorer.training.loop import train
from explorer.training.request import Request
from explorer.training.run import Run


def run(given: Given, t: Text) -> None:
    deck, out = _deck(given.get("deck", LECTURE)), Path(given["out"])
    if out.is_dir():
        raise UserError("handout.folder", path=out, example=out / "lecture.html")
    require_free(out)  # before any training, which may take minutes
    with progress_bars() as bars:
        runs = {one.key: baked.find(one.key) or _train(one, bars, t) for one in deck.requests()}
        bars.add_task(t("handout.drawing"), total=None)
        content = handout(deck, t, lambda request: runs[request.key]).encode()
    write_new(out, content)
    say(t("handout.done", beats=len(deck.entries), size=len(content) / 1e6, path=out))


def _deck(name: str) -> Deck:
    if Path(name).is_file():
        return open_deck(Path(name))
    if name not in SHIPPED:
        raise UserError("handout.no_deck", deck=name, names=", ".join(SHIPPED))
    return SHIPPED[name]


def _train(request: Request, bars: Progress, t: Text) -> Run:
    bar = bars.add_task(model_name(t, request.model), total=1)
    return train(*request, lambda progress: bars.update(bar, completed=progress.done))
