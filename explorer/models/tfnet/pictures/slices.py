"""TFNet's slices, and one pair worked through one of them."""

import math

from explorer.draw import theme
from explorer.draw.cells import legend, matrix
from explorer.draw.controls import select
from explorer.draw.figure import WIDTH, Figure
from explorer.draw.flow import CENTRE, centred, clickable, column, equals, outlined, row, table
from explorer.draw.part import Part
from explorer.draw.theme import INK, MUTED, PURPLE, each, number
from explorer.draw.words import label, note, sign, text, title
from explorer.models.tfnet.model import OpenPair, TFNet, TfnetTrace
from explorer.scene.actions import action
from explorer.scene.pieces import block, block_legend, factor, worked_pair
from explorer.scene.scene import Scene, frames
from explorer.scene.versions import as_ids

DEPTH = 320  # of all the slices


def slices(scene: Scene, opened: bool = True, scored: bool = True) -> Figure:
    """Each slice, with what it says of the chosen pair."""
    t, tensor, model = scene.t, scene.trace(TfnetTrace).tensor, scene.settings.model
    weights = scene.models.of(TFNet).each(lambda m: m.tensor.slices).numpy()
    ungated, gate, score = (
        frames(part)[:, scene.place] for part in (tensor.ungated, tensor.adaptive, tensor.scores)
    )
    scale, lines = theme.signed(weights), 1 if model.slices <= 8 else 2
    columns = math.ceil(model.slices / lines)
    size = 18 if columns <= 5 else theme.SMALL
    side = min(WIDTH / columns - 16, DEPTH / lines - 5.2 * size - 14 * lines, 72 * model.dim)

    def tile(k: int) -> Part:
        name = f"T₂[{k + 1}]"
        cells = matrix(weights[:, k], scale, side, name=name)
        cells = clickable(cells, action(slice=k), t("tfnet.slice", k=k + 1), focus=False)
        working = [
            [
                text(said, max(theme.SMALL, size - 2), MUTED, maths=True),
                label(each(values[:, k]), size, ink, bold=values is score),
            ]
            for said, values, ink in (
                ("e_iᵀ T₂ e_j", ungated, INK),
                (t("tfnet.times_gate"), gate, PURPLE),
                ("= s_ij", score, INK),
            )
        ]
        chosen = opened and k == scene.settings.view.slice
        below = table(working, "rr", gap=6) if scored else None
        return centred(
            column(text(name, size), outlined(cells, chosen), below, gap=4, across=CENTRE)
        )

    tiles = equals(*map(tile, range(model.slices)), most=columns, gap=10)
    for name, values in (("e_iᵀ T₂ e_j", ungated), ("g_a", gate), ("s_ij", score)):
        tiles.record(name, values, replayed=True)
    best = int(gate[scene.frame].argmax())
    return scene.figure(
        "slices",
        t(
            "tfnet.summary",
            pair=scene.names.pair(scene.pair),
            k=best + 1,
            gate=number(gate[scene.frame, best]),
        ),
        row(title(t("tfnet.slices")), note(t("tfnet.slices_note")), legend(scale), gap=16),
        tiles,
        slice_pair(scene) if opened else None,
    )


def open_pair(scene: Scene) -> OpenPair:
    ids = as_ids(scene.x[:, None])
    return scene.models.of(TFNet).each(lambda m: m.tensor.open_pair(m.embedding(ids), scene.place))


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
