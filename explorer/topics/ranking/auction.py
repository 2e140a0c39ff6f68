"""One auction, beside what each model earns over many."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from explorer.analysis.auction import VIEWS, auctions, offered_chances, points_for, worth
from explorer.data.market import AD, AGE, DEVICE, HOUR, TOPIC
from explorer.data.names import Names
from explorer.draw import theme
from explorer.draw.cells import bar
from explorer.draw.chart import sample
from explorer.draw.controls import button, select
from explorer.draw.figure import Figure
from explorer.draw.flow import END, START, card, clickable, column, either, row, sized, table
from explorer.draw.part import Part, drawn
from explorer.draw.pen import Pen, Rect
from explorer.draw.scene.actions import action, edit
from explorer.draw.scene.pictures import look
from explorer.draw.theme import INK, MUTED, ORANGE, number, percent
from explorer.draw.words import label, note, sign, text
from explorer.models import MODELS
from explorer.topics.ranking.shared import (
    figure,
    model_picker,
    title_of,
    waiting,
    whole_percent,
)
from explorer.topics.rival import CLEAR_GAP
from explorer.topics.view import Viewing

BIDS = (0.1, 0.2, 0.5, 1.0, 1.5, 2.0, 3.0, 5.0, 10.0)  # that a drop-down offers, in dollars
SMALL_GAIN = 0.002  # of AUC, such as a launch is judged on
LEVEL = 0.025  # of the best earnings, within which one seed cannot tell two models apart
PALE = "#EBB48C"


def dollars(amount: float) -> str:
    return f"${number(amount, 0 if amount >= 9.95 else 1)}"


@dataclass(frozen=True, eq=False)
class Auction:
    """The one on screen, with the first request's chances. Each array is [ad]."""

    now: Viewing

    @cached_property
    def place(self) -> int:
        return self.now.settings.view.visitor % len(auctions(self.now.dataset).bids)

    @cached_property
    def bids(self) -> np.ndarray:
        bids = auctions(self.now.dataset).bids[self.place].copy()
        for ad, amount in self.now.settings.view.bids:
            bids[ad] = amount
        return bids

    @cached_property
    def chances(self) -> np.ndarray:
        assert self.now.runs[0]
        return offered_chances(self.now.runs[0], self.now.dataset)[self.place]

    @cached_property
    def worths(self) -> np.ndarray:
        return worth(self.bids, self.chances)

    @cached_property
    def true_worths(self) -> np.ndarray:
        return worth(self.bids, auctions(self.now.dataset).true_chances[self.place])

    @cached_property
    def order(self) -> list[int]:
        """The winner is first."""
        return np.argsort(-self.worths, kind="stable").tolist()

    def _value(self, field: int, ad: int = 0) -> str:
        ids = auctions(self.now.dataset).x[:, self.place, ad]
        return Names(self.now.dataset, self.now.t).value(field, ids[field])

    def ad(self, ad: int) -> str:
        return self.now.t(
            "ranking.auction.ad", topic=self._value(TOPIC, ad), id=self._value(AD, ad)
        )

    @property
    def visitor(self) -> str:
        said = {"age": self._value(AGE), "device": self._value(DEVICE), "hour": self._value(HOUR)}
        return self.now.t("ranking.auction.visitor", **said)

    @property
    def outcome(self) -> str:
        shown, best = self.order[0], int(self.true_worths.argmax())
        key = "missed" if shown != best else "best"
        if shown == best and self.bids[shown] < self.bids.max():
            key = "best_at_lower_bid"
        return self.now.t(
            f"ranking.auction.{key}",
            model=title_of(self.now),
            shown=self.ad(shown),
            best=self.ad(best),
            earned=dollars(self.true_worths[shown]),
            most=dollars(self.true_worths[best]),
        )

    def _bid(self, ad: int) -> Part:
        amounts = sorted({*BIDS, self.bids[ad], auctions(self.now.dataset).bids[self.place, ad]})
        options = [(f"${one:.2f}", edit("bids", "put", ad, float(one))) for one in amounts]
        name = self.now.t("ranking.auction.bid_of", ad=self.ad(ad))
        changed = ad in dict(self.now.settings.view.bids)
        return select(name, options, amounts.index(self.bids[ad]), 78, marked=changed)

    def _bar(self, ad: int, width: float) -> Part:
        """The model's worth, with the true one as a dashed line."""
        top = max(self.worths.max(), self.true_worths.max())

        def paint(pen: Pen, at: Rect) -> None:
            fill, x = ORANGE if ad == self.order[0] else PALE, at.x + at.width * true
            pen.rect(at._replace(y=at.y + 5, height=20), fill, at.width * self.worths[ad] / top)
            pen.line((x, at.y), (x, at.bottom), stroke=INK, stroke_width=2, stroke_dasharray="4 3")

        true = self.true_worths[ad] / top
        return drawn(width, 30, paint, 10)

    def _cells(self, ad: int, width: float) -> list[Part]:
        t, won = self.now.t, ad == self.order[0]
        shown = label(t("ranking.auction.shown"), 15, ORANGE, bold=True) if won else None
        return [
            row(label(self.ad(ad), 16, bold=won), shown, wraps=False),
            self._bid(ad),
            sign("×", 16),
            sized(label(percent(self.chances[ad], 3), 16, bold=won), 52, across=END),
            label(t("ranking.auction.views", views=VIEWS), 14, MUTED),
            sized(label(dollars(self.worths[ad]), 16, bold=won), 42, across=END),
            self._bar(ad, width),
            label(dollars(self.true_worths[ad]), 16, MUTED),
        ]

    def part(self) -> Part:
        t = self.now.t
        heads = t.items("ranking.auction.columns")
        ad, bid, chance, worth_of, true = (note(one, least=40) for one in heads)
        truth = row(sample(None, 22, "4 3"), true, gap=4, wraps=False)

        def narrow() -> Part:
            def entry(name: Part, *rest: Part) -> Part:
                true = row(note(heads[-1]), rest[-1], gap=4)
                return column(
                    row(name, true, spread=True), row(*rest[:-1], gap=3, wraps=False), gap=0
                )

            entries = (entry(*self._cells(one, 120)) for one in self.order)
            return column(note(t("ranking.auction.sum")), *entries, gap=7)

        rows = [self._cells(one, 112) for one in self.order]
        head = [ad, bid, None, chance, None, None, worth_of, truth]
        rows = [[sized(line[0], 156), *line[1:]] for line in rows]
        wide = table(rows, "llcrcrlr", head, pitch=52, gap=7)
        numbers = np.stack([self.bids, self.chances, self.worths, self.true_worths], 1)
        wide.record(self.visitor, numbers[self.order], [*map(self.ad, self.order)], heads[1:])
        return either(replace(wide, least=620), narrow)


@dataclass(frozen=True, eq=False)
class Earnings:
    """Of every model that has trained, by its id."""

    now: Viewing

    @cached_property
    def shares(self) -> dict[str, float]:
        dataset = self.now.dataset
        return {
            run.key.model.model: auctions(dataset).share(offered_chances(run, dataset))
            for run in filter(None, self.now.runs)
        }

    @cached_property
    def aucs(self) -> dict[str, float]:
        return {run.key.model.model: run.test_auc[0] for run in filter(None, self.now.runs)}

    def part(self) -> Part:
        t, many = self.now.t, auctions(self.now.dataset)
        models = {request.model.model: request.model for request in self.now.requests}

        def line(name: str, about: str, share: float, colour: str, chosen: bool = False) -> Part:
            amount = label(whole_percent(share), 16, bold=True)
            amount.record(t("ranking.auction.csv.share"), share, [name], [""])
            words = row(label(name, 16, bold=chosen), note(about), wraps=False)
            gauge = sized(bar(share, colour, 400, 12), 230, grows=True)
            return column(row(words, amount, spread=True, wraps=False), gauge, gap=2)

        def of_model(model: str) -> Part:
            name, chosen = MODELS[model].title, model == self.now.settings.model.model
            about, colour = f"AUC {number(self.aucs[model], 3)}", look(models[model]).colour
            part = line("▸ " * chosen + name, about, self.shares[model], colour, chosen)
            part.record(t("train.test_auc"), self.aucs[model], [name], [""])
            return clickable(part, action(model=model), t("ranking.auction.use", model=name))

        heading = text(t("ranking.auction.earns", count=len(many.bids)), 15, bold=True)
        heading.record(t("ranking.auction.csv.count"), len(many.bids))
        return card(
            heading,
            *map(of_model, sorted(self.shares, key=lambda model: -self.shares[model])),
            line(t("ranking.auction.highest_bid"), "", many.share(1.0), theme.MUTED),
            tinted=True,
            gap=12,
        )

    def lesson(self) -> Part | None:
        """What an AUC is worth, between LR and the model that earns most."""
        t, shares, aucs = self.now.t, self.shares, self.aucs
        best = max(shares, key=shares.__getitem__)
        if not self.now.complete or aucs[best] - aucs["lr"] < CLEAR_GAP:
            return None
        points = points_for(SMALL_GAIN, aucs[best] - aucs["lr"], shares[best] - shares["lr"])
        values = {"model": MODELS[best].title, "gain": SMALL_GAIN, "points": number(points, 1)}
        said = [t("ranking.auction.worth_of_auc", **values)]
        said += [t("ranking.auction.fm_is_level")] * (shares[best] - shares["fm"] < LEVEL)
        part = text(" ".join(said), 17)
        return part.record(t("ranking.auction.csv.points"), [SMALL_GAIN, points], ["AUC", "%"])


def auction(now: Viewing) -> Figure:
    t, one, earnings = now.t, Auction(now), Earnings(now)
    next_one = {**edit("visitor", "step", 1), **action(bids=())}
    controls = row(
        text(one.visitor, 16, bold=True, least=220),
        button(t("ranking.auction.next"), next_one),
        model_picker(now),
    )
    if now.runs[0] is None:
        return waiting(now, "auction", controls)
    left = column(controls, one.part(), gap=12)
    body = row(sized(left, 660), earnings.part(), gap=20, down=START)
    summary = t("ranking.auction.summary")
    return figure(now, "auction", one.outcome, summary, body, earnings.lesson())
