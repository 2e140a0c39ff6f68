"""`--model-file`: the one way by which a user's code gets in."""

import sys
from collections.abc import Sequence

from explorer.cli.output import one_line
from explorer.data import load
from explorer.layers.user_model.source import Source, defined
from explorer.models import add_files
from explorer.settings import Settings
from explorer.text import Text, UserError


def load_files(paths: Sequence[str], t: Text, try_out: bool) -> None:
    """A file that cannot be imported stops the command.

    A mistake found in trying it out is only told, since it may work on other data or sizes.
    """
    cards = add_files(paths)
    for card in cards:
        assert card.file
        defined(Source.read(card.file))
    for card in cards if try_out else []:
        settings = Settings().replace(model=card.id)
        try:
            card.check(load(settings.data).sizes, settings.model)
        except UserError as mistake:
            print(one_line(mistake.say(t)), file=sys.stderr)
