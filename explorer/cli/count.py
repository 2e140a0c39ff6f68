"""`ctr-explorer count`: a model's parameters, memory and multiply-adds, from its formulas."""

from collections.abc import Sequence

from explorer.cli.arguments import COUNTABLE, Given
from explorer.cli.output import print_json, print_table
from explorer.cli.reading import read_kind, strict_settings
from explorer.layers.formulas import Formula
from explorer.models import counts
from explorer.text import Text


def _values(parts: dict[str, Formula]) -> dict[str, int]:
    return {part: formula.value for part, formula in parts.items()}


def _print_parts(t: Text, headings: Sequence[str], parts: dict[str, Formula]) -> None:
    rows = [
        (t(key) if (key := f"cli.part.{p}") in t else p, f.text, f.filled, f"{f.value:,}")
        for p, f in parts.items()
    ]
    rows.append((t("cli.part.total"), "", "", f"{sum(_values(parts).values()):,}"))
    print_table(headings, rows, "lllr")


def run(given: Given, t: Text) -> None:
    sizes = {k: read_kind(k, given.pop(k), kind) for k, kind in COUNTABLE.items() if k in given}
    settings = strict_settings(given).replace(**sizes)
    fields, model = settings.data.fields, settings.model
    parts, work = counts.count(fields, sizes["values"], model), counts.multiply_adds(fields, model)
    total = sum(_values(parts).values())
    if given.get("json"):
        costs = {
            "total": total,
            "megabytes": counts.megabytes(total),
            "multiply_adds": counts.total_multiply_adds(fields, model),
            "multiply_adds_by_part": None if work is None else _values(work),
        }
        print_json(dict.fromkeys(counts.PARTS, 0) | _values(parts) | costs)
        return
    headings = t.items("cli.count.headings")
    _print_parts(t, headings, parts)
    print(
        t("cli.count.memory", size=counts.written_megabytes(total), bytes=counts.BYTES), end="\n\n"
    )
    if work is None:
        print(t("cli.count.no_formulas"))
    else:
        _print_parts(t, [*headings[:-1], t("cli.count.multiply_adds")], work)
        print(t("terms.multiply_add.means"))
