"""The ad market's runs and its auction, which Start here and the lecture both show."""

from collections.abc import Callable
from typing import Any

from explorer.course.back_row import SIZE, amount
from explorer.course.deck import Beat, Showing, Slide
from explorer.data import load, market
from explorer.draw.flow import column, table
from explorer.draw.part import Part
from explorer.draw.pen import Pen, Rect
from explorer.draw.theme import LILAC, MUTED, ORANGE, percent
from explorer.draw.words import text
from explorer.settings import Settings
from explorer.topics import view_of
from explorer.topics.ranking.auction import PALE, Auction, dollars
from explorer.topics.view import Viewing
from explorer.training.options import defaults
from explorer.training.request import Request

PAGE = "ranking"


def _needs(settings: Settings) -> list[Request]:
    return view_of(PAGE, settings).needs(load(settings.data), settings)


def beat(draw: Callable[[Showing], Slide], minutes: int = 3, **view: Any) -> Beat:
    """It has the runs of that view of the page."""
    return Beat(draw, PAGE, defaults(market.NAME).replace(**view), minutes=minutes, needs=_needs)


def viewing(now: Showing) -> Viewing:
    return Viewing(now.t, now.settings, load(now.settings.data), _needs(now.settings), now.runs)


def offers(auction: Auction, winner: int | None, size: float) -> Part:
    """The five ads, from the highest bid down. With no winner, their worths are withheld."""
    t, wide, top = auction.now.t, size == SIZE, auction.worths.max()
    ads, heads = (-auction.bids).argsort().tolist(), t.items("ranking.auction.columns")[:4]

    def line(ad: int) -> list[Part | None]:
        won, share = ad == winner, None if winner is None else auction.worths[ad] / top
        name = "▸ " * won + auction.ad(ad)
        written = name, f"${auction.bids[ad]:.2f}", percent(auction.chances[ad], 3)
        ink, width = ORANGE if won else PALE, 330 if wide else 50
        worth = amount(share, ink, width, size, lambda part: dollars(part * top))
        return [*(text(said, 1.2 * size if wide else size, bold=won) for said in written), worth]

    def mark(pen: Pen, n: int, at: Rect) -> None:
        if ads[n] == winner:
            pen.rect(at, LILAC, rx=6)

    head = [text(said, size, MUTED, least=40, most=330 if wide else 80) for said in heads]
    part = table([*map(line, ads)], "lrrl", head, 60 if wide else 30, 6, mark, fills=True)
    columns = [auction.bids, auction.chances, auction.worths][: 2 if winner is None else 3]
    numbers = [[values[ad] for values in columns] for ad in ads]
    part.record(auction.visitor, numbers, [*map(auction.ad, ads)], heads[1:])
    return column(text(auction.visitor, size, bold=True), part, gap=4)
