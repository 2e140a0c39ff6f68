"""FiBiNet as one diagram: its two paths, and where they meet."""

from explorer.draw import theme
from explorer.draw.arrows import arrow, branching, downwards, rightwards
from explorer.draw.cells import gauge, legend
from explorer.draw.figure import Figure
from explorer.draw.flow import CENTRE, END, centred, column, equals, row, sized, table
from explorer.draw.part import Part, drawn
from explorer.draw.pen import Pen, Rect
from explorer.draw.scene import details
from explorer.draw.scene.overview import Stages, overview
from explorer.draw.scene.pictures import Pictures
from explorer.draw.scene.scene import Scene, frames
from explorer.draw.theme import MUTED, SMALL, Look
from explorer.draw.words import label, link, note, text, tight
from explorer.models.fibinet.model import FibinetTrace, SenetTrace
from explorer.models.fibinet.pictures.arithmetic import bilinear_pair

SIDE, LANE = 126, 172  # of a path's triangle, and the height of the path
PLAIN_LANE = 206  # with room for words


def diagram(scene: Scene) -> Figure:
    t, trace = scene.t, scene.trace(FibinetTrace)
    size = t("overview.pair_count", q=len(scene.pairs), d=scene.settings.model.dim)

    def later(stages: Stages) -> list[Part]:
        head = stages.head(trace.head, scene.formula("2·q·d" if trace.senet else "q·d").value)
        if trace.senet is not None:
            return _paths(stages, trace, head, stages.detail(note(size, 100, 130)))
        p = frames(trace.plain.pairs)
        title = stages.heading(t("overview.pairs"), size, "plain", "bilinear")
        pairs = stages.by_pair(title, p[:, :, None], note(t("overview.off")))
        return [pairs.record("p", p[-1], scene.names.pairs), head]

    return overview(
        scene,
        lambda stages: [stages.embeddings(trace.embeddings)],
        later,
        trace.linear,
        bilinear_pair(scene),
    )


def _gates(stages: Stages, senet: SenetTrace) -> Part:
    scene, gates = stages.scene, frames(senet.gates)
    scale, pitch = theme.gated(gates), min(28, 132 / len(stages.fields))
    lines = [
        [
            tight(label(scene.names.field(i), SMALL, MUTED, most=60)),
            gauge(gates[:, i], scale, 48, 12),
            stages.detail(tight(label(theme.each(gates[:, i]), SMALL, name=f"gate {i}"))),
        ]
        for i in stages.fields
    ]
    shape = f"{scene.count} → {scene.symbols['k']} → {scene.count}"
    title = stages.heading(scene.t("overview.gates"), shape, "gates", "senet")
    return column(title, table(lines, "rlr", pitch=max(pitch, 15.5), gap=4), gap=0).record(
        "a", gates[-1], scene.names.fields
    )


def _paths(stages: Stages, trace: FibinetTrace, head: Part, size: Part | None) -> list[Part]:
    assert trace.senet is not None and trace.gated is not None
    scene, t = stages.scene, stages.scene.t
    p, q = frames(trace.plain.pairs), frames(trace.gated)
    scale, lane = theme.signed(p, q), LANE if stages.arithmetic else PLAIN_LANE
    key = stages.detail(legend(scale, 88))

    def title(stage: str) -> Part:
        name = t(f"overview.{stage}")
        if stages.arithmetic:
            return stages.coded(link(name, "bilinear"), stage, name)
        return column(link(name, "bilinear"), note(t(f"overview.does.{stage}"), 150), gap=0)

    plain, gated = (
        column(
            title(stage),
            stages.boxes(values[:, :, None], scale, side=SIDE, rows="diagonal"),
            gap=0,
        ).record(name, values[-1], scene.names.pairs)
        for stage, name, values in (("plain", "p", p), ("gated", "q", q))
    )
    gates, unchanged = (
        _gates(stages, trace.senet),
        text(t("overview.unchanged"), 15, MUTED, across=CENTRE),
    )
    if not stages.wide:
        passing = column(unchanged, downwards(144), across=CENTRE)
        lanes = [[passing, column(gates, downwards(), across=CENTRE, gap=2)], [plain, gated]]
        rows = [equals(*map(centred, one), gap=4, wraps=False) for one in lanes]
        start = centred(text(t("overview.two_paths"), 17, bold=True))
        return [
            column(
                start,
                branching(),
                *rows,
                row(key, size),
                branching(joins=True),
                centred(head),
                gap=4,
            )
        ]

    def fork(pen: Pen, at: Rect) -> None:
        above, below = (56, 42) if stages.arithmetic else (74, 24)
        pen.line((at.x, at.y + above), (at.x, at.bottom - below), stroke=MUTED, stroke_width=1.5)
        arrow(pen, (at.x, at.y + 1.5 * lane), (at.right, at.y + 1.5 * lane))
        pen.line(
            (at.x, at.y + lane / 2), (at.right, at.y + lane / 2), stroke=MUTED, stroke_width=1.5
        )

    def join(pen: Pen, at: Rect) -> None:
        for y in (at.y + lane / 2, at.y + 1.5 * lane):
            arrow(
                pen,
                (at.x, y),
                (at.x + 6, y),
                (at.x + 6, at.y + lane + 8),
                (at.right, at.y + lane + 8),
            )

    above, below = (
        sized(unchanged, height=lane / 2 - 5, down=END),
        column(size, key, gap=0),
    )
    passing = sized(column(above, rightwards(), below, gap=0, across=CENTRE), height=lane, down=0)
    lanes = [[passing, plain], [row(gates, rightwards(), gap=2, wraps=False), gated]]
    both = row(
        drawn(14, 2 * lane, fork),
        table(lanes, "ll", pitch=lane, gap=2),
        drawn(20, 2 * lane, join),
        gap=0,
        down=0,
        wraps=False,
    )
    return [both, head]


def detail(scene: Scene) -> Part:
    t, senet = scene.t, scene.trace(FibinetTrace).senet
    if senet is None:
        return note(t("senet.off"))
    a = frames(senet.gates)[-1]
    gates = {scene.names.field(i): float(a[i]) for i in scene.window()}
    said = t("senet.detail", total=theme.number(a.sum()))
    return details.bars(said, gates, theme.gated(a).high, ".2f")


LOOKS = {
    "all": Look("#009E73", "circle"),
    "each": Look("#3D9BD6", "square"),
    "interaction": Look("#E69F00", "diamond"),
}

PICTURES = Pictures(
    look=LOOKS["all"],
    mode_looks=LOOKS,
    diagram=diagram,
    detail=detail,
    page="bilinear",
    terms=("embedding", "pair", "gate", "bilinear", "hadamard", "mlp"),
    layer="bilinear",
    code={
        "embed": (":e",),
        "gates": ("Senet.trace",),
        "squeeze": ("Senet.trace:z",),
        "excite": ("Senet.trace:hidden",),
        "gate": ("Senet.trace:a",),
        "scaled": ("Senet.trace:return",),
        "plain": ("Bilinear.trace", ":plain"),
        "gated": (":senet", ":gated"),
        "bilinear": ("Bilinear.trace",),
        "head": (":paths", ":head"),
        "logit": (":linear", ":logit"),
    },
)
