"""Where the parameters go. Everything here is counted from formulas; no model is built."""

from collections.abc import Sequence
from dataclasses import replace

from explorer.data.names import model_name
from explorer.draw import theme
from explorer.draw.canvas import WIDTH, Band, Figure, Panel
from explorer.draw.chart import Axis, Chart, marker
from explorer.draw.theme import INK, MUTED, Look, percent
from explorer.models import MODELS
from explorer.models.counts import PARTS, Formula, count, evaluate, symbols, total
from explorer.models.fibinet.card import MATRICES
from explorer.scene.actions import action
from explorer.settings import KIND, SHARING, ModelSettings
from explorer.text import Text

FILLS = dict(
    zip(PARTS, ("#B9C6D6", "#E4E7EC", theme.PURPLE, "#009E73", "#C2538F", "#3A404B"), strict=True)
)
ROW = 27


def _family(model: ModelSettings) -> list[ModelSettings]:
    """Every model at these sizes, in each of its sharing modes."""
    return [
        replace(model, model=name, sharing=mode)
        for name in MODELS
        for mode in (SHARING if name == "fibinet" else [model.sharing])
    ]


def parts(t: Text, fields: int, values: int, chosen: ModelSettings) -> Figure:
    models = _family(chosen)
    counts = [count(fields, values, model) for model in models]
    totals = [total(fields, values, model) for model in models]
    names, bars = Panel(700, 34 + ROW * len(models)), Panel(280, 34 + ROW * len(models))
    columns = {part: 248.0 + 89 * n for n, part in enumerate(PARTS)}
    for part, x in columns.items():
        names.text(x, 10, t(f"parameters.part.{part}"), anchor="end", bold=True, room=88)
        names.rect(x - 40, 22, 40, 6, FILLS[part])
    bars.text(102, 10, t("parameters.total"), anchor="end", bold=True)
    for n, (model, counted, size) in enumerate(zip(models, counts, totals, strict=True)):
        y, name, on = 33 + ROW * n, model_name(t, model), model == chosen
        for panel in (names, bars):
            with panel.clickable(
                action(model=model.model, sharing=model.sharing), name, focus=panel is names
            ):
                panel.rect(0, y, panel.width, ROW, theme.LILAC if on else "transparent")
        middle, x = y + ROW / 2, 114.0
        marker(names, 10, middle, theme.look(model))
        names.text(22, middle, name, bold=on, room=150)
        for part, right in columns.items():
            value = counted[part].value if part in counted else 0
            names.text(
                right,
                middle,
                _figure(t, value) if value else "–",
                fill=INK if value else MUTED,
                anchor="end",
            )
            names.record(t("figure.csv.parameters"), value, [name], [t(f"parameters.part.{part}")])
            bars.rect(x, y + 5, 162 * value / max(totals), ROW - 10, FILLS[part], class_="mark")
            x += 162 * value / max(totals)
        bars.text(102, middle, _figure(t, size), 15, anchor="end", bold=True, name=name)
        names.record(t("figure.csv.parameters"), size, [name], [t("parameters.total")])

    own = count(fields, values, chosen)
    largest = max(own, key=lambda part: own[part].value)
    share = own[largest].value / total(fields, values, chosen)
    labels = [model_name(t, chosen)], [t(f"parameters.part.{largest}")]
    bars.record(t("figure.csv.share"), share, *labels)
    summary = t(
        "parameters.summary",
        model=model_name(t, chosen),
        part=t(f"parameters.part.{largest}"),
        share=percent(share),
    )
    worked = _formulas(t, symbols(fields, values, chosen), chosen, own)
    return Figure("parameters", summary, [[names, bars], worked])


def shares(t: Text, fields: int, values: int, model: ModelSettings) -> Figure:
    """One model's parts, as bars on one scale."""
    own, whole, panel = (
        count(fields, values, model),
        total(fields, values, model),
        Panel(WIDTH, 400),
    )
    name, longest = model_name(t, model), max(formula.value for formula in own.values())
    panel.text(1, 24, f"{name}: {whole:,}", 22, bold=True)
    for n, (part, formula) in enumerate(own.items()):
        y, length = 60 + n * 336 / len(own), max(1, 600 * formula.value / longest)
        panel.text(128, y + 30, t(f"parameters.part.{part}"), 22, anchor="end")
        panel.rect(140, y, length, 60, FILLS[part])
        panel.text(152 + length, y + 16, f"{formula.value:,}", 24, bold=True)
        panel.text(152 + length, y + 46, f"{formula.value / whole:.2%}", 20, MUTED)
    return Figure("shares", name, [[panel]])


def _figure(t: Text, value: int) -> str:
    return f"{value:,}" if value < 10**8 else t("parameters.millions", count=value / 1e6)


def _formulas(
    t: Text, known: dict[str, int], model: ModelSettings, own: dict[str, Formula]
) -> Band:
    sums, notes = Panel(660, 252), Panel(320, 252)
    sums.text(16, 22, model_name(t, model), 17, bold=True)
    y = 52.0
    for part, formula in own.items():
        sums.rect(16, y - 7, 14, 14, FILLS[part])
        sums.text(36, y, t(f"parameters.part.{part}"), 15, room=100)
        line = f"{formula.text} = {formula.filled} = {formula.value:,}"
        y = sums.paragraph(140, y, 510, line, 16, fill=INK) + 10
    sums.height = notes.height = max(sums.height, y)

    shown = [name for name in known if any(name in formula.text for formula in own.values())]
    for n, name in enumerate(shown[:6]):
        notes.text(4, 22 + 20 * n, f"{name} = {known[name]:,}", bold=True, room=120)
        notes.text(126, 22 + 20 * n, t(f"parameters.symbol.{name[0]}"), fill=MUTED, room=190)
    right, wrong = evaluate(MATRICES["interaction"], known), evaluate("F²·d²", known)
    notes.record(t("figure.csv.sizes"), [known[name] for name in shown], shown)
    notes.record(t("figure.csv.slip"), [right.value, wrong.value], [right.text, wrong.text])
    notes.line((4, 144), (304, 144))
    notes.paragraph(4, 162, 300, t("parameters.mistake", right=right.value, wrong=wrong.value))
    return Band([sums, notes])


def growth(t: Text, fields: int, values: int, model: ModelSettings) -> Figure:
    """The parts that cross features, and the head that reads them, as F and d grow."""
    fibinet = replace(model, model="fibinet", bilinear=True, head="deep")
    lines = [
        (t("parameters.line.head"), fibinet, "head"),
        *((t(f"bilinear.mode.{m}"), replace(fibinet, sharing=m), "bilinear") for m in SHARING),
        (t("parameters.line.tensor"), replace(model, model="tfnet"), "tensor"),
    ]
    fs, ds = (range(KIND[name].low, KIND[name].high + 1) for name in ("fields", "dim"))
    by_f = [[count(f, values, m)[part].value for f in fs] for _, m, part in lines]
    by_d = [
        [count(fields, values, replace(m, dim=d))[part].value for d in ds] for _, m, part in lines
    ]
    sizes = Axis.decades(t("parameters.log_axis"), [n for line in by_f + by_d for n in line])
    names = [name for name, _, _ in lines]
    looks = [
        Look(FILLS["head"], "down") if part == "head" else theme.look(m) for _, m, part in lines
    ]

    def panel(title: str, xs: Sequence[int], table: list[list[int]], now: int) -> Panel:
        drawn = Panel(WIDTH / 2, 520)
        chart = Chart(drawn, (46, 36, 290, 430), Axis(title, 0, xs[-1]), sizes)
        drawn.line(
            chart.at(now, sizes.low), chart.at(now, sizes.high), stroke=theme.RULE, stroke_width=2
        )
        for look, counts in zip(looks, table, strict=True):
            chart.line(xs, counts, look.colour)
            marker(drawn, *chart.at(now, counts[xs.index(now)]), look)
        chart.end_labels(
            [(xs[-1], c[-1], n, k) for c, n, k in zip(table, names, looks, strict=True)]
        )
        drawn.record(title, table, names, [str(x) for x in xs])
        return drawn

    head, *_, interaction, _ = (line[fs.index(fields)] for line in by_f)
    panels = [
        panel(t("parameters.by_fields", d=model.dim), fs, by_f, fields),
        panel(t("parameters.by_dim", fields=fields), ds, by_d, model.dim),
    ]
    return Figure(
        "growth", t("parameters.growth_summary", head=head, interaction=interaction), [panels]
    )
