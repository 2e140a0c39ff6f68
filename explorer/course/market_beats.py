"""The lecture's beats in the ad market: what a chance is for, and when it can be trusted."""

from collections.abc import Callable
from functools import partial

import numpy as np

from explorer.analysis import rarity
from explorer.analysis.auction import auctions, points_for
from explorer.analysis.cache import analysed
from explorer.analysis.calibration import CLOSE
from explorer.analysis.ordering import ordering
from explorer.analysis.scoring import logits_on_test
from explorer.course import market
from explorer.course.back_row import SIZE, amount, for_any_screen
from explorer.course.deck import Showing, Slide, first_true
from explorer.draw.figure import Figure
from explorer.draw.flow import END, column, row, sized, table
from explorer.draw.part import Part, space
from explorer.draw.scene.pictures import look
from explorer.draw.theme import MUTED, PURPLE, number, percent
from explorer.draw.words import text
from explorer.models import MODELS
from explorer.topics.ranking import calibration
from explorer.topics.ranking import rare_ids as rare
from explorer.topics.ranking.auction import SMALL_GAIN, Auction, Earnings, dollars
from explorer.topics.ranking.heaps import heaps_part
from explorer.topics.ranking.shared import whole_percent
from explorer.topics.rival import CLEAR_GAP

NEAR = 0.01  # a share that is this close to the AUC is taken for it


def _figure(now: Showing, name: str, picture: Callable[[float], Part]) -> Figure:
    def labelled(size: float) -> Part:
        return column(picture(size), text(now.t("ranking.made_up.market"), size, MUTED), gap=0)

    return Figure(name, now.t(f"lecture.{name}.summary"), for_any_screen(labelled))


def auction(now: Showing) -> Slide:
    one = Auction(market.viewing(now))
    winner = one.order[0]
    picture = partial(market.offers, one, winner if now.shown else None)
    figure = _figure(now, "auction", picture)
    answer = first_true(winner == one.bids.argmax(), winner == one.chances.argmax(), True)
    return Slide(figure, answer, {"ad": one.ad(winner), "worth": dollars(one.worths[winner])})


def auc(now: Showing) -> Slide:
    t, (run,), dataset = now.t, now.runs, market.viewing(now).dataset
    order, clicked = analysed(ordering, run, dataset), dataset.test.y == 1
    expected = logits_on_test(run, dataset) > 0
    shares = [(expected == clicked).mean(), expected[clicked].mean(), order.running_share[-1]]
    names = t.items("lecture.auc.choices")
    answer = first_true(*(abs(share - order.auc) < NEAR for share in shares))

    def picture(size: float) -> Part:
        def line(k: int) -> Part:
            ink = PURPLE if now.shown and k == answer else MUTED
            share = amount(shares[k] if now.shown else None, ink, 280, size, whole_percent)
            return column(text(t.items("lecture.auc.counts")[k], size), share, gap=2)

        kinds = t.items("lecture.auc.heaps")
        heaps = heaps_part(t, order.heaps, 370 if size == SIZE else 200, kinds, size=size)
        score = text(f"AUC {number(order.auc)}", 1.5 * size, bold=True).record("AUC", order.auc)
        return row(heaps, sized(column(score, *map(line, range(3)), gap=size), 380), gap=30)

    figure = _figure(now, "auc", picture)
    if now.shown:
        figure.body.record(t("figure.csv.share"), shares, names)
    facts = {"share": whole_percent(shares[2]), "never": whole_percent(1 - clicked.mean())}
    return Slide(figure, answer, facts)


def earnings(now: Showing) -> Slide:
    t, viewing = now.t, market.viewing(now)
    earned, many = Earnings(viewing), auctions(viewing.dataset)
    shares, aucs = earned.shares, earned.aucs
    looks = {run.key.model.model: look(run.key.model) for run in now.runs}
    heading = t("lecture.earnings.heading", count=len(many.bids))

    def picture(size: float) -> Part:
        def line(name: str, score: str, share: float | None, ink: str) -> list[Part | None]:
            length = amount(share, ink, 600 if size == SIZE else 150, size, whole_percent)
            length.record(heading, np.nan if share is None else share, [name])
            return [text(name, size, bold=True, least=80), text(score, size), length]

        lines = [line(t("ranking.auction.highest_bid"), "", many.share(1.0), MUTED)]
        for model in sorted(aucs, key=aucs.__getitem__):
            share = shares[model] if now.shown or model != "lr" else None
            lines += [line(MODELS[model].title, number(aucs[model], 3), share, looks[model].colour)]
        head = [None, text("AUC", size, MUTED), text(heading, size, MUTED, least=120)]
        return table(lines, "lrl", head, 3.2 * size, fills=True)

    gap, gain = shares["fibinet"] - shares["lr"], aucs["fibinet"] - aucs["lr"]
    facts = {
        "share": whole_percent(shares["lr"]),
        "recap": (shares["lr"], shares["fibinet"]),
        "gain": SMALL_GAIN,
        "points": number(points_for(SMALL_GAIN, gain, gap), 1),
    }
    answer = first_true(*(abs(shares["lr"] - guess) < 0.05 for guess in (0.9, 0.8, 0.7)))
    figure = _figure(now, "earnings", picture)
    return Slide(figure, answer, facts)


def _stages(now: Showing, found: list[calibration.Stage]) -> Figure:
    """The last stage waits for the reveal."""
    t, known = now.t, found[: None if now.shown else -1]
    heads = t.items("lecture.thinning.columns")

    def picture(size: float) -> Part:
        def line(one: calibration.Stage) -> list[Part | None]:
            assert one.reserved
            values = one.run.test_auc[0], one.bins.mean_chance, one.reserved.earned
            written = number(values[0], 3), percent(values[1]), whole_percent(values[2])
            last, name = one is found[-1], one.named(one is found[-1], size)
            if last and not now.shown:
                return [name, *[text("?", size, MUTED)] * 3]
            name.record(one.name, values, heads)
            return [name, *(text(said, size, bold=last) for said in written)]

        head = [None, *(text(said, size, MUTED, least=60, most=100, across=END) for said in heads)]
        rate = t("lecture.thinning.rate", rate=percent(found[0].bins.click_rate))
        scores = table([*map(line, found)], "lrrr", head, 2.6 * size, fills=True)
        beside = column(scores, text(rate, size, MUTED), gap=size)
        plot = calibration.diagonal(t, known, 350 if size == SIZE else 230, size)
        return row(space(size - 14), plot, sized(beside, 440), gap=size - 14)

    return _figure(now, "thinning", picture)


def _right(ratio: float) -> bool:
    """Of a mean chance to the click rate."""
    return 1 / CLOSE < ratio < CLOSE


def thinning(now: Showing) -> Slide:
    found = calibration.Stage.all_of(market.viewing(now))
    whole, thinned = (one.run for one in found)
    order = abs(thinned.test_auc[0] - whole.test_auc[0]) >= CLEAR_GAP
    chances = not _right(thinned.calibration[0])
    answer = first_true(order and not chances, chances and not order, order)
    return Slide(_stages(now, found), answer, {"times": number(thinned.calibration[0], 1)})


def correction(now: Showing) -> Slide:
    found = calibration.Stage.all_of(market.viewing(now))
    _, thinned, corrected = found
    assert thinned.reserved and corrected.reserved
    too_high, share = thinned.run.calibration[0], calibration.share_of(now.settings)
    ratios = too_high * share, corrected.run.calibration[0], too_high
    profits = thinned.reserved.earned, corrected.reserved.earned
    before, after = map(whole_percent, profits)
    facts = {"share": share, "before": before, "after": after, "recap": profits}
    return Slide(_stages(now, found), first_true(*map(_right, ratios)), facts)


def rare_ids(now: Showing) -> Slide:
    t, viewing = now.t, market.viewing(now)
    dataset, field = viewing.dataset, rare.field_of(viewing.dataset, now.settings)
    bands = rarity.bands(dataset, field)
    errors = np.array([analysed(rarity.errors, run, dataset, field) for run in now.runs])
    names, count = [rare.band_name(viewing, field, band) for band in bands], 3 if now.shown else 1
    runs = [said.format(passes=now.settings.view.passes) for said in t.items("ranking.rare.runs")]

    def picture(size: float) -> Part:
        def cell(n: int, k: int) -> Part:
            error, width = errors[n, k] if n < count else None, 180 if size == SIZE else 40
            return amount(error, rare.COLOURS[n], width, size, whole_percent)

        lines = [
            [text(name, size, least=70), *(cell(n, k) for n in range(len(runs)))]
            for k, name in enumerate(names)
        ]
        head = [None, *(text(said, size, bold=True, least=60) for said in runs)]
        measure = text(t("ranking.rare.miss"), size, MUTED)
        return column(measure, table(lines, "llll", head, 2.9 * size, 4, fills=True))

    figure = _figure(now, "rare_ids", picture)
    figure.body.record(t("ranking.rare.miss"), errors[:count].T, names, runs)
    rarest, commonest = (errors[:, k] for k in (1, -1))  # the first band is of new ids
    worse = [one[1] > rare.CLEAR * one[0] for one in (rarest, commonest)]
    once, many, penalised = map(whole_percent, rarest)
    said = {"band": names[1], "once": once, "many": many, "penalised": penalised}
    facts = said | {"recap": tuple(rarest[1:])}
    answer = first_true(worse[0] and not worse[1], worse[1] and not worse[0], not any(worse))
    return Slide(figure, answer, facts)


EARNINGS = market.beat(earnings, tab="auction")
CORRECTION = market.beat(correction, minutes=2, tab="calibration", trained_on="corrected")
RARE_IDS = market.beat(rare_ids, minutes=2, tab="rare")


def takeaways(now: Showing) -> Slide:
    """Each of those three gives a `recap`: what it found without its cure, and with it."""
    beats = EARNINGS, CORRECTION, RARE_IDS
    found = {beat.name: beat.slide(now.t, shown=True).facts["recap"] for beat in beats}

    def picture(size: float) -> Part:
        def lesson(name: str, shares: tuple[float, float]) -> Part:
            advice, measure, *cases = now.t.items(f"lecture.takeaways.{name}")
            said = text(advice, 1.3 * size, PURPLE, bold=True), text(measure, size, MUTED)
            width = 520 if size == SIZE else 150
            lines = [
                [sized(text(case, size), 6 * size), amount(share, ink, width, size, whole_percent)]
                for case, share, ink in zip(cases, shares, (MUTED, PURPLE), strict=True)
            ]
            bars = table(lines, "ll", pitch=2.2 * size).record(measure, shares, cases)
            return row(sized(column(*said, gap=0), 16 * size), bars, gap=size / 2)

        lessons = (lesson(*one) for one in found.items())
        return column(space(0), *lessons, space(0), gap=2 * size)

    return Slide(_figure(now, "takeaways", picture), None, {})


MARKET_BEATS = (
    market.beat(auction, tab="auction"),
    market.beat(auc, tab="auc"),
    EARNINGS,
    market.beat(thinning, tab="calibration", trained_on="thinned"),
    CORRECTION,
    RARE_IDS,
    market.beat(takeaways, minutes=2, tab="auction"),
)
