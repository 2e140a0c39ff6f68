"""The Ranking page's controls."""

from functools import partial

from explorer.app import controls, lessons, session
from explorer.data import market


def offer_auction() -> None:
    """Other data has no bids, and so no tab for it."""
    if session.settings().data.data != market.NAME:
        said = session.text()("ranking.to_auction")
        controls.button("lesson-auction", said, partial(lessons.begin, "ranking"))
