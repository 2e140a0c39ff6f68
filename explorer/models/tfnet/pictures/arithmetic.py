"""One pair, worked through one of TFNet's slices."""

from explorer.draw import theme
from explorer.draw.controls import select
from explorer.draw.flow import CENTRE, column, row
from explorer.draw.part import Part
from explorer.draw.scene.actions import action
from explorer.draw.scene.pieces import block, block_legend, factor, worked_pair
from explorer.draw.scene.scene import Scene, frames
from explorer.draw.theme import each, number
from explorer.draw.words import label, sign, text
from explorer.layers.versions import as_ids
from explorer.models.tfnet.model import OpenPair, TfnetTrace


def open_pair(scene: Scene) -> OpenPair:
    ids = as_ids(scene.x[:, None])
    return scene.film(lambda m: m.tensor.open_pair(m.embedding(ids), scene.place))


def slice_pair(scene: Scene) -> Part:
    t, k, marked = scene.t, scene.settings.view.slice, (scene.settings.view.entry, None)
    outer, operating, terms = map(frames, open_pair(scene)[:3])
    scale = theme.signed(outer, operating[:, k], terms[:, k])
    score = frames(scene.trace(TfnetTrace).tensor.scores)[:, scene.place, k]
    options = [(t("tfnet.slice", k=n + 1), action(slice=n)) for n in range(terms.shape[1])]
    result = column(
        select(t("tfnet.which_slice"), options, k, 104),
        text(f"s_ij[{k + 1}]", maths=True),
        label(each(score), 30, bold=True, name="s_ij").record("s_ij", score, replayed=True),
        block_legend(scene, scale),
        across=CENTRE,
    )

    def working(r: int) -> list[str]:
        now = scene.frame
        products = (
            f"{factor(a)}·{factor(b)}"
            for a, b in zip(outer[now, r], operating[now, k, r], strict=True)
        )
        rows = terms[now, k].sum(axis=1)
        total = f"{' + '.join(map(factor, rows))} = {number(score[now], 3)}"
        return [
            f"{t('figure.entry.slice', k=r + 1)}: {' + '.join(products)} = {number(rows[r], 3)}",
            f"{t('tfnet.all_rows')}: s_ij[{k + 1}] = {total}",
        ]

    gated = block(operating[:, k], scale, f"T₁[{k + 1}] = g_a·T₂[{k + 1}]", mark=marked)
    summed = block(terms[:, k], scale, t("tfnet.terms"), mark=marked)
    steps = (
        row(block(outer, scale, "e_i e_jᵀ", mark=marked), sign("⊙"), gated, wraps=False),
        row(sign("="), summed, sign("Σ ="), result, wraps=False),
    )
    return worked_pair(
        scene, "s_ij[k] = e_iᵀ T₁[k] e_j", "slice", t("tfnet.scalar"), steps, working
    )
