"""One pair's interaction, at each stop on the way from FM through FiBiNet to TFNet."""

from functools import partial

import numpy as np

from explorer.draw import theme
from explorer.draw.cells import fill, matrix, vector
from explorer.draw.figure import Figure
from explorer.draw.flow import (
    CENTRE,
    START,
    card,
    centred,
    clickable,
    column,
    equals,
    painted,
    row,
    sized,
    table,
)
from explorer.draw.part import Part, drawn
from explorer.draw.pen import Pen, Rect
from explorer.draw.scene.actions import action
from explorer.draw.scene.pieces import pair_picker
from explorer.draw.scene.scene import Scene, frames
from explorer.draw.theme import INK, MUTED, PURPLE, Scale, number
from explorer.draw.words import label, note, text
from explorer.models import MODELS
from explorer.models.fibinet.formulas import plain_w, sets_of_w
from explorer.models.fibinet.model import FiBiNet, FibinetTrace
from explorer.models.fibinet.pictures.arithmetic import matrix_name
from explorer.topics.family.morph import Morph, Stop, morph

MOST_SLICES = 4
LEGS = {"fm": (0,), "fibinet": (1, 2, 3), "tfnet": (4, 5)}  # each model's stops
FIBINETS = ("between", "learned")  # the stops that count FiBiNet's own parameters
EQUATIONS = {
    "dot": "⟨e_i, e_j⟩",
    "identity": "(e_i I) ⊙ e_j",
    "between": "(e_i (I + W)/2) ⊙ e_j",
    "learned": "(e_i W) ⊙ e_j",
    "slice": "e_iᵀ T e_j,  T = W",
    "slices": "s[k] = e_iᵀ T[k] e_j",
}


def morph_figure(scene: Scene, stop: int = -1) -> Figure:
    """`scene` holds a FiBiNet."""
    path = morph(scene.models.of(FiBiNet)[-1], scene.settings.model, scene.x, scene.pair)
    now, real = path.stops[stop], frames(scene.trace(FibinetTrace).plain.pairs)[-1, scene.place]
    scale = theme.signed(path.left, path.right, *(one.matrices for one in path.stops))
    middle = _slices(now, scale) if len(now.matrices) > 1 else _matrix(scene, path, now, scale)
    output = _output(scene, path, now, real)
    body = row(
        sized(_words(scene, now), 280),
        centred(middle, 350),
        sized(output, 280),
        gap=12,
        down=START,
    )
    summary = scene.t(
        "family.morph.summary",
        pair=scene.names.pair(scene.pair),
        stop=_name(scene, now),
        outputs=len(now.output),
        parameters=now.parameters.value,
    )
    return scene.figure("family", summary, _track(scene, path, now), card(body, tinted=True))


def _name(scene: Scene, stop: Stop) -> str:
    off = stop.name == "learned" and not plain_w(scene.settings.model)
    return scene.t("family.morph.off.name" if off else f"family.morph.stop.{stop.name}.name")


def _track(scene: Scene, path: Morph, now: Stop) -> Part:
    def station(place: int) -> Part:
        on, name = path.stops[place] is now, _name(scene, path.stops[place])

        def paint(pen: Pen, at: Rect) -> None:
            x, y = at.centre
            pen.line((at.x, y), (at.right, y), stroke_width=3)
            pen.add(
                "circle",
                cx=x,
                cy=y,
                r=9,
                fill=PURPLE if on else theme.WHITE,
                stroke=PURPLE,
                stroke_width=2,
            )

        words = text(name, 15, PURPLE if on else INK, bold=on, across=CENTRE, least=90)
        both = column(drawn(100, 20, paint, grows=True), words, gap=0, across=CENTRE)
        return clickable(both, action(stop=place), name)

    legs = []
    for model, places in LEGS.items():
        here = any(path.stops[place] is now for place in places)
        name = text(MODELS[model].title, 17, PURPLE if here else INK, bold=True)
        legs.append(
            card(
                name, row(*map(station, places), gap=0, down=START, wraps=False), chosen=here, gap=0
            )
        )
    return row(*legs)


def _words(scene: Scene, now: Stop) -> Part:
    t, count, of_fibinet, model = (
        scene.t,
        now.parameters,
        now.name in FIBINETS,
        scene.settings.model,
    )
    words = "off" if of_fibinet and not plain_w(model) else f"stop.{now.name}"
    written = f"{count.text} = {count.filled} = {count.value:,}" if count.value else "0"
    counted = "two_sets" if of_fibinet and sets_of_w(model) == 2 else "parameters"
    return column(
        pair_picker(scene.names, scene.pair, 128),
        label(" × ".join(map(scene.value, scene.pair)), 16, MUTED),
        text(EQUATIONS[now.name], 25, maths=True, name="equation"),
        text(t(f"family.morph.{words}.note", d=model.dim), 17, maths=True),
        text(t(f"family.morph.{counted}"), 16, MUTED),
        text(written, 23, bold=True, name="parameters").record(
            t("figure.csv.parameters"), count.value
        ),
    )


def _slices(now: Stop, scale: Scale) -> Part:
    def tile(k: int, values: np.ndarray) -> Part:
        kept = np.where(np.arange(len(values)) == k, values, np.nan)
        cells = painted(
            matrix(kept[None], scale, 156),
            under=lambda pen, at: pen.rect(at, theme.WHITE, stroke=theme.RULE),
        )
        said = text(f"T[{k + 1}] → {number(now.output[k], 3)}", bold=True)
        return column(said, cells, gap=0).record(f"T[{k + 1}]", values)

    return sized(
        equals(*(tile(*one) for one in enumerate(now.matrices[:MOST_SLICES])), most=2), 330
    )


def _matrix(scene: Scene, path: Morph, now: Stop, scale: Scale) -> Part:
    """e_i runs down the side of the matrix, and e_j along its top."""
    t, dim = scene.t, len(path.left)
    cell = min(60, 240 / dim)
    side, thick = cell * dim, min(48, max(cell, 20))

    def diagonal(pen: Pen, at: Rect) -> None:
        pen.rect(at, theme.WHITE, stroke=theme.RULE)
        for k in range(dim):
            pen.rect(Rect(at.x + k * cell, at.y + k * cell, cell - 1, cell - 1), theme.RULE)

    square = (
        matrix(now.matrices, scale, side, name=t("figure.csv.matrix"))
        if len(now.matrices)
        else drawn(side, side, diagonal)
    )
    e_j = column(
        text("e_j", 18, maths=True),
        vector(path.right[None], scale, side, thick, "e_j"),
        gap=2,
        across=CENTRE,
    )
    e_i = sized(text("e_i", 18, maths=True), height=thick + 25, down=1)
    down = matrix(path.left[None, :, None], scale, thick, cell, "e_i")
    name = matrix_name(scene, plain_w(scene.settings.model))
    caption = t(f"family.morph.stop.{now.name}.matrix", matrix=name)
    return column(
        table([[e_i, sized(e_j, height=thick + 33, down=START)], [down, square]], "cc"),
        note(caption, most=300),
        across=CENTRE,
    )


def _output(scene: Scene, path: Morph, now: Stop, real: np.ndarray) -> Part:
    """This stop's output, above the model's own p_ij."""
    t, dim, scale = scene.t, len(real), theme.signed(real, *(one.output for one in path.stops))

    def numbers(title: str, values: np.ndarray, name: str, what: str) -> Part:
        def paint(pen: Pen, at: Rect) -> None:
            cell = at.width / len(values)
            fill(pen, at, values[None, None], scale, numbered=cell < 52)
            for k, value in enumerate(
                values.tolist() if cell >= 52 else ()
            ):  # with a third decimal
                ink = str(scale.palette.inks[scale.index(values[k])])
                pen.text(
                    at.x + (k + 0.5) * cell,
                    at.centre[1],
                    number(value, 3),
                    16,
                    ink,
                    anchor="middle",
                    name=name,
                )

        cells, total = drawn(min(69 * len(values), 276), 44, paint).record(what, values), None
        if len(values) > 1:
            total = text(t("family.morph.sum", sum=number(values.sum(), 3)), 16, MUTED)
            total.record(t("figure.csv.sum"), values.sum(), [what])
        return column(text(title, 17, bold=True, maths=True), cells, total, gap=3)

    close = partial(np.allclose, now.output, rtol=1e-4, atol=1e-6)
    same = now.output.shape == real.shape and close(real)
    summed = len(now.output) == 1 and close(real.sum())
    verdict = t("family.morph." + ("same" if same else "summed" if summed else "different"))
    sliced = now.name == "slices"
    return column(
        numbers(
            t("family.morph.output", count=len(now.output)),
            now.output,
            "output",
            t("figure.csv.output"),
        ),
        numbers(t("family.morph.real"), real, "p_ij", "p_ij"),
        text(verdict, 17, PURPLE, bold=True, maths=True, name="same"),
        note(t("family.morph.shown", shown=MOST_SLICES, d=dim))
        if sliced and dim > MOST_SLICES
        else None,
        note(t("family.morph.one_pair"))
        if sliced and scene.settings.model.sharing != "all"
        else None,
        gap=12,
    )
