"""The bilinear layer: who shares which matrix, and the matrices themselves."""

import math
from dataclasses import replace

from explorer.draw import theme
from explorer.draw.canvas import WIDTH, Figure, Panel
from explorer.draw.lettering import width_of
from explorer.draw.theme import INK, MUTED, PURPLE
from explorer.draw.triangle import Triangle
from explorer.models.counts import Formula
from explorer.models.fibinet.card import formulas
from explorer.models.fibinet.model import matrix_owners
from explorer.models.fibinet.pictures.arithmetic import bilinear_band, matrix_name
from explorer.scene.actions import action
from explorer.scene.scene import Scene
from explorer.settings import SHARING

LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZαβγδεζηθλμξπρστφχψω"
GALLERY = 28  # matrices at a time, at most


def letter(matrix: int, count: int) -> str:
    return LETTERS[matrix] if count <= len(LETTERS) else str(matrix + 1)


def _cost(scene: Scene, mode: str) -> Formula:
    """The weights of all the matrices that this model would learn in this mode."""
    parts = formulas(replace(scene.settings.model, sharing=mode))
    return scene.formula(parts.get("bilinear", "0"))


def sharing(scene: Scene, opened: bool = True, marked: bool = True, counted: bool = True) -> Figure:
    """Without `marked`, no mode or pair is chosen, and a click chooses none."""
    t, size = scene.t, scene.settings.model.dim**2
    counts = {mode: f"{_cost(scene, mode).value // size:,}" for mode in SHARING}
    summary = t("bilinear.summary", q=len(scene.pairs), **counts)
    cards = [_card(scene, mode, marked, counted) for mode in SHARING]
    return scene.figure("sharing", summary, cards, *([bilinear_band(scene)] if opened else []))


def _card(scene: Scene, mode: str, marked: bool, counted: bool) -> Panel:
    t, panel, model = scene.t, Panel(WIDTH / 3, 356), scene.settings.model
    title, cost = t(f"bilinear.mode.{mode}"), _cost(scene, mode)
    panel.card(chosen := marked and mode == model.sharing)
    with panel.clickable(action(sharing=mode) if marked else None, title):
        panel.text(16, 24, title, 18, PURPLE if chosen else INK, bold=True)
    right, weights = panel.width - 16, t("bilinear.weights", count=cost.value)
    if counted:
        panel.text(right, 24, weights, 16, anchor="end", bold=True, name=mode)
        working = f"{cost.text} = {cost.filled}" if cost.value else t("bilinear.matrix.off")
        panel.text(right, 47, working, 16, MUTED, anchor="end")
        panel.record(t("figure.csv.weights"), cost.value, [title])
        panel.record(t("figure.csv.matrices"), cost.value // model.dim**2, [title])
        if scene.two_sets:
            panel.text(right, 68, t("bilinear.two_sets"), fill=MUTED, anchor="end", room=170)

    owners, count = matrix_owners(mode if model.bilinear else "all", scene.count)
    owner = dict(zip(scene.pairs, owners.tolist(), strict=True))
    triangle = Triangle(panel, scene.names, 76, 80, 217, largest=56)
    pitch = triangle.pitch
    lettered = width_of(letter(count - 1, count), 14) + 3 <= pitch and pitch >= 17
    for _, (i, j), x, y in triangle.cells(opens=marked):
        if lettered:
            panel.rect(x, y, pitch - 2, pitch - 2, theme.pastel(owner[i, j]), rx=3)
            text = letter(owner[i, j], count) if model.bilinear else "I"
            panel.text(x + pitch / 2 - 1, y + pitch / 2 - 1, text, 14, anchor="middle")
        else:  # With no room for letters, pairs that share a matrix join into one shape.
            joined = [owner.get(other) == owner[i, j] for other in ((i + 1, j), (i, j + 1))]
            size = [pitch + 0.4 if join else pitch - 1.2 for join in joined]
            panel.rect(x, y, size[0], size[1], theme.pastel(owner[i, j], 0.72))
    triangle.label()
    if chosen:
        triangle.mark(scene.pair)
    panel.record(title, owners.numpy() + 1, scene.names.pairs)
    rule = mode if model.bilinear else "off"
    note = t(f"bilinear.rule.{rule}", field=scene.names.field(scene.count - 1))
    panel.paragraph(16, 319, panel.width - 30, note)
    return panel


def matrices(scene: Scene) -> Figure:
    """The page of matrices that holds the chosen pair's."""
    t, model = scene.t, scene.settings.model
    places, count = matrix_owners(model.sharing if model.bilinear else "all", scene.count)
    weights, owners = scene.models.each(lambda m: m.bilinear.weight).numpy(), places.tolist()
    chosen = owners[scene.pairs[scene.pair]]
    users = dict(zip(reversed(owners), reversed(scene.pairs), strict=True))  # each one's first pair
    # A page is reached through a pair. Pages of even length never hold the unused matrix alone.
    length = math.ceil(count / math.ceil(count / GALLERY))
    start = chosen // length * length
    shown = range(start, min(count, start + length))
    scale, panel = theme.signed(weights), Panel(WIDTH, 356)

    lines = 1 if len(shown) <= 5 else max(2, math.ceil(len(shown) / 7))
    columns = math.ceil(len(shown) / lines)
    wide, high = min(330, WIDTH / columns), 324 / lines
    side = min(wide - 12, high - 24, 72 * model.dim)
    for n, matrix in enumerate(shown):
        centre = WIDTH / 2 + (n % columns - (columns - 1) / 2) * wide
        x, y, pair = (
            centre - side / 2,
            n // columns * high + (high - side + 20) / 2,
            users.get(matrix),
        )
        name = _short_name(scene, matrix, pair) if count > 1 else matrix_name(scene, scene.pair)
        label = f"{letter(matrix, count)}  {name}" if model.bilinear else name
        panel.text(centre, y - 11, label, anchor="middle", room=wide - 4)
        if pair is None:
            panel.rect(x, y, side, side, theme.TINT, stroke=MUTED, stroke_dasharray="4 3")
            panel.text(centre, y + side / 2, t("bilinear.unused"), fill=MUTED, anchor="middle")
            continue
        with panel.clickable(action(pair=pair), label, focus=False):
            panel.cells(x, y, weights[:, matrix], scale, side / model.dim, name=label)
        if matrix == chosen and count > 1:
            panel.outline(x - 2, y - 2, side + 3, side + 3)
    panel.legend(2, 329, 120, scale)
    note = t("bilinear.shown", first=start + 1, last=shown.stop, count=count) if count > 1 else ""
    if scene.two_sets:
        note = f"{note} {t('bilinear.second_set')}"
    panel.text(140, 340, note, fill=MUTED, room=640)
    if count > GALLERY:
        following = users[shown.stop % count]
        panel.button(840, 324, t("bilinear.more"), action(pair=following))
    panel.record(t("figure.csv.matrices"), count)
    summary = t("bilinear.matrices_summary", count=count, d=model.dim)
    return scene.figure("matrices", summary, [panel], bilinear_band(scene))


def _short_name(scene: Scene, matrix: int, pair: tuple[int, int] | None) -> str:
    if pair is None or scene.settings.model.sharing == "each":
        return scene.names.field(matrix)
    return scene.names.pair(pair).replace(" × ", "×")
