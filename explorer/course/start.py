"""Start here: FiBiNet and TFNet in short steps, each with one new idea and one thing to tap."""

from dataclasses import replace

import numpy as np

from explorer.analysis.auction import auctions, offered_chances
from explorer.analysis.comparison import Comparison
from explorer.analysis.tables import pair_table
from explorer.course import market, wheel
from explorer.course import start_pictures as pictures
from explorer.course.deck import Beat, Showing, Slide
from explorer.draw.figure import Figure
from explorer.draw.flow import centred, column
from explorer.draw.part import Part
from explorer.draw.scene.scene import Scene, frames
from explorer.draw.theme import SMALL, number, percent
from explorer.models import MODELS
from explorer.models.fibinet.model import FibinetTrace
from explorer.models.fm.model import FmTrace
from explorer.topics.bilinear.turning import Vectors, both_fields
from explorer.topics.bilinear.why import RULES
from explorer.topics.learning.moment import Moment
from explorer.topics.learning.one_step import reason
from explorer.topics.lessons import LESSONS
from explorer.topics.ranking.auction import Auction, dollars
from explorer.topics.ranking.shared import whole_percent
from explorer.topics.tfnet.values import COUNTS, SliceTables, count_name
from explorer.training.options import on
from explorer.training.run import Run

HOURS = (0, 1, 2)  # the values to tap
FRAMES = (0, 15, None)  # steps of the wheel's run. None is its end.
PAIRS = ((0, 2), (0, 1), (1, 2))  # of the wheel, from the one whose rule is the odd one out
SUITED = (0, 2)  # a pair whose rule one slice follows
RIVALS = ("lr", "fm", "tfnet")


def _stated(name: str, result: str, body: Part) -> Slide:
    return Slide(Figure(name, result, body), None, {"result": result})


def _slide(
    now: Showing,
    name: str,
    choices: list[str],
    picture: Part,
    said: str = "found",
    /,
    **facts: object,
) -> Slide:
    """The choices to tap, above a picture. `said` names the sentence that states the result."""
    t = now.t
    taps = pictures.taps(t(f"start.{name}.tap"), choices, _tapped(now, len(choices)))
    return _stated(name, t(f"start.{name}.{said}", **facts), column(taps, picture, gap=8))


def _tapped(now: Showing, count: int) -> int:
    return min(now.settings.view.tap, count - 1)


def _on_a_phone(now: Showing) -> tuple[Scene, list[str]]:
    """The impression at the tapped hour, and the hours."""
    scene = now.scene()
    return scene, [scene.names.value(1, hour) for hour in HOURS]


def impression(now: Showing) -> Slide:
    scene, hours = _on_a_phone(now)
    past = scene.dataset.train
    alike = past.y[(past.x[:2] == scene.x[:2, None]).all(axis=0)]
    facts = {"hour": scene.value(1), "chance": percent(scene.probability), "rows": len(alike)}
    return _slide(
        now, "impression", hours, pictures.impression(scene), past=percent(alike.mean()), **facts
    )


def weights(now: Showing) -> Slide:
    scene, guessed = now.scene(), _tapped(now, 2)
    table = pair_table(now.runs[0], scene.dataset, scene.pair)
    rates = (table.observed, table.learned)[guessed]
    means = [*rates.mean(axis=0), *rates.mean(axis=1)]
    ends = {"low": rates.min(), "high": rates.max(), "least": min(means), "most": max(means)}
    facts = {name: percent(value) for name, value in ends.items()}
    picture, choices = pictures.rates(scene, table, rates), now.t.items("start.weights.choices")
    return _slide(now, "weights", choices, picture, ("data", "guessed")[guessed], **facts)


def vectors(now: Showing) -> Slide:
    scene, hours = _on_a_phone(now)
    dot = float(frames(scene.trace(FmTrace).dots)[-1, 0])
    facts = {
        "hour": scene.value(1),
        "dot": number(dot, sign=True),
        "chance": percent(scene.probability),
    }
    return _slide(
        now,
        "vectors",
        hours,
        pictures.dot_product(scene),
        "raises" if dot > 0 else "lowers",
        **facts,
    )


def nudge(now: Showing) -> Slide:
    moment = Moment.of(now.t, now.settings)
    return _stated("nudge", reason(moment), pictures.nudge(moment))


def ring(now: Showing) -> Slide:
    t, colours = now.t, wheel.ad_colours(now)
    picture = centred(wheel.colour_points(colours, 300, 15, t("start.embedding")))
    said = "random" if colours.at_random else "ring" if colours.ring else "moving"
    choices = t.items("start.ring.choices")
    return _slide(now, "ring", choices, picture, said, **wheel.neighbours(colours))


def clash(now: Showing) -> Slide:
    scene, rules = now.scene(), wheel.learned_rules(now)
    rule = rules[[*RULES].index(scene.pair)]
    choices = [now.t(f"start.clash.{RULES[pair]}") for pair in PAIRS]
    said = "learns" if wheel.is_right(rule.dot, rule) else "fails"
    picture = pictures.rule_and_dot_product(scene, rule)
    return _slide(now, "clash", choices, picture, said, **wheel.tally(rules))


def matrix(now: Showing) -> Slide:
    t, scene, rules, view = now.t, now.scene(), wheel.learned_rules(now), now.settings.view
    cells, true, *_ = rules[[*RULES].index(scene.pair)]
    assert true is not None
    vectors, k = Vectors.of(scene, cells), view.followed
    pages, buttons = map(scene.names.values, scene.pair)
    facts = wheel.tally(rules) | {
        "page": pages[k],
        "button": buttons[vectors.best_partners(scene.frame, k)[view.turned]],
        "true": buttons[true[k].argmax()],
    }
    choices = [t("bilinear.turn.before"), t("bilinear.turn.after")]
    picture = both_fields(scene, cells, vectors, 290)
    return _slide(now, "matrix", choices, picture, "after" if view.turned else "before", **facts)


def slices(now: Showing) -> Slide:
    """A pair that one slice suits, above the lesson's. The runs are in the order of COUNTS."""
    t, tap, pairs = now.t, _tapped(now, len(COUNTS)), (SUITED, now.settings.view.pair)
    learned = [SliceTables.of(now.scene(tap, pair=pair)) for pair in pairs]
    scene, choices = now.scene(tap), [count_name(t, m) for m in COUNTS]
    picture = pictures.slices(scene, learned, choices[tap])
    suited, other = map(scene.names.pair, pairs)
    said = ("alone", "second", "more")[tap]
    return _slide(now, "slices", choices, picture, said, suited=suited, other=other)


def gates(now: Showing) -> Slide:
    scene = now.scene()
    senet, fields = scene.trace(FibinetTrace).senet, range(1, 5)
    assert senet is not None
    levels = frames(senet.gates)[-1]
    down, up = np.split(np.array(sorted(fields, key=levels.__getitem__)), 2)
    facts = {
        way: [scene.names.field(i) for i in sorted(two)]
        for way, two in (("up", up), ("down", down))
    }
    devices, picture = scene.names.values(0)[:2], pictures.gates(scene, levels)
    return _slide(
        now,
        "gates",
        devices,
        picture,
        device=scene.value(0),
        total=number(levels.sum(), 1),
        **facts,
    )


def _title(run: Run) -> str:
    return MODELS[run.key.model.model].title


def verdict(now: Showing) -> Slide:
    """The last run is FiBiNet's, and the others are its rivals."""
    *rivals, ours = now.runs
    runs = [rivals[_tapped(now, len(rivals))], ours]
    race, titles = Comparison.of(now.scene().dataset, runs), [*map(_title, runs)]
    first, second = race.finished
    gap, margin, decided = race.verdicts[first, second]
    facts = {
        "a": titles[first],
        "b": titles[second],
        "gap": number(gap, 4),
        "margin": number(margin, 4),
    }
    picture = pictures.seeds(now.t, runs[::-1], gap, margin)
    return _slide(
        now, "verdict", [*map(_title, rivals)], picture, "real" if decided else "close", **facts
    )


def auction(now: Showing) -> Slide:
    """Three ways to choose: by the bid, by the chance, and by their product."""
    viewing, choices = market.viewing(now), now.t.items("start.auction.choices")
    one, many, tap = Auction(viewing), auctions(viewing.dataset), _tapped(now, len(choices))
    chances = offered_chances(now.runs[0], viewing.dataset)
    ranked_by = (many.bids, chances, many.bids * chances)[tap]
    winner = int(ranked_by[one.place].argmax())
    facts = {
        "worth": dollars(one.worths[winner]),
        "count": len(many.bids),
        "share": whole_percent(many.share(ranked_by / many.bids)),
    }
    return _slide(now, "auction", choices, market.offers(one, winner, SMALL), **facts)


WORLD = "secret-pairs"
SMALLEST = on("chequerboard", "fm", model="fm", fields=2, dim=2)
EACH_HOUR = [{"change": ((0, 0), (1, hour))} for hour in HOURS]  # on a phone
EACH_COUNT = LESSONS["tfnet"].settings.replace(
    lineup=("tfnet",), seeds=1, sweep="slices", sweep_values=COUNTS
)

STEPS = (
    Beat(impression, "overview", SMALLEST, taps=EACH_HOUR),
    Beat(weights, "probe", on("chequerboard", "lr", model="lr", tab="table")),
    Beat(vectors, "overview", SMALLEST, taps=EACH_HOUR),
    Beat(
        nudge, "learning", on("chequerboard", frame=1), taps=[{"sgd_number": n} for n in range(4)]
    ),
    Beat(ring, "embeddings", wheel.RING, taps=[{"frame": step} for step in FRAMES]),
    Beat(clash, "bilinear", wheel.WHY_W, taps=[{"pair": pair} for pair in PAIRS]),
    Beat(matrix, "bilinear", wheel.WHY_W, taps=[{"turned": False}, {"turned": True}]),
    Beat(slices, "tfnet", EACH_COUNT, taps=[{"slices": m} for m in COUNTS]),
    Beat(
        gates,
        "senet",
        on("switch", "fibinet"),
        taps=[{"change": ((0, device),)} for device in (0, 1)],
    ),
    Beat(
        verdict,
        "train",
        on(WORLD, *RIVALS, "fibinet.all"),
        taps=[{"lineup": (rival, "fibinet.all")} for rival in RIVALS],
    ),
    replace(market.beat(auction, tab="auction"), taps=[{}] * 3),
)
