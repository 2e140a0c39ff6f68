"""Where the parameters go. Everything here is counted from formulas; no model is built."""

from collections.abc import Sequence
from itertools import cycle
from math import nan
from typing import Any

from explorer.draw import theme
from explorer.draw.cells import swatch
from explorer.draw.chart import Axis, Chart, Series, sample
from explorer.draw.figure import Figure
from explorer.draw.flow import START, card, column, either, equals, row, rule, sized, table
from explorer.draw.part import Part, drawn
from explorer.draw.pen import Pen, Rect
from explorer.draw.plotly import live
from explorer.draw.scene.actions import action
from explorer.draw.scene.pictures import look, pictures
from explorer.draw.theme import INK, MUTED, Look, percent
from explorer.draw.words import label, note, text, title
from explorer.layers.formulas import Formula, evaluate
from explorer.models import MODELS, essential
from explorer.models.counts import PARTS, SHARED, count, symbols, total
from explorer.models.fibinet.card import CARD as FIBINET
from explorer.models.fibinet.formulas import MATRICES
from explorer.models.fibinet.settings import SHARING
from explorer.models.names import model_name
from explorer.models.tfnet.card import CARD as TFNET
from explorer.settings import KIND, MODES, ModelSettings
from explorer.text import Text, UserError
from explorer.training.options import entry_settings

CROSSING = [part for part in PARTS if part not in SHARED]
FILLS = dict(zip(SHARED, ("#B9C6D6", "#E4E7EC", "#3A404B"), strict=True))
FILLS |= zip(
    CROSSING,
    cycle([theme.PURPLE, "#009E73", "#C2538F", "#7A8B00", "#00838F", "#E69F00", "#B2182B"]),
)
USER_FILL = "#7F8FC9"  # for the parts of a user's model


def _every_model(sizes: ModelSettings) -> list[ModelSettings]:
    """At these sizes, in each mode that has a look of its own."""
    return [
        entry_settings(entry, sizes)
        for name in MODELS
        for entry in [f"{name}.{mode}" for mode in pictures(name).mode_looks] or [name]
    ]


def _countable(
    fields: int, values: int, models: Sequence[ModelSettings]
) -> tuple[dict[ModelSettings, dict[str, Formula]], list[UserError]]:
    """A user's model is counted by building it, which can fail."""
    counts, mistakes = {}, []
    for model in models:
        try:
            counts[model] = count(fields, values, model)
        except UserError as mistake:
            mistakes.append(mistake)
    return counts, mistakes


def _part_name(t: Text, part: str) -> str:
    return t(f"parameters.part.{part}") if part in PARTS else part


def _fill(part: str) -> str:
    return FILLS.get(part, USER_FILL)


def _size(t: Text, value: int, **style: Any) -> Part:
    written = f"{value:,}" if value < 10**8 else t("parameters.millions", count=value / 1e6)
    return text(written if value else "–", ink=INK if value else MUTED, **style)


def _stacked(sizes: dict[str, int], longest: int, width: float, height: float = 17) -> Part:
    def paint(pen: Pen, at: Rect) -> None:
        x = at.x
        for part, size in sizes.items():
            pen.rect(at._replace(x=x, width=(length := at.width * size / longest)), _fill(part))
            x += length

    return drawn(width, height, paint, 60)


def _table(
    t: Text, counted: dict[ModelSettings, dict[str, Formula]], chosen: ModelSettings
) -> Part:
    models = list(counted)
    names = [model_name(t, model) for model in models]
    counts = [{p: f.value for p, f in counted[model].items()} for model in models]
    totals, wide, narrow = [sum(sizes.values()) for sizes in counts], [], []
    for model, name, sizes, whole in zip(models, names, counts, totals, strict=True):
        first = row(
            sample(look(model)), text(name, bold=model == chosen, least=70), gap=5, wraps=False
        )
        embedding, linear, head = (_size(t, sizes.get(part, 0)) for part in SHARED)
        crossing = [
            row(
                swatch(FILLS[part], 10, 10),
                note(t(f"parameters.part.{part}")),
                _size(t, size),
                gap=4,
            )
            for part, size in sizes.items()
            if part in CROSSING
        ]
        last, layers = (
            _size(t, whole, bold=True, name=name),
            row(*crossing) if crossing else _size(t, 0),
        )
        cells: list[Part | None] = [embedding, linear, layers, head]
        fewer: list[Part | None] = [_size(t, sum(sizes.get(part, 0) for part in CROSSING)), head]
        if MODELS[model.model].file:  # a dash would say that it has no such part
            cells, fewer = [None, None, note(t("user_model.whole")), None], [None, None]
        wide.append([first, *cells, last, _stacked(sizes, max(totals), 170)])
        narrow.append([first, *fewer, last])

    def heading(key: str) -> Part:
        name = text(t(f"parameters.part.{key}"), bold=True, least=60)
        return row(swatch(FILLS[key], 10, 10) if key in FILLS else None, name, gap=4, wraps=False)

    def highlight(pen: Pen, n: int, at: Rect) -> None:
        opens = action(**{name: models[n].get(name) for name in ("model", *MODES)})
        with pen.clickable(opens, names[n]):
            if models[n] == chosen:
                pen.rect(at, theme.LILAC)
            pen.hotspot(at)

    heads = [*map(heading, ("embedding", "linear", "crossing", "head", "total"))]
    both = either(
        table(wide, "lrrrrrl", [None, *heads, None], 20.4, 24, highlight, fills=True),
        lambda: column(
            table(narrow, "lrrr", [None, *heads[2:]], 30, 8, highlight, fills=True),
            note(t("parameters.rest")),
        ),
    )
    columns = [t(f"parameters.part.{part}") for part in (*PARTS, "total")]
    lines = [
        [*(sizes.get(part, nan if MODELS[model.model].file else 0) for part in PARTS), whole]
        for model, sizes, whole in zip(models, counts, totals, strict=True)
    ]
    return both.record(t("figure.csv.parameters"), lines, names, columns)


def parts(t: Text, fields: int, values: int, chosen: ModelSettings) -> Figure:
    counted, mistakes = _countable(fields, values, _every_model(chosen))
    said = [mistake.say(t) for mistake in mistakes]
    listed = column(_table(t, counted, chosen), *(text(one, ink=theme.ORANGE) for one in said))
    if MODELS[chosen.model].file and chosen not in counted:
        return Figure(
            "parameters", t("user_model.not_counted", model=model_name(t, chosen)), listed
        )
    formulas, name = count(fields, values, chosen), model_name(t, chosen)
    largest = max(formulas, key=lambda part: formulas[part].value)
    share, part = (
        formulas[largest].value / total(fields, values, chosen),
        _part_name(t, largest),
    )
    body = column(listed, _formulas(t, symbols(fields, values, chosen), name, formulas))
    summary = t("parameters.summary", model=name, part=part, share=percent(share))
    return Figure("parameters", summary, body.record(t("figure.csv.share"), share, [name], [part]))


def _worked(formula: Formula) -> str:
    symbolic = [formula.text] if any(map(str.isalpha, formula.text)) else []
    return " = ".join(dict.fromkeys([*symbolic, formula.filled, f"{formula.value:,}"]))


def _formulas(t: Text, known: dict[str, int], name: str, formulas: dict[str, Formula]) -> Part:
    sums = [
        [
            row(swatch(_fill(part)), text(_part_name(t, part)), gap=6, wraps=False),
            text(_worked(formula), 17, most=470),
        ]
        for part, formula in formulas.items()
    ]
    shown = [one for one in known if any(one in formula.text for formula in formulas.values())]
    meanings = [
        [text(f"{one} = {known[one]:,}", bold=True), note(t(f"parameters.symbol.{one[0]}"))]
        for one in shown
    ]
    if not shown:
        return card(
            title(name), table(sums, "ll", pitch=30), note(t("user_model.built")), tinted=True
        )
    sizes = table(meanings, "ll").record(t("figure.csv.sizes"), [known[s] for s in shown], shown)
    beside = column(sizes, rule(), _slip(t, known)) if "bilinear" in formulas else sizes
    worked = sized(column(title(name), table(sums, "ll", pitch=30)), grows=True)
    return card(row(worked, sized(beside, 320), down=START), tinted=True)


def _slip(t: Text, known: dict[str, int]) -> Part:
    right, wrong = evaluate(MATRICES["interaction"], known), evaluate("F²·d²", known)
    said = note(t("parameters.mistake", right=right.value, wrong=wrong.value))
    return said.record(t("figure.csv.slip"), [right.value, wrong.value], [right.text, wrong.text])


def shares(t: Text, fields: int, values: int, model: ModelSettings) -> Figure:
    """One model's parts, as bars on one scale."""
    formulas, whole, name = (
        count(fields, values, model),
        total(fields, values, model),
        model_name(t, model),
    )
    longest = max(formula.value for formula in formulas.values())
    lines = [
        [
            text(t(f"parameters.part.{part}"), 22),
            column(
                text(f"{one.value:,}", 24, bold=True),
                text(f"{one.value / whole:.2%}", 20, MUTED),
                gap=0,
                across=1,
            ),
            _stacked({part: max(one.value, longest // 600)}, longest, 660, 56),
        ]
        for part, one in formulas.items()
    ]
    heading = text(f"{name}: {whole:,}", 24, bold=True)
    return Figure(
        "shares", name, column(heading, table(lines, "rrl", pitch=340 / len(formulas), gap=14))
    )


def growth(t: Text, fields: int, values: int, model: ModelSettings) -> Figure:
    """The parts that cross features, and the head that reads them, as F and d grow."""
    fibinet = model.replace(model=FIBINET.id, bilinear=True, head="deep")
    lines = {t("parameters.line.head"): (fibinet, "head")}
    lines |= {t(f"bilinear.mode.{m}"): (fibinet.replace(sharing=m), "bilinear") for m in SHARING}
    for other in (model.replace(model=TFNET.id), *[model] * (model.model != FIBINET.id)):
        for part in filter(CROSSING.__contains__, MODELS[other.model].formulas(other)):
            said = t(
                "parameters.line.part",
                model=model_name(t, other),
                part=t(f"parameters.part.{part}"),
            )
            lines[said] = essential(other), part
    fs, ds = (range(KIND[name].low, KIND[name].high + 1) for name in ("fields", "dim"))
    by_f = [[count(f, values, m)[part].value for f in fs] for m, part in lines.values()]
    by_d = [
        [count(fields, values, m.replace(dim=d))[part].value for d in ds]
        for m, part in lines.values()
    ]
    sizes = Axis.decades(t("parameters.log_axis"), [n for line in by_f + by_d for n in line])
    looks = [
        Look(FILLS["head"], "triangle-down") if part == "head" else look(m)
        for m, part in lines.values()
    ]

    def chart(name: str, across: str, xs: Sequence[int], counts: list[list[int]], now: int) -> Part:
        series = [
            Series(
                said,
                style,
                xs,
                ys,
                dash="7 4" if style in looks[:n] else None,
                marked=[xs.index(now)],
            )
            for n, (said, style, ys) in enumerate(zip(lines, looks, counts, strict=True))
        ]
        plot = live(Chart(Axis(across, 0, xs[-1], name=name), sizes, series, now=now), 420)
        plot.record(across, counts, list(lines), [str(x) for x in xs])
        return column(label(sizes.title, 16, bold=True), plot, gap=2)

    head, _, _, interaction, *_ = (line[fs.index(fields)] for line in by_f)
    charts = equals(
        chart("F", t("parameters.by_fields", d=model.dim), fs, by_f, fields),
        chart("d", t("parameters.by_dim", fields=fields), ds, by_d, model.dim),
        gap=20,
    )
    return Figure(
        "growth", t("parameters.growth_summary", head=head, interaction=interaction), charts
    )
