"""True pair strengths beside learned ones, on one scale."""

from collections.abc import Callable, Sequence

import numpy as np

from explorer.analysis.cache import analysed
from explorer.analysis.evidence import CANDIDATES, Survey, survey
from explorer.analysis.importance import control_gates
from explorer.analysis.pairs import recovery, strongest, true_strengths
from explorer.analysis.pairs_ceiling import beyond_pairs
from explorer.analysis.scoring import Report, first_seed_of, quiet, share
from explorer.data.dataset import Dataset, Pair, all_pairs
from explorer.data.names import Names
from explorer.draw import theme
from explorer.draw.cells import gauge, legend
from explorer.draw.chart import sample
from explorer.draw.controls import button, select
from explorer.draw.figure import Figure
from explorer.draw.flow import END, START, card, column, equals, row, sized, table
from explorer.draw.lettering import width_of
from explorer.draw.part import Part
from explorer.draw.pen import Action
from explorer.draw.scene.actions import action
from explorer.draw.scene.ceilings import Ceilings
from explorer.draw.scene.pictures import look
from explorer.draw.scene.pieces import held_back, pair_heat, pair_picker
from explorer.draw.theme import SMALL, Scale, number
from explorer.draw.triangle import ringed
from explorer.draw.words import label, note, text, title
from explorer.layers.base import SHUT
from explorer.models import MODELS
from explorer.models.fibinet.card import CARD as FIBINET
from explorer.models.names import model_name
from explorer.models.tfnet.card import CARD as TFNET
from explorer.settings import ModelSettings, Settings
from explorer.text import Text
from explorer.training.run import Run

LISTED = 3  # pairs named under a triangle
SIDE = 218
Click = Callable[[Pair], Action] | None


def untrained(t: Text) -> Part:
    return text(t("probe.untrained"), ink=theme.ORANGE, bold=True)


def compared(chosen: str, versus: str) -> tuple[str, str]:
    """Two different models."""
    if chosen != versus:
        return chosen, versus
    return FIBINET.id, TFNET.id if versus == FIBINET.id else versus


def model_picker(t: Text, offered: Sequence[str], chosen: str) -> Part:
    options, name = [(MODELS[one].title, action(model=one)) for one in offered], t("app.model")
    return select(
        name, options, offered.index(chosen), 170, prefix=width_of(name, SMALL), marked=True
    )


def pairs(
    t: Text,
    settings: Settings,
    dataset: Dataset,
    entries: Sequence[Run | ModelSettings],
    reveal_truth: bool = True,
    report: Report = quiet,
    opens: bool = False,
) -> Figure:
    """Any truth, then each run's first seed. An untrained model's settings give an empty triangle.

    With `opens`, a click on a pair opens its table, and a band below offers other models.
    """
    names, count = Names(dataset, t), len(dataset.fields)
    true = None if dataset.truth is None else true_strengths(dataset.truth, count)
    runs = {n: entry for n, entry in enumerate(entries) if isinstance(entry, Run)}
    surveys = {
        n: analysed(survey, first_seed_of(run), dataset, report=share(report, n, len(entries)))
        for n, run in runs.items()
    }
    scale = theme.gated(
        np.zeros(1) if true is None else true, *(s.strengths for s in surveys.values()), least=0.5
    )

    def click(**more: str) -> Click:
        return (lambda pair: action(pair=pair, tab="table", **more)) if opens else None

    models = [entry.key.model if isinstance(entry, Run) else entry for entry in entries]
    ceilings = Ceilings.of(dataset) if dataset.truth and dataset.truth.beyond_pairs else None
    cards = []
    if true is not None:
        cards.append(
            _truth(names, true, scale, click(), ceilings.key(t) if ceilings else None)
            if reveal_truth
            else held_back(t("probe.truth"), 300)
        )
    said, past_pairs_names = [], list[str]()
    for n, model in enumerate(models):
        name, result, opener = (
            model_name(t, model, models),
            surveys.get(n),
            click(**_choosing(model.model, [one.model for one in models])),
        )
        heading = row(sample(look(model)), label(name, 18, bold=True), gap=5, wraps=False)
        if result is None:
            grey = pair_heat(names, None, scale, name, side=SIDE, click=opener)
            cards.append(card(heading, grey, untrained(t)))
            continue
        auc = note(t("probe.pairs.auc", auc=runs[n].test_auc[0]))
        auc.record(t("train.test_auc"), runs[n].test_auc[0], [name])
        found = result.found if reveal_truth else []
        match = _match(t, name, result, true) if reveal_truth else None
        learned = pair_heat(
            names,
            result.strengths[None],
            scale,
            name,
            ringed(found),
            side=SIDE,
            click=opener,
            corner=match,
        )
        verdict = _verdict(names, result) if reveal_truth else None
        if verdict:
            said.append(_tally(verdict, t, name, result, dataset))
        past_pairs = analysed(beyond_pairs, first_seed_of(runs[n]), dataset)[0]
        past_pairs_names += [name] if past_pairs else []
        flag = text(t("probe.pairs.beyond"), SMALL, theme.PURPLE, bold=True) if past_pairs else None
        first_seed = runs[n].test_auc[:1].tolist()
        strip = row(sized(ceilings.strip(first_seed), 190), flag) if ceilings else None
        shown = [row(learned, verdict, gap=4, spread=True)] if true is None else [learned, verdict]
        cards.append(card(row(heading, auc, spread=True), strip, *shown, gap=6))
    hoped = 0 if true is None else np.count_nonzero(true)
    if said and max(hoped, *(len(s.found) for s in surveys.values())) >= CANDIDATES:
        said.append(t("probe.pairs.tested", most=CANDIDATES))
    if past_pairs_names:
        said.append(t("probe.pairs.tally_beyond", names=t("list.comma").join(past_pairs_names)))
    if said and ceilings:
        said.append(t("probe.pairs.threes"))
    if said and dataset.truth is not None and (caution := f"probe.caution.{dataset.name}") in t:
        said.append(t(caution))
    summary = " ".join(said) or t("probe.pairs.hidden" if runs else "probe.untrained")
    band = _band(names, settings.view.pair, models, runs) if opens else None
    key = _without_truth(t, dataset, scale) if true is None else None
    body = column(equals(*cards), key, band).record(
        t("figure.csv.sizes"), [count, len(names.pairs)], ["F", "q"]
    )
    caveat = "" if runs else t("probe.untrained")
    return Figure("pairs", summary, body, caveat=caveat, origin=names.origin({"F": count}))


def _choosing(model: str, both: Sequence[str]) -> dict[str, str]:
    """The settings that choose one of the two, and still compare it with the other."""
    kept = set(compared(model, both[-1])) == set(both)
    return {"model": model} if kept else {"model": model, "versus": both[0]}


def _without_truth(t: Text, dataset: Dataset, scale: Scale) -> Part:
    caution = f"probe.caution.{dataset.name}"
    return column(
        row(note(t("probe.pairs.strength")), legend(scale), gap=8),
        note(t("probe.pairs.real")),
        note(t(caution)) if caution in t and not dataset.private else None,
        gap=2,
    )


def _truth(names: Names, true: np.ndarray, scale: Scale, click: Click, key: Part | None) -> Part:
    t, dataset = names.t, names.dataset
    heading = row(title(t("probe.truth")), note(t("probe.pairs.strength")), spread=True)
    planted, findable = strongest(true), _findable(dataset)
    alone = [k for k in planted if k in findable]
    rings = ringed(alone, theme.TRUTH_DASH)
    drawn = pair_heat(
        names,
        true[None],
        scale,
        t("probe.truth"),
        rings,
        side=SIDE,
        click=click,
        corner=legend(scale),
    )
    more = len(planted) - len(alone)
    count = t("probe.pairs.alone" if more else "probe.pairs.planted", count=len(alone), q=len(true))
    with_third = note(t("probe.pairs.with_third", count=more)) if more else None
    if with_third:
        with_third.record(t("figure.csv.alone"), len(alone)).record(
            t("figure.csv.with_third"), more
        )
    said = text(count, 16, bold=True)
    said.record(t("figure.csv.planted"), len(planted))
    return card(
        heading,
        key and sized(key, height=20),
        drawn,
        column(said, _listed(names, alone, true), with_third, gap=0),
        gap=6,
    )


def _findable(dataset: Dataset) -> set[int]:
    """A pair that acts only along with a third field is true, but cannot be found."""
    truth, every = dataset.truth, all_pairs(len(dataset.fields))
    return {k for k, pair in enumerate(every) if truth and truth.acts_alone(*pair)}


def _listed(names: Names, places: Sequence[int], values: np.ndarray) -> Part:
    labels = names.pairs
    return table(
        [[label(labels[k]), text(number(values[k]))] for k in places[:LISTED]], "lr", gap=12
    )


def _match(t: Text, name: str, result: Survey, true: np.ndarray | None) -> Part | None:
    if true is None or not true.any():
        return None
    match = recovery(result.strengths, true).match
    share = text(f"{match:.0%}", 30, bold=True, name="match").record(
        t("probe.pairs.match"), match, [name]
    )
    return column(share, note(t("probe.pairs.match")), gap=0, across=END)


def _verdict(names: Names, result: Survey) -> Part:
    """Only what the held-out labels bear out is ringed and named."""
    t = names.t
    if result.found:
        said, more = (
            t("probe.pairs.found", count=len(result.found)),
            _listed(names, result.found, result.strengths),
        )
    else:
        why = "unproven" if result.strengths.any() else "additive"
        said, more = t("probe.pairs.none"), note(t(f"probe.pairs.{why}"))
    return column(text(said, 16, bold=True, name="found"), more, gap=0)


def _tally(part: Part, t: Text, name: str, result: Survey, dataset: Dataset) -> str:
    part.record(t("figure.csv.found"), len(result.found), [name])
    if not result.found:
        return t("probe.pairs.tally_none", model=name)
    if (truth := dataset.truth) is None:
        return t("probe.pairs.tally_real", model=name, count=len(result.found))
    every, findable = all_pairs(len(dataset.fields)), _findable(dataset)
    hits = len(findable.intersection(result.found))
    others = sum(not truth.strength(*every[k]) for k in result.found)
    part.record(t("figure.csv.hits"), hits, [name]).record(t("figure.csv.others"), others, [name])
    key = "probe.pairs.tally_others" if others else "probe.pairs.tally"
    return t(key, model=name, hits=hits, planted=len(findable), others=others)


def _model_pickers(t: Text, first: str, second: str) -> Part:
    def picker(name: str, setting: str, chosen: str, other: str) -> Part:
        offered, both = [one for one in MODELS if one != other], {"model": first, "versus": second}
        options = [(MODELS[one].title, action(**both | {setting: one})) for one in offered]
        return select(name, options, offered.index(chosen), 140, marked=True)

    return row(
        picker(t("app.model"), "model", first, second),
        picker(t("probe.pairs.versus"), "versus", second, first),
        gap=8,
    )


def _band(names: Names, pair: Pair, models: Sequence[ModelSettings], runs: dict[int, Run]) -> Part:
    """The other models, the way to any pair's table, and TFNet's control gates if it is shown."""
    t, labels, ids = names.t, names.pairs, [model.model for model in models]
    which = column(note(t("probe.pairs.compare")), _model_pickers(t, ids[0], ids[-1]), gap=3)
    opener = row(pair_picker(names, pair), button(t("probe.pairs.table"), action(tab="table")))
    opening = column(note(t("probe.pairs.open")), opener, gap=3)
    if TFNET.id not in ids:
        return card(row(which, opening, gap=24), tinted=True)
    choices, run = column(which, opening, gap=3), runs.get(ids.index(TFNET.id))
    heading = text(t("probe.pairs.control"), 16, bold=True, maths=True)
    if run is None or (gates := control_gates(run)) is None:
        return card(
            row(choices, column(heading, note(t("probe.untrained"))), gap=24, down=START),
            tinted=True,
        )
    gates, scale = gates[0], theme.gated(gates[0])
    closed, most_open = int((gates < SHUT).sum()), strongest(gates, 5)
    key = "probe.pairs.closed" if most_open else "probe.pairs.all_closed"
    said = note(t(key, closed=closed, q=len(gates), below=SHUT), most=240)
    said.record(t("figure.csv.closed"), closed, [f"g_c < {SHUT}"]).record("g_c", gates, labels)
    widest = [
        [
            label(labels[k], most=150),
            gauge(gates[k : k + 1], scale, 100, 14),
            text(number(gates[k])),
        ]
        for k in most_open
    ]
    parts = choices, column(heading, said), table(widest, "rlr", pitch=21)
    return card(row(*parts, gap=16, down=START, spread=True), tinted=True)
