"""AFM's diagram, and its triangle of attention."""

from explorer.draw import theme
from explorer.draw.figure import Figure
from explorer.draw.flow import row
from explorer.draw.part import Part
from explorer.draw.scene import details
from explorer.draw.scene.overview import Stages, overview
from explorer.draw.scene.pictures import Pictures
from explorer.draw.scene.pieces import after, block, scalar, worked_pair
from explorer.draw.scene.scene import Scene, frames
from explorer.draw.theme import Look
from explorer.models.afm.model import AfmTrace


def diagram(scene: Scene) -> Figure:
    t, trace, k = scene.t, scene.trace(AfmTrace), scene.place
    products, a, weighted = map(frames, (trace.products, trace.attention, trace.weighted))

    def later(stages: Stages) -> list[Part]:
        under = t("afm.attention_note", q=len(scene.pairs), total=theme.number(a[-1].sum()))
        title = stages.heading(t("afm.attention"), under, "attention")
        pairs = stages.by_pair(title, a[:, :, None, None], scale=theme.gated(a, least=0))
        return [
            pairs.record("a", a[-1], scene.names.pairs).record("Σ a", a[-1].sum()),
            stages.pooled(t("afm.pooled"), "d", trace.pooled, t("afm.pooled")),
            stages.branches(
                {"afm.from_pairs": trace.crossed, "overview.from_values": trace.linear}
            ),
        ]

    scale = theme.signed(products[:, k])
    steps = [
        block(products[:, k], scale, "e_i ⊙ e_j"),
        after("×", scalar("a_ij", a[-1, k], 3)),
        after("=", block(weighted[:, k], scale, t("afm.share"))),
    ]
    opened = worked_pair(scene, "a_ij (e_i ⊙ e_j)", "pool", t("afm.remark"), [row(*steps, gap=12)])
    return overview(
        scene, lambda stages: [stages.embeddings(trace.embeddings)], later, opened=opened
    )


def detail(scene: Scene) -> Part:
    a = frames(scene.trace(AfmTrace).attention)[-1]
    said = scene.t("afm.detail", total=theme.number(a.sum()))
    return details.by_pair(scene, said, a, theme.gated(a, least=0))


PICTURES = Pictures(
    look=Look("#00838F", "triangle-down"),
    diagram=diagram,
    detail=detail,
    terms=("embedding", "pair", "hadamard", "attention", "softmax", "linear"),
    code={
        "embed": (":e",),
        "attention": ("PairAttention.forward", ":products", ":a"),
        "pool": (":weighted", ":pooled"),
        "head": (":crossed",),
        "logit": (":return",),
    },
)
