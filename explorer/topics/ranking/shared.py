"""What the Ranking page's figures share."""

from collections.abc import Sequence
from dataclasses import dataclass

from explorer.data.names import Names
from explorer.draw.chart import Axis
from explorer.draw.controls import select
from explorer.draw.figure import Figure
from explorer.draw.flow import column, sized
from explorer.draw.lettering import width_of
from explorer.draw.part import Part
from explorer.draw.pen import Action
from explorer.draw.scene.actions import action
from explorer.draw.theme import MUTED, SMALL
from explorer.draw.words import text
from explorer.models import MODELS
from explorer.models.identity import in_use
from explorer.models.names import model_name
from explorer.settings import SYMBOLS
from explorer.topics.view import Viewing

ROUND_CHANCES = (0.0001, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 0.5, 0.7, 0.9, 0.97, 0.99)


@dataclass(frozen=True)
class Percent(Axis):
    """An axis of shares from 0 to 1, with ticks at these."""

    at: Sequence[float] = (0, 0.5, 1)

    def ticks(self, most: int) -> list[float]:
        return [share for share in self.at if self.low <= share <= self.high]

    def write(self, value: float) -> str:
        return f"{100 * value:g}%"


def whole_percent(share: float) -> str:
    return f"{share:z.0%}".replace("-", "−")


def title_of(now: Viewing) -> str:
    return MODELS[now.settings.model.model].title


def picker(name: str, options: Sequence[tuple[str, Action]], chosen: int, room: float) -> Part:
    """A drop-down that has its name inside, and this much room for its value."""
    prefix = width_of(name, SMALL)
    return select(name, options, chosen, prefix + room + 34, prefix=prefix, marked=True)


def model_picker(now: Viewing) -> Part:
    options = [(card.title, action(model=name)) for name, card in MODELS.items()]
    return picker(now.t("app.model"), options, list(MODELS).index(now.settings.model.model), 76)


def figure(now: Viewing, name: str, headline: str, summary: str, *parts: Part | None) -> Figure:
    """It says where the data is made up, and names the model and the data for a saved image."""
    t, model = now.t, now.settings.model
    if now.dataset.truth:
        where = "market" if now.dataset.bids is not None else "world"
        summary = f"{summary} {t(f'ranking.made_up.{where}')}"
    sizes = {"F": len(now.dataset.fields)}
    sizes |= {symbol: model.get(one) for one, symbol in SYMBOLS.items() if one in in_use(model)}
    body = column(*parts, gap=10).record(t("figure.csv.sizes"), [*sizes.values()], [*sizes])
    origin = f"{summary}\n{model_name(t, model)} · {Names(now.dataset, t).origin(sizes)}"
    return Figure(name, summary, body, headline=headline, origin=origin)


def waiting(now: Viewing, name: str, controls: Part) -> Figure:
    """Nothing here means anything before training ends."""
    said = now.t("ranking.waiting")
    body = column(controls, sized(text(said, 17, MUTED), height=320, across=0.5, grows=True))
    return Figure(name, said, body, caveat=said)
