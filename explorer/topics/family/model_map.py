"""The map of the models: who adds what to whom, and how each does in one world."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from explorer.data.dataset import Dataset
from explorer.draw import theme
from explorer.draw.arrows import arrow
from explorer.draw.controls import button
from explorer.draw.figure import Figure
from explorer.draw.flow import (
    START,
    card,
    clickable,
    column,
    either,
    painted,
    row,
    rule,
    sized,
)
from explorer.draw.part import Box, Part, space
from explorer.draw.pen import Pen, Rect
from explorer.draw.scene.actions import action
from explorer.draw.scene.ceilings import Ceilings
from explorer.draw.scene.pictures import pictures
from explorer.draw.scene.scene import Scene
from explorer.draw.theme import MUTED, PURPLE, SMALL, number
from explorer.draw.words import label, note, text, title
from explorer.models import MODELS
from explorer.models.counts import total
from explorer.models.identity import in_use
from explorer.text import Text
from explorer.topics.family.lineage import NEAR, descent, mapped, outcome, places
from explorer.topics.family.map_scores import MapScores

NODE, HEIGHT, GAP = 152, 78, 10  # a model's least width, its height, and the space under it
TALLEST = 478  # of the tree. More rows than fit in this become lower.
REACH = 104  # between two columns, for an arrow and its words
SHEET = 300  # the width of the chosen model's card
INDENT = 14  # for each ancestor, on a narrow screen


@dataclass(frozen=True, eq=False)
class Map:
    t: Text
    world: Dataset
    runs: Mapping[str, MapScores]  # by model
    chosen: Scene | None = None  # the model whose card is open
    scored: bool = True  # a lecture holds the AUCs back

    @cached_property
    def ceilings(self) -> Ceilings:
        return Ceilings.of(self.world)

    def is_open(self, name: str) -> bool:
        return self.chosen is not None and self.chosen.settings.model.model == name

    def idea(self, name: str) -> str:
        return self.t(f"family.model.{name}.idea")

    def node(self, name: str, height: float = HEIGHT) -> Part:
        t, run, called = self.t, self.runs[name], MODELS[name].title
        aucs = run.test_auc.tolist() if self.scored else []
        mlp = t("family.mlp" if "hidden" in in_use(run.key.model) else "family.no_mlp")
        mean = label(number(run.test_auc.mean()) if aucs else "?", bold=True, name=name)
        if aucs:
            seeds = [t("train.seed", seed=seed) for seed in run.key.seeds]
            lines = [[*aucs, run.test_auc.mean()]]
            mean.record(t("train.test_auc"), lines, [called], [*seeds, t("family.csv.mean")])
        inner = column(
            row(
                label(called, 16, bold=True),
                label(mlp, SMALL, MUTED),
                gap=2,
                spread=True,
                wraps=False,
            ),
            text(mapped()[name].formula, SMALL, MUTED, maths=True),
            row(self.ceilings.strip(aucs), mean, gap=6, wraps=False),
            gap=3,
        )

        def frame(pen: Pen, at: Rect) -> None:
            fill, edge = (theme.LILAC, PURPLE) if self.is_open(name) else (theme.WHITE, theme.RULE)
            pen.rect(at.inset(1), fill, stroke=edge, stroke_width=1.5, rx=9)

        padded = row(space(9), sized(inner, grows=True), space(9), gap=0, wraps=False)
        whole = painted(sized(padded, height=height, grows=True), under=frame)
        return clickable(whole, action(model=name), called)

    def tree(self) -> Part:
        where = places()
        columns, rows = (1 + max(place[k] for place in where.values()) for k in (0, 1))
        pitch = min(HEIGHT + GAP, (TALLEST + GAP) // rows)
        nodes = {name: self.node(name, pitch - GAP) for name in where}

        def lay(room: float) -> Box:
            width = (room - REACH * (columns - 1)) / columns

            def paint(pen: Pen, at: Rect) -> None:
                boxes = {
                    name: Rect(at.x + c * (width + REACH), at.y + r * pitch, width, pitch - GAP)
                    for name, (c, r) in where.items()
                }
                for name, box in boxes.items():
                    if parent := mapped()[name].parent:
                        _descends(pen, boxes[parent], box, self.idea(name))
                    nodes[name].lay(width).paint(pen, box)

            return Box(room, rows * pitch - GAP, paint)

        least = columns * NODE + (columns - 1) * REACH
        return Part(least, least, lay, True, [n for node in nodes.values() for n in node.numbers])

    def outline(self) -> Part:
        """The tree as an indented list. The chosen model's card opens in place."""

        def entry(name: str, depth: int) -> Part:
            parent = mapped()[name].parent
            step = parent and f"{MODELS[parent].title} → {MODELS[name].title}: {self.idea(name)}"
            node = column(text(step, SMALL) if step else None, self.node(name), gap=2)
            placed = row(space(INDENT * depth), sized(node, grows=True), gap=0, wraps=False)
            return column(placed, self.sheet() if self.is_open(name) else None, gap=4)

        return column(*(entry(*one) for one in descent()))

    def sheet(self) -> Part:
        """The chosen model: its idea, its picture, and all else that sets it apart."""
        assert self.chosen is not None
        t, model = self.t, self.chosen.settings.model
        lineage, words = mapped()[model.model], f"family.model.{model.model}"
        drawn = pictures(model.model)
        size = total(len(self.world.sizes), sum(self.world.sizes), model)
        parent = lineage.parent and MODELS[lineage.parent].title
        lineup = tuple(filter(None, (lineage.parent, model.model)))
        ways = {
            "inside": {"page": drawn.page},
            "code": {"page": "overview"} | action(stage=drawn.main_stage),
            "train": {"page": "train"} | action(lineup=lineup, sweep="none"),
        }
        here = action(data=self.world.name, model=model.model)
        return card(
            row(
                title(self.chosen.title), note(lineage.paper).record(lineage.paper, ""), spread=True
            ),
            text(t(f"{words}.about"), SMALL),
            note(t("family.differs", parent=parent, how=t(f"{words}.differs"))) if parent else None,
            rule(),
            drawn.detail(self.chosen) if drawn.detail else None,
            note(t("family.size", count=size)).record(t("train.parameters"), size),
            row(*(button(t(f"family.go.{way}"), here | to) for way, to in ways.items()), gap=4),
            tinted=True,
            gap=5,
        )

    def figure(self, controls: Part | None = None) -> Figure:
        t, seeds = self.t, len(next(iter(self.runs.values())).test_auc)
        dots = note(t("family.dots", seeds=seeds), least=300).record(t("train.csv.counts"), seeds)
        key = row(dots, self.ceilings.key(t), gap=16)
        sheet = sized(self.sheet(), SHEET, down=START) if self.chosen else None
        wide = row(column(self.tree(), key), sheet, gap=12, down=START)
        body = column(controls, either(wide, lambda: column(key, self.outline())))
        summary = outcome(t, self.world, self.runs) if self.scored else t("family.hidden")
        return Figure("family", summary, body.record(t("family.csv.near"), NEAR))


def choices(t: Text, worlds: Sequence[str], world: str, head: str) -> Part:
    """Which runs the map shows."""

    def group(said: str, name: str, options: Sequence[str], now: str) -> Part:
        buttons = (
            button(t(f"options.{name}.{one}"), action(**{name: one}), one == now) for one in options
        )
        return row(text(said, SMALL, MUTED), *buttons, gap=4)

    heads = group(t("family.head"), "head", ("deep", "shallow"), head)
    return row(group(t("family.on"), "data", worlds, world), heads, gap=32)


def _descends(pen: Pen, parent: Rect, child: Rect, idea: str) -> None:
    (x, y), from_y = child.centre, parent.centre[1]
    if parent.x == child.x:
        arrow(pen, (x, parent.bottom), (x, child.y))
        pen.text(x + 8, (parent.bottom + child.y) / 2, idea)
    else:
        bend = parent.right + 8
        arrow(pen, (parent.right, from_y), (bend, from_y), (bend, y), (child.x, y))
        pen.text((bend + child.x) / 2, y - 13, idea, anchor="middle", room=child.x - bend - 2)
