"""Where the parameters and the arithmetic go. All is counted from formulas; no model is built."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import cycle
from math import nan
from typing import Any

from explorer.draw import theme
from explorer.draw.cells import swatch
from explorer.draw.chart import Axis, Chart, Series, sample
from explorer.draw.controls import button
from explorer.draw.figure import Figure
from explorer.draw.flow import END, START, card, column, either, equals, row, rule, sized, table
from explorer.draw.lettering import width_of
from explorer.draw.part import Part, drawn
from explorer.draw.pen import Pen, Rect
from explorer.draw.plotly import live
from explorer.draw.scene.actions import action
from explorer.draw.scene.pictures import look, pictures
from explorer.draw.theme import INK, MUTED, SMALL, Look, percent
from explorer.draw.words import label, note, text, title
from explorer.layers.formulas import Formula, evaluate
from explorer.models import MODELS, essential
from explorer.models.counts import (
    PARTS,
    SHARED,
    count,
    megabytes,
    multiply_adds,
    symbols,
    total,
    total_multiply_adds,
    written_megabytes,
)
from explorer.models.fibinet.card import CARD as FIBINET
from explorer.models.fibinet.formulas import MATRICES
from explorer.models.fibinet.settings import SHARING
from explorer.models.names import model_name
from explorer.models.tfnet.card import CARD as TFNET
from explorer.settings import KIND, MODES, ModelSettings
from explorer.text import Text, UserError
from explorer.topics.parameters.settings import CRITEO
from explorer.training.options import entry_settings

CROSSING = [part for part in PARTS if part not in SHARED]
FILLS = dict(zip(SHARED, ("#B9C6D6", "#E4E7EC", "#3A404B"), strict=True))
FILLS |= zip(
    CROSSING,
    cycle([theme.PURPLE, "#009E73", "#C2538F", "#7A8B00", "#00838F", "#E69F00", "#B2182B"]),
)
FILLS["dots"] = "#8C6D31"  # dot products take arithmetic, and have no parameters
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
    return t(key) if (key := f"parameters.part.{part}") in t else part


def _fill(part: str) -> str:
    return FILLS.get(part, USER_FILL)


def _size(t: Text, value: int, zero: str = "–", **style: Any) -> Part:
    written = f"{value:,}" if value < 10**8 else t("parameters.millions", count=value / 1e6)
    return text(written if value else zero, ink=INK if value else MUTED, **style)


def _stacked(sizes: dict[str, int], longest: int, width: float, height: float = 17) -> Part:
    def paint(pen: Pen, at: Rect) -> None:
        x = at.x
        for part, size in sizes.items():
            pen.rect(at._replace(x=x, width=(length := at.width * size / longest)), _fill(part))
            x += length

    return drawn(width, height, paint, 60)


def _values(formulas: dict[str, Formula]) -> dict[str, int]:
    return {part: formula.value for part, formula in formulas.items()}


def _table(
    t: Text, fields: int, counted: dict[ModelSettings, dict[str, Formula]], chosen: ModelSettings
) -> Part:
    models = list(counted)
    names = [model_name(t, model) for model in models]
    counts = [_values(counted[model]) for model in models]
    totals, wide, narrow = [sum(sizes.values()) for sizes in counts], [], []
    works = [total_multiply_adds(fields, model) for model in models]
    for model, name, sizes, whole, work in zip(models, names, counts, totals, works, strict=True):
        first = row(
            sample(look(model)), text(name, bold=model == chosen, least=70), gap=5, wraps=False
        )
        crossing = [
            row(swatch(FILLS[part], 10, 10), note(_part_name(t, part)), _size(t, size), gap=4)
            for part, size in sizes.items()
            if part in CROSSING
        ]
        cells: list[Part | None] = [
            row(*crossing) if crossing else _size(t, 0),
            _size(t, sizes.get("head", 0)),
        ]
        few: Part | None = _size(t, sum(sizes.get(part, 0) for part in CROSSING))
        if MODELS[model.model].file:  # a dash would say that it has no such part
            cells, few = [note(t("user_model.whole")), None], None
        size = _size(t, whole, bold=True, name=name)
        arithmetic = (
            note(t("parameters.unknown")) if work is None else _size(t, work, "0", bold=True)
        )
        bars = (
            _stacked(sizes, max(totals), 110),
            _stacked(_values(multiply_adds(fields, model) or {}), max(filter(None, works)), 110),
        )
        wide.append([first, *cells, size, bars[0], arithmetic, bars[1]])
        narrow.append([first, few, size, arithmetic])

    def highlight(pen: Pen, n: int, at: Rect) -> None:
        opens = action(**{name: models[n].get(name) for name in ("model", *MODES)})
        with pen.clickable(opens, names[n]):
            if models[n] == chosen:
                pen.rect(at, theme.LILAC)
            pen.hotspot(at)

    words = [t(f"parameters.{key}") for key in ("part.crossing", "part.head", "all", "work")]
    layers, head, size, arithmetic = (
        text(one, SMALL, bold=True, least=95, across=END) for one in words
    )
    both = either(
        table(
            wide,
            "lrrrlrl",
            [None, layers, head, size, None, arithmetic, None],
            20,
            16,
            highlight,
            fills=True,
        ),
        lambda: table(
            narrow, "lrrr", [None, layers, size, arithmetic], 30, 6, highlight, fills=True
        ),
    )
    columns = [t(f"parameters.part.{part}") for part in (*PARTS, "total")]
    lines = [
        [*(sizes.get(part, nan if MODELS[model.model].file else 0) for part in PARTS), whole]
        for model, sizes, whole in zip(models, counts, totals, strict=True)
    ]
    both.record(t("figure.csv.parameters"), lines, names, columns)
    return both.record(t("parameters.work"), [nan if n is None else n for n in works], names)


def _share(size: int, whole: int) -> str:
    """A share that rounds to all or nothing keeps the digits that tell it apart."""
    if size in (0, whole):
        return f"{100 * bool(size)}%"
    return percent(size / whole, 2 if size < 0.99 * whole else 3)


def _split(t: Text, what: str, sizes: dict[str, int]) -> Part:
    """A whole as one bar. Each part that has room says its name and share."""
    whole = sum(sizes.values())

    def paint(pen: Pen, at: Rect) -> None:
        pen.rect(at, theme.WHITE, stroke=theme.RULE)
        x = at.x
        for part, size in sizes.items():
            box = at._replace(x=x, width=at.width * size / whole)
            pen.rect(box, _fill(part))
            said = f"{_part_name(t, part)} {_share(size, whole)}"
            if width_of(said, SMALL) + 8 <= box.width:
                pen.text(*box.centre, said, ink=_ink_on(_fill(part)), anchor="middle")
            x = box.right

    lines = [[size, size / whole] for size in (*sizes.values(), whole) if whole]
    names = [_part_name(t, part) for part in (*sizes, "total")]
    bar = drawn(260, 24, paint, grows=True)
    return bar.record(what, lines, names, [what, t("figure.csv.share")]) if whole else bar


def _ink_on(fill: str) -> str:
    return str(theme.Palette.through(fill, fill).inks[0])


def _costs(t: Text, key: str, fields: int, values: int, model: ModelSettings) -> Part:
    """One model's memory above its arithmetic."""
    sizes, work = _values(count(fields, values, model)), multiply_adds(fields, model)
    whole, name = sum(sizes.values()), t(f"parameters.sizes.{key}")

    def line(word: str, amount: str, bar: Part | None) -> Part:
        said = row(
            text(t(f"parameters.{word}"), SMALL), text(amount, SMALL, bold=True), spread=True
        )
        return column(said, bar, gap=1)

    size = t("app.megabytes", size=written_megabytes(whole))
    memory = line("memory", size, _split(t, f"{name}: {t('parameters.all')}", sizes))
    memory.record(f"{name}: MB", megabytes(whole))
    if work is None:
        arithmetic = note(t("cli.count.no_formulas"))
    else:
        amount = t("app.multiply_adds", count=total_multiply_adds(fields, model))
        bar = _split(t, f"{name}: {t('parameters.work')}", _values(work))
        arithmetic = line("arithmetic", amount, bar)
    shape = note(f"F = {fields}, d = {model.dim}, V = {values:,}")
    shape.record(name, [fields, model.dim, values], ["F", "d", "V"])
    return column(row(text(name, 16, bold=True), shape), memory, arithmetic, gap=3)


def _embeddings_cost(t: Text, fields: int, values: int, model: ModelSettings) -> str:
    sizes, work = _values(count(fields, values, model)), multiply_adds(fields, model)
    if work is None or "embedding" not in sizes:
        return ""
    done = _values(work)
    most = max(done, key=done.__getitem__)
    return t(
        "parameters.headline",
        memory=_share(sizes["embedding"], sum(sizes.values())),
        work=_share(done.get("embedding", 0), sum(done.values())),
        part=_part_name(t, most),
        share=_share(done[most], sum(done.values())),
    )


def parts(
    t: Text, fields: int, values: int, chosen: ModelSettings, formulas: bool = False
) -> Figure:
    """The chosen model's costs, above every model's or above its formulas."""
    counted, mistakes = _countable(fields, values, _every_model(chosen))
    said = (text(mistake.say(t), ink=theme.ORANGE) for mistake in mistakes)
    listed, name = column(_table(t, fields, counted, chosen), *said), model_name(t, chosen)
    if MODELS[chosen.model].file and chosen not in counted:
        return Figure("parameters", t("user_model.not_counted", model=name), listed)

    given = fields, values, chosen
    criteo = (
        CRITEO["fields"],
        CRITEO["values"],
        chosen.replace(dim=CRITEO["dim"], hidden=CRITEO["hidden"]),
    )
    panels = [] if given == criteo else [_costs(t, "given", *given)]
    headline = ""
    with suppress(UserError):  # a user's model may not be built at that size
        panels.append(_costs(t, "criteo", *criteo))
        headline = _embeddings_cost(t, *criteo)
    ways = (
        button(t("parameters.every_model"), action(formulas=False), not formulas),
        button(t("parameters.formulas", model=name), action(formulas=True), formulas),
    )
    sizes = _values(count(*given))
    key = (
        row(swatch(_fill(part), 10, 10), note(_part_name(t, part)), gap=4, wraps=False)
        for part in sizes | (multiply_adds(fields, chosen) or {})
    )
    body = column(
        equals(*panels, gap=28),
        row(*key, gap=12),
        row(*ways, gap=4),
        _formulas(t, *given) if formulas else listed,
        gap=5,
    )
    largest = max(sizes, key=sizes.__getitem__)
    share, part = sizes[largest] / sum(sizes.values()), _part_name(t, largest)
    summary = t("parameters.summary", model=name, part=part, share=percent(share))
    body.record(t("figure.csv.share"), share, [name], [part])
    return Figure("parameters", summary, body, headline=headline)


def _worked(formula: Formula) -> str:
    symbolic = [formula.text] if any(map(str.isalpha, formula.text)) else []
    return " = ".join(dict.fromkeys([*symbolic, formula.filled, f"{formula.value:,}"]))


def _formulas(t: Text, fields: int, values: int, model: ModelSettings) -> Part:
    known, sizes = symbols(fields, values, model), count(fields, values, model)
    work = multiply_adds(fields, model) or {}

    def worked(key: str, formulas: dict[str, Formula]) -> Part:
        sums = [
            [
                row(swatch(_fill(part)), text(_part_name(t, part)), gap=6, wraps=False),
                text(_worked(formula), 16, most=490),
            ]
            for part, formula in formulas.items()
        ]
        return column(title(t(f"parameters.{key}")), table(sums, "ll", pitch=23), gap=0)

    every = [formula.text for formula in (*sizes.values(), *work.values())]
    shown = [one for one in known if any(one in written for written in every)]
    if not shown:
        return card(worked("all", sizes), note(t("user_model.built")), tinted=True)
    meanings = [
        [text(f"{one} = {known[one]:,}", bold=True), note(t(f"parameters.symbol.{one[0]}"))]
        for one in shown
    ]
    key = table(meanings, "ll").record(t("figure.csv.sizes"), [known[s] for s in shown], shown)
    beside = column(key, rule(), _slip(t, known)) if "bilinear" in sizes else key
    sums = column(worked("all", sizes), worked("work", work) if work else None)
    return card(row(sized(sums, grows=True), sized(beside, 320), down=START), tinted=True)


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
