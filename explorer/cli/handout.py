"""`ctr-explorer handout`: write a deck as one HTML file."""

from pathlib import Path

from explorer.cli.arguments import Given
from explorer.cli.new_file import require_free, write_new
from explorer.cli.output import bar_for_each, progress_bars, say
from explorer.course.decks import LECTURE, SHIPPED, Deck, open_deck
from explorer.course.handout import handout
from explorer.models.names import model_name
from explorer.text import Text, UserError
from explorer.training import baked
from explorer.training.pool import train_all


def run(given: Given, t: Text) -> None:
    deck, out = _deck(given.get("deck", LECTURE)), Path(given["out"])
    if out.is_dir():
        raise UserError("handout.folder", path=out, example=out / "lecture.html")
    require_free(out)  # before any training, which may take minutes
    requests = {one.key: one for one in deck.requests()}
    runs = {key: found for key in requests if (found := baked.find(key))}
    missing = [one for key, one in requests.items() if key not in runs]
    with progress_bars() as bars:
        report = bar_for_each(bars, (model_name(t, one.model) for one in missing))
        runs |= {one.key: one for one in train_all(missing, report)}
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
