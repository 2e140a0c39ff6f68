"""The decks that come with the app, and any other choice of its beats."""

from collections.abc import Iterable

from explorer.course.decks.entries import BuiltIn, Deck, Wording
from explorer.course.lecture import NUMBERED
from explorer.course.start import STEPS

LECTURE = "40"  # the deck that is shown unless another is asked for
_BEATS = {  # by the minutes that each takes
    "15": (1, 29, 14, 15, 16),
    "40": tuple(range(1, 14)),  # a link that names no deck holds a place in this one
    "90": (
        *(38, 39),  # what a chance is for, and how it is scored
        *(1, 31, 30, 28),  # why cross, and how embeddings are learned
        *(2, 29, 3, 4, 6, 7, 8, 32, 14),  # from FM to FiBiNet
        *(10, 33, 11, 15),  # TFNet
        *(34, 5, 35),  # what size buys and costs
        *(16, 17, 36, 37),  # which model wins
        *(40, 41, 42, 43, 44),  # back in the market
    ),
}


def built_in(number: int) -> BuiltIn:
    return BuiltIn(number, NUMBERED[number], NUMBERED[number].minutes)


def numbered(numbers: Iterable[int], name: str = "chosen") -> Deck:
    return Deck(Wording.built_in(f"decks.name.{name}"), tuple(map(built_in, numbers)))


def numbers_of(deck: Deck) -> tuple[int, ...] | None:
    """What a link needs to show this deck. None if it has beats or notes of its own."""
    plain = [one.number for one in deck.entries if isinstance(one, BuiltIn) and not one.notes]
    return tuple(plain) if plain and len(plain) == len(deck.entries) else None


SHIPPED = {name: numbered(numbers, name) for name, numbers in _BEATS.items()}
SHIPPED["start"] = Deck(
    Wording.built_in("app.page.start"),
    tuple(BuiltIn(n, beat, 1, group="start") for n, beat in enumerate(STEPS, 1)),
)
