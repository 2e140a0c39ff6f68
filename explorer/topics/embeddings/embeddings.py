"""A field's values as points, and what the clicks say of those that lie close."""

from dataclasses import replace

import numpy as np

from explorer.draw.controls import select
from explorer.draw.figure import Figure
from explorer.draw.flow import START, column, either, row
from explorer.draw.part import Part
from explorer.draw.scene.actions import action
from explorer.draw.scene.scene import Scene
from explorer.draw.theme import number, percent
from explorer.draw.words import note
from explorer.models.names import model_name
from explorer.settings import ModelSettings
from explorer.topics.embeddings.field_map import FieldMap
from explorer.topics.embeddings.neighbours import Neighbours, of_one_frame, points_of

ALIKE = 0.3  # the least correlation of distance with gap that counts as a tendency


def embeddings(scene: Scene) -> Figure:
    values = FieldMap(scene, scene.settings.view.field)
    near, points = Neighbours(values), values.points(tappable=True)
    options = [(name, action(field=i)) for i, name in enumerate(scene.names.fields)]
    picker = select(scene.t("embeddings.field"), options, values.field, 210, prefix=40, marked=True)
    body = either(
        row(values.earlier(), points, near.part(52), gap=16, down=START),
        lambda: row(points, near.part(38), gap=16, down=START),
    )
    agreement = near.clicks.agreement(values.now)
    body.record(scene.t("embeddings.csv.agreement"), agreement)
    figure = scene.figure("embeddings", _compared(near), column(row(picker, _shown(values)), body))
    return replace(figure, headline=finding(near, agreement))


def finding(near: Neighbours, agreement: float) -> str:
    """The most that is true of the points on screen."""
    values, t, names = near.values, near.values.scene.t, near.values.scene.names
    if values.at_random:
        return t("embeddings.found.random")
    if values.ring is not None:
        return t("embeddings.found.ring" if values.ring else "embeddings.found.no_ring")
    if np.isnan(agreement):
        return t("embeddings.found.too_few")
    if not near.partner.values_differ:
        return t("embeddings.found.no_difference")
    nearest, farthest = near.gaps[[values.others[0], values.others[-1]]]
    key = "unlike" if agreement < ALIKE else "exception" if nearest >= farthest else "alike"
    said = {"by": names.field(near.by)[:30], "value": values.names[values.chosen][:30]}
    return t(f"embeddings.found.{key}", **said, r=number(agreement))


def _shown(values: FieldMap) -> Part:
    """The model, and whatever the picture leaves out."""
    scene, t, model = values.scene, values.scene.t, values.scene.settings.model
    usual = ModelSettings(model.model, model.dim, head=model.head)
    about = [model_name(t, model, [usual]), f"d = {model.dim}"]
    about += [t(f"embeddings.head.{model.head}")] * ("head" in scene.card.reads)
    said = [t("embeddings.model", model=" · ".join(about))]
    shown, count = len(values.commonest), len(values.seen)
    said += [t("embeddings.commonest", shown=shown, count=count)] * (shown < count)
    left_out = values.plane.left_out(values.film)
    if model.dim > 2:
        said.append(t("embeddings.flattened", share=percent(left_out[scene.frame])))
    part = note(" ".join(said), least=260)
    part.record(t("embeddings.csv.values"), [shown, count], t.items("figure.csv.values"))
    part.record(t("embeddings.csv.left_out"), left_out, replayed=True)
    return of_one_frame(part) if model.dim > 2 else part


def _compared(near: Neighbours) -> str:
    values, t = near.values, near.values.scene.t
    chosen = values.names[values.chosen][:30]
    if not values.others:
        return t("embeddings.alone", value=chosen)
    first, last = values.others[0], values.others[-1]
    said = {"value": chosen, "near": values.names[first][:30], "far": values.names[last][:30]}
    if first == last or np.isnan(near.gaps[[first, last]]).any():
        return t("embeddings.nearest", **said)
    gaps = {"near_gap": points_of(near.gaps[first]), "far_gap": points_of(near.gaps[last])}
    return t("embeddings.summary", by=values.scene.names.field(near.by)[:30], **said, **gaps)
