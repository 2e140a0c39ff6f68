"""Predicted against observed rates: with all rows, after thinning, and after its correction."""

from dataclasses import replace
from typing import NamedTuple

from explorer.analysis.auction import Reserved, auctions, offered_chances
from explorer.analysis.cache import analysed
from explorer.analysis.calibration import CLOSE, Reliability, reliability
from explorer.data.dataset import Dataset
from explorer.draw import theme
from explorer.draw.cells import swatch
from explorer.draw.chart import Chart, Place, Series, sample, still
from explorer.draw.controls import button
from explorer.draw.figure import Figure
from explorer.draw.flow import START, column, either, row, sized, table
from explorer.draw.part import Part, drawn
from explorer.draw.pen import Pen, Rect
from explorer.draw.scene.actions import action
from explorer.draw.theme import BLUE, INK, MUTED, ORANGE, PURPLE, SMALL, Look, number, percent
from explorer.draw.words import label, note, text
from explorer.settings import Settings
from explorer.text import Text
from explorer.topics.ranking.auction import dollars
from explorer.topics.ranking.settings import TRAININGS
from explorer.topics.ranking.shared import Percent, figure, model_picker, waiting, whole_percent
from explorer.topics.rival import CLEAR_GAP
from explorer.topics.view import Viewing, one_seed
from explorer.training.request import Request
from explorer.training.run import Run
from explorer.training.thinning import correction

USUAL_SHARE = 0.1  # of the non-clicks, unless the training settings give another
LOOKS = (Look(MUTED, "circle"), Look(ORANGE, "square"), Look(BLUE, "diamond"))
TICKS = (0.0001, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1)


def share_of(settings: Settings) -> float:
    return settings.train.non_clicks if settings.train.non_clicks < 1 else USUAL_SHARE


def stage_of(settings: Settings) -> int:
    """A place in TRAININGS."""
    if settings.view.trained_on:
        return TRAININGS.index(settings.view.trained_on)
    return (settings.train.non_clicks < 1) * (1 + settings.train.correct)


def stages(dataset: Dataset, settings: Settings) -> list[Request]:
    """A run for each stage, as far as the story has gone."""
    ((_, model, train),), share = one_seed(dataset, settings), share_of(settings)
    ways = [(1.0, True), (share, False), (share, True)][: stage_of(settings) + 1]
    return [Request(dataset, model, replace(train, non_clicks=w, correct=on)) for w, on in ways]


class Stage(NamedTuple):
    name: str
    look: Look
    run: Run
    bins: Reliability
    reserved: Reserved | None  # in a market

    @staticmethod
    def all_of(now: Viewing) -> list["Stage"]:
        def one(key: str, look: Look, run: Run) -> Stage:
            dataset, reserved = now.dataset, None
            if dataset.bids is not None:
                reserved = auctions(dataset).with_reserve(offered_chances(run, dataset))
            name = now.t(f"ranking.calibration.stage.{key}")
            return Stage(name, look, run, analysed(reliability, run, dataset), reserved)

        return list(map(one, TRAININGS, LOOKS, now.complete))

    def named(self, bold: bool, size: float = SMALL) -> Part:
        name = label(self.name, size + 1, bold=bold)
        return sized(row(sample(self.look), name, gap=4, wraps=False), 7 * size)


def diagonal(t: Text, found: list[Stage], height: float, size: float = SMALL) -> Part:
    """The axes depend on the first stage alone, so that the others are seen to move."""
    low = max(min(found[0].bins.predicted[0], found[0].bins.click_rate / 4) / 2, TICKS[0])
    across = Percent(t("ranking.calibration.predicted"), low, 1, log=True, at=TICKS)
    series = [
        Series(
            "",
            one.look,
            one.bins.predicted,
            one.bins.observed,
            one.bins.interval if one is found[-1] else None,
            curve=False,
            joined=False,
            size=6 if one is found[-1] else 4,
        )
        for one in found
    ]

    def line(pen: Pen, plot: Rect, place: Place) -> None:
        pen.line(place(low, low), place(1, 1), stroke=INK, stroke_dasharray=theme.TRUTH_DASH)
        too_low, too_high = t.items("ranking.calibration.sides")
        pen.text(plot.x + 8, plot.y + 12, too_low, size, MUTED)
        pen.text(plot.right - 4, plot.bottom - 14, too_high, size, MUTED, anchor="end")

    plot = still(Chart(across, replace(across, title=""), series), height, size, line)
    for one in found:
        numbers = [*zip(*one.bins, *one.bins.interval, strict=True)]
        plot.record(one.name, numbers, columns=t.items("ranking.calibration.csv.bins"))
    return column(text(t("ranking.calibration.observed"), size + 1, bold=True), plot, gap=0)


def scores(t: Text, found: list[Stage]) -> Part:
    heads = t.items("ranking.calibration.columns")
    values = [
        (one.run.test_auc[0], one.run.test_log_loss[0], one.bins.mean_chance) for one in found
    ]

    def line(one: Stage, auc: float, loss: float, mean: float) -> list[Part | None]:
        written, last = (number(auc, 3), number(loss, 3), percent(mean)), one is found[-1]
        return [one.named(last), *(label(said, 16, bold=last) for said in written)]

    rows = [line(one, *numbers) for one, numbers in zip(found, values, strict=True)]
    rate = found[0].bins.click_rate
    rows.append(
        [note(t("ranking.calibration.clicked")), None, None, label(percent(rate), 16, MUTED)]
    )
    part = table(rows, "lrrr", [None, *(note(one, 50) for one in heads)], pitch=27, fills=True)
    part.record(t("ranking.calibration.csv.scores"), values, [one.name for one in found], heads)
    return part.record(t("ranking.calibration.clicked"), rate)


def reserve(t: Text, dataset: Dataset, found: list[Stage]) -> Part | None:
    """Each bar is all the auctions."""
    priced = [(one, one.reserved) for one in found if one.reserved]
    if not priced:
        return None
    colours, kinds = (PURPLE, ORANGE, theme.FAINT), t.items("ranking.calibration.auctions")

    def line(one: Stage, reserved: Reserved) -> list[Part | None]:
        shares = reserved.shown - reserved.wrongly, reserved.wrongly, 1 - reserved.shown

        def paint(pen: Pen, at: Rect) -> None:
            for k, (share, colour) in enumerate(zip(shares, colours, strict=True)):
                piece = at._replace(x=at.x + at.width * sum(shares[:k]), width=at.width * share)
                pen.rect(piece, colour, stroke=theme.WHITE)

        wrongly = label(whole_percent(reserved.wrongly), 16, ORANGE, bold=one is found[-1])
        earned = label(whole_percent(reserved.earned), 16, bold=one is found[-1])
        earned.record(
            one.name, [*shares, reserved.earned], [*kinds, t("ranking.calibration.earns")]
        )
        return [one.named(one is found[-1]), drawn(210, 20, paint, 90), wrongly, earned]

    price = auctions(dataset).reserve
    heading = text(t("ranking.calibration.reserve", price=dollars(price)), 15)
    key = (
        row(swatch(colour), note(kind), gap=4, wraps=False)
        for colour, kind in zip(colours, kinds, strict=True)
    )
    head = [
        None,
        note(t("ranking.calibration.all_auctions")),
        note(t("ranking.calibration.wrongly"), 54, 60),
        note(t("ranking.calibration.earns"), 66, 96),
    ]
    return column(
        heading.record(t("ranking.calibration.csv.reserve"), price),
        table([line(*one) for one in priced], "llrr", head, pitch=27, fills=True),
        Part(0, 0, row(*key, gap=12).lay),
        gap=6,
    )


def finding(t: Text, found: list[Stage]) -> str:
    """Of the last stage, beside the one before it."""
    ratio = found[-1].run.calibration[0]
    kind = "high" if ratio > CLOSE else "low" if ratio < 1 / CLOSE else "right"
    times = number(ratio if kind == "high" else 1 / ratio, 1)
    said = t(f"ranking.calibration.mean.{kind}", times=times)
    if len(found) == 1:
        return t("ranking.calibration.found.all", mean=said)
    before, after = (one.run.test_auc[0] for one in found[-2:])
    moved = "moves" if abs(after - before) >= CLEAR_GAP else "stays"
    key = f"ranking.calibration.found.{TRAININGS[len(found) - 1]}.{moved}"
    said = t(key, mean=said, before=number(before, 3), after=number(after, 3))
    if profits := [whole_percent(one.reserved.earned) for one in found[-2:] if one.reserved]:
        return f"{said} {t('ranking.calibration.profit', before=profits[0], after=profits[1])}"
    return said


def _settings(t: Text, found: list[Stage]) -> Part | None:
    """Thinning may bring its own steps and penalty."""
    values = [(one.run.steps, one.run.l2) for one in found[:2]]
    if len(set(values)) == 1:
        return None
    (steps, l2), (thin_steps, thin_l2) = values
    said = t(
        "ranking.calibration.settings", steps=steps, l2=l2, thin_steps=thin_steps, thin_l2=thin_l2
    )
    return note(said).record(
        t("ranking.calibration.csv.settings"), values, [one.name for one in found]
    )


def calibration(now: Viewing) -> Figure:
    t, stage, share = now.t, stage_of(now.settings), share_of(now.settings)
    buttons = (
        button(
            t(f"ranking.calibration.do.{key}", share=percent(share, 3)),
            action(trained_on=key),
            on=k == stage,
        )
        for k, key in enumerate(TRAININGS)
    )
    controls = row(
        row(text(t("ranking.calibration.train_on")), row(*buttons, gap=4)),
        model_picker(now),
        gap=16,
    )
    if not (found := Stage.all_of(now)):
        return waiting(now, "calibration", controls)
    numbers = column(scores(t, found), reserve(t, now.dataset, found), _settings(t, found), gap=14)
    wide = row(diagonal(t, found, 350), sized(numbers, 480), gap=28, down=START)
    body = either(wide, lambda: column(diagonal(t, found, 220), numbers))
    shift = correction(now.dataset, share)
    body.record(
        t("ranking.calibration.csv.thinning"),
        [share, shift, found[-1].run.calibration[0]],
        ["w", "ln w", t("train.calibration")],
    )
    summary = t(
        f"ranking.calibration.summary.{TRAININGS[stage]}", share=f"{share:g}", shift=number(shift)
    )
    return figure(now, "calibration", finding(t, found), summary, controls, body)
