"""One pair, worked through: p_ij = (e_i W) ⊙ e_j."""

import numpy as np
from torch import Tensor

from explorer.draw import theme
from explorer.draw.flow import CENTRE, column, row, table
from explorer.draw.part import Part, drawn
from explorer.draw.pen import Pen, Rect
from explorer.draw.scene.pieces import block, block_legend, factor, worked_pair
from explorer.draw.scene.scene import Scene, frames
from explorer.draw.theme import number
from explorer.draw.words import sign
from explorer.layers.plain import pair_indices
from explorer.layers.versions import altered
from explorer.models.fibinet.formulas import gated_w, plain_w, sets_of_w
from explorer.models.fibinet.model import Bilinear, BilinearTrace, FiBiNet, FibinetTrace
from explorer.settings import ModelSettings


def gated_only(model: ModelSettings) -> bool:
    """Pictures of W follow the plain path, unless only the gated one has a W."""
    return gated_w(model) and not plain_w(model)


def layer_of(scene: Scene, model: FiBiNet) -> Bilinear:
    return (gated_only(scene.settings.model) and model.gated_bilinear) or model.bilinear


def cross_pair(model: FiBiNet, place: int, e: Tensor) -> BilinearTrace:
    """The plain path for one pair alone, from its two embeddings [batch, 2, d]."""
    (i, j), layer = pair_indices(2), model.bilinear
    return altered(layer, i=i, j=j, owner=layer.owner[place, None]).trace(e)


def through_w(scene: Scene) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The layer's vectors [frame, field, d], and the chosen pair's two results [frame, d]."""
    trace = scene.trace(FibinetTrace)
    vectors, crossed = trace.embeddings, trace.plain
    if trace.senet is not None and gated_only(scene.settings.model):
        vectors, models = trace.senet.reweighted, scene.models.of(FiBiNet)
        inputs = iter(vectors)
        crossed = models.each(lambda m: layer_of(scene, m).trace(next(inputs)))
    projected, pairs = (frames(part)[:, scene.place] for part in crossed)
    return frames(vectors), projected, pairs


def matrix_of(scene: Scene) -> np.ndarray:
    """The chosen pair's W, [frame, d, d]."""

    def look(model: FiBiNet) -> Tensor:
        layer = layer_of(scene, model)
        return layer.weight[layer.owner[scene.place]]

    return scene.film(look).numpy()


def matrix_name(scene: Scene, learned: bool = True) -> str:
    model = scene.settings.model
    key = f"bilinear.matrix.{model.sharing if learned and sets_of_w(model) else 'off'}"
    return scene.t(key, field=scene.names.field(scene.pair[0]), pair=scene.names.pair(scene.pair))


def steps(e_i: Part, w: Part, projected: Part, e_j: Part, p: Part) -> tuple[Part, Part]:
    """e_i × W, and then that result ⊙ e_j."""
    factors = table([[sign("="), projected], [sign("⊙"), e_j]], "cc", gap=6, pitch=76)
    return (
        row(e_i, sign("×"), w, wraps=False),
        row(factors, drawn(18, 120, _brace), p, gap=6, wraps=False),
    )


def _brace(pen: Pen, at: Rect) -> None:
    arm = at.height / 2 - 19
    path = f"M{at.x:.1f} {at.y:.1f}q9 0 9 10v{arm}l9 9-9 9v{arm}q0 10-9 10"
    pen.add("path", d=path, fill="none", stroke=theme.MUTED)


def bilinear_pair(scene: Scene) -> Part:
    (i, j), w, (e, projected, p) = scene.pair, matrix_of(scene), through_w(scene)
    gated = gated_only(scene.settings.model)
    e_i, e_j, p_ij = ("v_i", "v_j", "q_ij") if gated else ("e_i", "e_j", "p_ij")
    scale = theme.signed(e[:, [i, j]], w, projected, p)
    entry, now = scene.settings.view.entry, scene.frame

    def working(k: int) -> list[str]:
        terms = (f"{factor(a)}·{factor(b)}" for a, b in zip(e[now, i], w[now, :, k], strict=True))
        mixed, result = projected[now, k], number(p[now, k], 3)
        return [
            f"({e_i} W)[{k + 1}] = {' + '.join(terms)} = {number(mixed, 3)}",
            f"{p_ij}[{k + 1}] = {factor(mixed)}·{factor(e[now, j, k])} = {result}",
        ]

    blocks = steps(
        block(e[:, i], scale, e_i, under=scene.value(i)),
        block(w, scale, "W", matrix_name(scene), mark=(None, entry)),
        block(projected, scale, f"{e_i} W", mark=(None, entry)),
        block(e[:, j], scale, e_j, under=scene.value(j), mark=(None, entry)),
        column(
            block(p, scale, p_ij, mark=(None, entry)), block_legend(scene, scale), across=CENTRE
        ),
    )
    remark = scene.t("bilinear.gated_only" if gated else "bilinear.vector")
    return worked_pair(scene, f"{p_ij} = ({e_i} W) ⊙ {e_j}", "bilinear", remark, blocks, working)
