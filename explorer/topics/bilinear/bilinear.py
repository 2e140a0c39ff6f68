"""The bilinear layer: who shares which matrix, and the matrices themselves."""

import math
from collections import defaultdict
from collections.abc import Collection

from explorer.draw import theme
from explorer.draw.cells import legend, matrix
from explorer.draw.controls import button
from explorer.draw.figure import WIDTH, Figure
from explorer.draw.flow import (
    CENTRE,
    END,
    card,
    centred,
    clickable,
    column,
    either,
    equals,
    outlined,
    painted,
    row,
    sized,
)
from explorer.draw.lettering import width_of
from explorer.draw.part import Part
from explorer.draw.pen import Pen
from explorer.draw.scene.actions import action
from explorer.draw.scene.pieces import held_back, opens_pair
from explorer.draw.scene.scene import Scene
from explorer.draw.theme import INK, MUTED, PURPLE, SMALL
from explorer.draw.triangle import Grid, Layer, marked, triangle
from explorer.draw.words import label, note, text
from explorer.layers.formulas import Formula
from explorer.models.fibinet.formulas import formulas, sets_of_w
from explorer.models.fibinet.model import FiBiNet, matrix_owners
from explorer.models.fibinet.pictures.arithmetic import bilinear_pair, layer_of, matrix_name
from explorer.models.fibinet.settings import SHARING
from explorer.topics.bilinear.in_values import switch

LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZαβγδεζηθλμξπρστφχψω"
GALLERY = 28  # matrices at a time, at most
DEPTH = 300  # of the gallery


def letter(matrix: int, count: int) -> str:
    return LETTERS[matrix] if count <= len(LETTERS) else str(matrix + 1)


def _cost(scene: Scene, mode: str) -> Formula:
    """The weights of all the matrices that this model would learn in this mode."""
    parts = formulas(scene.settings.model.replace(sharing=mode))
    return scene.formula(parts.get("bilinear", "0"))


def sharing(
    scene: Scene,
    opened: bool = True,
    marked: bool = True,  # else no mode or pair is chosen, and a click chooses none
    counted: bool = True,
    withheld: Collection[str] = (),
) -> Figure:
    t, size = scene.t, scene.settings.model.dim**2
    counts = {mode: f"{_cost(scene, mode).value // size:,}" for mode in SHARING}
    cards = [
        held_back(t(f"bilinear.mode.{mode}"), 330)
        if mode in withheld
        else _mode(scene, mode, marked, counted)
        for mode in SHARING
    ]
    summary = t("bilinear.summary", q=len(scene.pairs), **counts)
    if not opened:
        return scene.figure("sharing", summary, equals(*cards))
    # On a narrow screen the chosen mode comes first, so that a change of mode is in view.
    n = SHARING.index(scene.settings.model.sharing)
    modes = either(equals(*cards), lambda: equals(cards[n], *cards[:n], *cards[n + 1 :]))
    return scene.figure("sharing", summary, modes, bilinear_pair(scene))


def owners_layer(scene: Scene, mode: str) -> Layer:
    """Gives each pair of a triangle the letter and the colour of its matrix."""
    model = scene.settings.model
    places, count = matrix_owners(mode if sets_of_w(model) else "all", scene.count)
    owner = dict(zip(scene.pairs, places.tolist(), strict=True))

    def owners(pen: Pen, grid: Grid) -> None:
        lettered = grid.pitch >= max(17, width_of(letter(count - 1, count), SMALL) + 3)
        shapes: dict[str, str] = defaultdict(str)  # by colour
        for (i, j), matrix_number in owner.items():
            cell = grid.cell((i, j))
            if lettered:
                pen.rect(cell.inset(0.5), theme.pastel(matrix_number), rx=3)
                pen.text(
                    *cell.centre,
                    letter(matrix_number, count) if sets_of_w(model) else "I",
                    anchor="middle",
                )
            else:  # With no room for letters, pairs that share a matrix join into one shape.
                joined = [owner.get(other) == matrix_number for other in ((i + 1, j), (i, j + 1))]
                wide, high = (grid.pitch + (0.4 if join else -1.2) for join in joined)
                shapes[theme.pastel(matrix_number, 0.72)] += (
                    f"M{cell.x:.1f} {cell.y:.1f}h{wide:.1f}v{high:.1f}h{-wide:.1f}z"
                )
        for colour, shape in shapes.items():
            pen.add("path", d=shape, fill=colour)

    return owners


def _mode(scene: Scene, mode: str, live: bool, counted: bool) -> Part:
    t, model, cost = scene.t, scene.settings.model, _cost(scene, mode)
    name, chosen = t(f"bilinear.mode.{mode}"), live and mode == model.sharing
    places, _ = matrix_owners(mode if sets_of_w(model) else "all", scene.count)
    total = working = None
    if counted:
        total = text(t("bilinear.weights", count=cost.value), 17, bold=True, name=mode)
        total.record(t("figure.csv.weights"), cost.value, [name])
        total.record(t("figure.csv.matrices"), cost.value // model.dim**2, [name])
        filled = f"{cost.text} = {cost.filled}" if cost.value else t("bilinear.matrix.off")
        sets = note(t("bilinear.two_sets")) if sets_of_w(model) == 2 else None
        working = column(text(filled, 17, MUTED), sets, gap=0, across=END)
    title = text(name, 19, PURPLE if chosen else INK, bold=True)
    rule = mode if sets_of_w(model) else "off"
    return card(
        row(clickable(title, action(sharing=mode) if live else None, name), total, spread=True),
        triangle(
            scene.names.fields,
            owners_layer(scene, mode),
            marked(scene.pair if chosen else None),
            side=220,
            largest=56,
            click=opens_pair if live else None,
            corner=working,
        ).record(name, places.numpy() + 1, scene.names.pairs),
        note(t(f"bilinear.rule.{rule}", field=scene.names.field(scene.count - 1))),
        chosen=chosen,
        gap=6,
    )


def matrices(scene: Scene) -> Figure:
    """The page of matrices that holds the chosen pair's."""
    t, model = scene.t, scene.settings.model
    places, count = matrix_owners(model.sharing if sets_of_w(model) else "all", scene.count)
    weights = scene.models.of(FiBiNet).each(lambda m: layer_of(scene, m).weight).numpy()
    owners, scale = places.tolist(), theme.signed(weights)
    users = dict(zip(reversed(owners), reversed(scene.pairs), strict=True))  # each one's first pair
    # A page is reached through a pair. Pages of even length never hold the unused matrix alone.
    length = math.ceil(count / math.ceil(count / GALLERY))
    start = owners[scene.place] // length * length
    shown = range(start, min(count, start + length))
    lines = 1 if len(shown) <= 5 else max(2, math.ceil(len(shown) / 7))
    columns = math.ceil(len(shown) / lines)
    side = min(WIDTH / columns - 12, DEPTH / lines - 27, 72 * model.dim)

    def tile(k: int) -> Part:
        pair = users.get(k)
        if count == 1:
            name = matrix_name(scene)
        elif pair is None or model.sharing == "each":
            name = scene.names.field(k)
        else:
            name = scene.names.pair(pair).replace(" × ", "×")
        name = f"{letter(k, count)}  {name}" if sets_of_w(model) else name
        if pair is None:
            picture = _unused(t("bilinear.unused"), side)
        else:
            picture = clickable(
                matrix(weights[:, k], scale, side, name=name), opens_pair(pair), name, False
            )
        chosen = k == owners[scene.place] and count > 1
        return centred(column(label(name), outlined(picture, chosen), gap=2, across=CENTRE))

    said = t("bilinear.shown", first=start + 1, last=shown.stop, count=count) if count > 1 else ""
    more = (
        button(t("bilinear.more"), opens_pair(users[shown.stop % count]))
        if count > GALLERY
        else None
    )
    key = row(
        switch(scene),
        legend(scale),
        note(f"{said} {t('bilinear.second_set') * (sets_of_w(model) == 2)}"),
        more,
        gap=16,
    )
    return scene.figure(
        "matrices",
        t("bilinear.matrices_summary", count=count, d=model.dim),
        key,
        equals(*map(tile, shown), most=columns).record(t("figure.csv.matrices"), count),
        bilinear_pair(scene),
    )


def _unused(said: str, side: float) -> Part:
    return painted(
        sized(text(said, SMALL, MUTED, across=CENTRE), side, side, CENTRE),
        under=lambda pen, at: pen.rect(at, theme.TINT, stroke=MUTED, stroke_dasharray="4 3"),
    )
