"""`ctr-explorer count`: a model's parameters, from its formulas."""

from explorer.cli.arguments import COUNTABLE, Given
from explorer.cli.output import print_json, print_table
from explorer.cli.reading import read_kind, strict_settings
from explorer.models.counts import PARTS, count
from explorer.text import Text


def run(given: Given, t: Text) -> None:
    sizes = {k: read_kind(k, given.pop(k), kind) for k, kind in COUNTABLE.items() if k in given}
    settings = strict_settings(given).replace(**sizes)
    parts = count(settings.data.fields, sizes["values"], settings.model)
    total = sum(formula.value for formula in parts.values())
    if given.get("json"):
        print_json(
            dict.fromkeys(PARTS, 0) | {p: f.value for p, f in parts.items()} | {"total": total}
        )
        return
    rows = [
        (t(f"cli.part.{p}") if p in PARTS else p, f.text, f.filled, f"{f.value:,}")
        for p, f in parts.items()
    ]
    rows.append((t("cli.part.total"), "", "", f"{total:,}"))
    print_table(t.items("cli.count.headings"), rows, "lllr")
