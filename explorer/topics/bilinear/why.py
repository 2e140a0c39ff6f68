"""Why W? The truth's tables, beside those that a dot product and W can learn."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from explorer.analysis.value_tables import Cells, explained, pair_table, true_table
from explorer.data.dataset import Pair
from explorer.data.worlds import WHEEL
from explorer.draw import theme
from explorer.draw.cells import legend
from explorer.draw.controls import button
from explorer.draw.figure import Figure
from explorer.draw.flow import END, START, card, clickable, column, either, row, sized
from explorer.draw.part import Part
from explorer.draw.scene.actions import action, edit
from explorer.draw.scene.pieces import opens_pair, pair_picker
from explorer.draw.scene.scene import Scene
from explorer.draw.scene.value_tables import (
    Table,
    about_truth,
    against_truth,
    left_out,
    logit_key,
    truth_table,
    value_tables,
)
from explorer.draw.theme import INK, PURPLE, SMALL, Scale, number
from explorer.draw.words import label, note, text
from explorer.models.fibinet.pictures.arithmetic import cross_pair
from explorer.topics.bilinear.turning import turning
from explorer.topics.rival import Rivals
from explorer.training.metrics import ceiling

RULES = {(0, 1): "page_ad", (1, 2): "ad_button", (0, 2): "page_button"}  # of the colour wheel
MARKS = {"right": 0.75, "partly": 0.3, "missed": -0.5, "wrong": -np.inf}  # the least `explained`
TIGHT, ROOMY = 2, 4  # d: a dot product can follow the wheel's rules at the second only
SHORT = 0.02  # of AUC, below the ceiling
Judge = Callable[[Scene, str, np.ndarray, np.ndarray | None], Part | None]


class Learned(NamedTuple):
    """What one pair adds to the logit, [frame, left, right]."""

    cells: Cells
    true: np.ndarray | None  # [left, right]
    dot: np.ndarray
    with_w: np.ndarray

    @staticmethod
    def of(both: Rivals, pair: Pair) -> "Learned":
        cells, place = Cells.of(both.scene.dataset, pair), both.scene.pairs[pair]
        with_w, dot = (
            pair_table(one.models, cells, lambda m, e: cross_pair(m, place, e).pairs[:, 0].sum(1))
            for one in both
        )
        return Learned(cells, true_table(both.scene.dataset, cells), both.in_step(dot), with_w)

    @property
    def arrays(self) -> list[np.ndarray]:
        return [one for one in (self.true, self.dot, self.with_w) if one is not None]


def why(both: Rivals) -> Figure:
    """Both are shallow and have no SENET. The rival has no W."""
    scene, t, model = both.scene, both.scene.t, both.scene.settings.model
    on_wheel = scene.dataset.name == WHEEL and scene.pair in RULES
    reason = text(t("bilinear.why.reason")) if on_wheel and model.dim <= TIGHT else None
    words = column(verdict(both), _stuck(both) or reason, other_cure(scene), gap=4)
    if on_wheel:
        left, right = three_rules(both), column(words, turning(scene, 300), gap=8)
    else:
        left, right = column(one_pair(both), words, gap=14), turning(scene, 380)
    summary = t("bilinear.why.summary", d=model.dim, mode=t(f"bilinear.mode.{model.sharing}"))
    body = row(sized(left, 566, down=START), sized(right, 394, down=START), gap=20, down=START)
    return scene.figure("why-w", summary, body)


def _stuck(both: Rivals) -> Part | None:
    """Any sharing mode can follow the wheel, so a run that does not is no evidence against W."""
    scene = both.scene
    able = scene.dataset.name == WHEEL and scene.settings.model.dim >= TIGHT
    if not (able and both.aucs and (top := ceiling(scene.dataset)) and both.aucs[1] < top - SHORT):
        return None
    again = button(scene.t("bilinear.why.reseed"), edit("seed", "step", 1))
    return row(text(scene.t("bilinear.why.stuck"), least=220, most=270), again)


def three_rules(both: Rivals) -> Part:
    """On the colour wheel: each rule, with its table as it is and as each model learned it."""
    scene, t = both.scene, both.scene.t
    found = [Learned.of(both, pair) for pair in RULES]
    scale = theme.signed(*(array for one in found for array in one.arrays))

    def line(one: Learned, first: bool) -> Part:
        pair, name = one.cells.pair, scene.names.pair(one.cells.pair)
        shown = _tables(scene, one, scale, _mark)
        tables = value_tables(
            scene.names, one.cells, *shown, side=122, least=64, headed=first, prefix=f"{name}: "
        )
        said = text(t(f"bilinear.why.rule.{RULES[pair]}"), bold=True, least=80)
        sides = note(t(f"bilinear.why.sides.{RULES[pair]}"), least=80)
        rule = card(row(said, sides, gap=6), chosen=pair == scene.pair)
        rule = clickable(rule, opens_pair(pair), name)
        key = column(note(t("bilinear.why.key")), legend(scale), gap=2) if first else None
        beside = sized(column(key, sized(rule, height=140, down=START), gap=14), 116)
        wide = row(beside, sized(tables, 442), down=END, wraps=False)
        return either(
            wide, lambda: column(logit_key(scene, scale) if first else None, rule, tables)
        )

    return column(*(line(one, one is found[0]) for one in found), gap=4)


def one_pair(both: Rivals) -> Part:
    scene, one = both.scene, Learned.of(both, both.scene.pair)
    scale = theme.signed(*one.arrays)
    return column(
        row(pair_picker(scene.names, scene.pair), logit_key(scene, scale), spread=True),
        value_tables(scene.names, one.cells, *_tables(scene, one, scale, against_truth), side=160),
        about_truth(scene),
        left_out(scene.names, one.cells),
    )


def _tables(scene: Scene, one: Learned, scale: Scale, judge: Judge) -> list[Table]:
    learned = {scene.t("bilinear.why.dot"): one.dot, scene.t("bilinear.why.with_w"): one.with_w}
    truth = [] if one.true is None else [truth_table(scene, one.true, scale)]
    return truth + [
        Table(name, film, scale, judge(scene, name, film, one.true))
        for name, film in learned.items()
    ]


def grades(film: np.ndarray, true: np.ndarray | None) -> list[str]:
    """For each frame, the key in MARKS that says how the table follows the truth."""
    assert true is not None
    found = explained(film, true)
    return [next(mark for mark, least in MARKS.items() if r >= least) for r in found]


def _mark(scene: Scene, name: str, film: np.ndarray, true: np.ndarray | None) -> Part:
    said = [scene.t(f"bilinear.why.mark.{mark}") for mark in grades(film, true)]
    return label(said, SMALL, INK, name="mark")


def verdict(both: Rivals) -> Part | None:
    if both.aucs is None:
        return None
    t, (dot, with_w) = both.scene.t, both.aucs
    facts = {"d": both.scene.settings.model.dim, "dot": number(dot), "with_w": number(with_w)}
    said = text(t(f"bilinear.why.verdict.{both.outcome}", **facts), 16, PURPLE, bold=True)
    return said.record(
        t("values.auc"), both.aucs, [t("bilinear.why.dot"), t("bilinear.why.with_w")]
    )


def other_cure(scene: Scene) -> Part:
    t, other = scene.t, ROOMY if scene.settings.model.dim < ROOMY else TIGHT
    offer = button(t("bilinear.why.try", d=other), action(dim=other))
    said = t("bilinear.why.cure" if other == ROOMY else "bilinear.why.cured")
    return row(text(said), offer.record("d", other, [t("app.try")]))
