"""TFNet's slices, with what each says of one pair."""

import math

from explorer.draw import theme
from explorer.draw.cells import legend, matrix
from explorer.draw.figure import WIDTH, Figure
from explorer.draw.flow import CENTRE, centred, clickable, column, equals, outlined, row, table
from explorer.draw.part import Part
from explorer.draw.scene.actions import action
from explorer.draw.scene.scene import Scene, frames
from explorer.draw.theme import INK, MUTED, PURPLE, each, number
from explorer.draw.words import label, note, text, title
from explorer.models.tfnet.model import TFNet, TfnetTrace
from explorer.models.tfnet.pictures.arithmetic import slice_pair

DEPTH = 320  # of all the slices


def slices(scene: Scene) -> Figure:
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
        chosen = k == scene.settings.view.slice
        below = table(working, "rr", gap=6)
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
        slice_pair(scene),
    )
