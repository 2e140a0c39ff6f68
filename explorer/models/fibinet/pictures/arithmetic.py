"""One pair, worked through: FiBiNet's (e_i W) ⊙ e_j, and TFNet's outer product ⊙ slice."""

from collections.abc import Sequence

import numpy as np

from explorer.draw import theme
from explorer.draw.canvas import NUMBER_FITS, Band, Panel
from explorer.draw.theme import MUTED, RULE, number
from explorer.scene.actions import action
from explorer.scene.scene import Scene, frames, pair_picker
from explorer.scene.versions import as_ids

HEIGHT = 180
SIDE = 144  # of a matrix
MIDDLE = 100


def matrix_name(scene: Scene, pair: tuple[int, int]) -> str:
    model = scene.settings.model
    key = f"bilinear.matrix.{model.sharing if model.bilinear else 'off'}"
    return scene.t(key, field=scene.names.field(pair[0]), pair=scene.names.pair(pair))


def _title(scene: Scene, width: float, equation: str, note: str) -> Panel:
    panel = Panel(width, HEIGHT)
    pair_picker(panel, 14, 14, width - 26, scene.names, scene.pair)
    values = " × ".join(scene.value(i) for i in scene.pair)
    panel.text(15, 60, values, 15, MUTED, room=width - 26)
    scene.record(panel)
    panel.text(15, 94, equation, 19, maths=True)
    panel.paragraph(15, 130, width - 26, note, maths=True)
    return panel


def _block(
    panel: Panel,
    x: float,
    values: np.ndarray,
    scale: theme.Scale,
    name: str,
    caption: str | None = None,
    middle: float = MIDDLE,
) -> None:
    """A vector [frame, d] or a matrix [frame, d, d], centred in its slot, under its name."""
    cell = min(48, SIDE / values.shape[-1])
    grid, high = (values, cell) if values.ndim == 3 else (values[:, None], max(cell, 30))
    left, top = x + (SIDE - cell * grid.shape[2]) / 2, middle - high * grid.shape[1] / 2
    text, centre = caption or name, x + SIDE / 2
    if (
        cell < NUMBER_FITS
    ):  # With no numbers to read, a small block would be blank on a shared scale.
        scale = theme.signed(values)
        text += f"  ±{scale.high:.2g}"
    panel.cells(left, top, grid, scale, cell, high, name)
    panel.rect(
        left - 1, top - 1, cell * grid.shape[2] + 1, high * grid.shape[1] + 1, "none", stroke=RULE
    )
    panel.text(centre, top - 13, text, 15, anchor="middle", room=SIDE + 60, maths=caption is None)


def _legend(panel: Panel, x: float, scale: theme.Scale, scene: Scene) -> None:
    if SIDE / scene.settings.model.dim >= NUMBER_FITS:
        panel.legend(x, 142, 100, scale)


def _sign(panel: Panel, x: float, sign: str, y: float = MIDDLE) -> None:
    panel.text(x, y, sign, 20, MUTED, anchor="middle")


def bilinear_band(scene: Scene) -> Band:
    (i, j), place = scene.pair, scene.pairs[scene.pair]
    e, w = frames(scene.trace.embeddings), scene.matrix
    projected = frames(scene.trace.plain.projected)[:, place]
    p = frames(scene.trace.plain.pairs)[:, place]
    scale = theme.signed(e[:, [i, j]], w, projected, p)
    note = scene.t("bilinear.vector", d=scene.settings.model.dim)
    title = _title(scene, 256, "p_ij = (e_i W) ⊙ e_j", note)

    left = Panel(336, HEIGHT)
    _block(left, 6, e[:, i], scale, "e_i")
    left.text(78, 136, scene.value(i), fill=MUTED, anchor="middle", room=SIDE)
    _sign(left, 164, "×")
    _block(left, 178, w, scale, "W", matrix_name(scene, scene.pair))

    right = Panel(388, HEIGHT)
    _sign(right, 12, "=", 56)
    _block(right, 32, projected, scale, "e_i W", middle=56)
    _sign(right, 52, "⊙", 97)
    _block(right, 32, e[:, j], scale, "e_j", middle=132)
    right.text(104, 166, scene.value(j), fill=MUTED, anchor="middle", room=SIDE)
    right.add("path", d="M186 40q10 0 10 10v40l9 10-9 10v30q0 10-10 10", fill="none", stroke=MUTED)
    _block(right, 220, p, scale, "p_ij")
    _legend(right, 242, scale, scene)
    return Band([title, left, right])


def slice_band(scene: Scene) -> Band:
    place, k, tensor = scene.pairs[scene.pair], scene.settings.view.slice, scene.trace.tensor
    ids = as_ids(scene.x[:, None])
    opened = scene.models.each(lambda model: model.tensor.open_pair(model.embedding(ids), place))
    outer, operating, terms = (frames(part) for part in opened)
    scale = theme.signed(outer, operating[:, k], terms[:, k])
    title = _title(scene, 256, "s_ij[k] = e_iᵀ T₁[k] e_j", scene.t("tfnet.scalar"))

    left = Panel(336, HEIGHT)
    _block(left, 6, outer, scale, "e_i e_jᵀ")
    _sign(left, 164, "⊙")
    _block(left, 178, operating[:, k], scale, f"T₁[{k + 1}] = g_a·T₂[{k + 1}]")

    right = Panel(388, HEIGHT)
    _sign(right, 12, "=")
    _block(right, 32, terms[:, k], scale, scene.t("tfnet.terms"))
    slices = [scene.t("tfnet.slice", k=n + 1) for n in range(scene.settings.model.slices)]
    options = [(text, action(slice=n)) for n, text in enumerate(slices)]
    right.select((242, 14, 112, 30), scene.t("tfnet.which_slice"), options, k)
    right.text(190, MIDDLE, "Σ =", 20, MUTED)
    score = frames(tensor.scores)[:, place, k]
    right.text(298, 68, f"s_ij[{k + 1}]", 15, anchor="middle", maths=True)
    right.text(298, MIDDLE, each(score), 30, anchor="middle", bold=True, name="s_ij")
    right.record("s_ij", score, replayed=True)
    _legend(right, 248, scale, scene)
    return Band([title, left, right])


def each(values: Sequence[float] | np.ndarray, digits: int = 2) -> list[str]:
    """A number, for each frame."""
    return [number(value, digits) for value in values]
