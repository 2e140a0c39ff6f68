"""`ctr-explorer inspect`: how a table is read."""

from pathlib import Path

from explorer.cli.arguments import Given
from explorer.cli.output import print_json, print_table, say
from explorer.data.date_parts import shown_name
from explorer.data.table import Choices, Report, Table, describe, read_table
from explorer.export.table_options import read_choices
from explorer.settings.limits import limits
from explorer.text import Text, UserError


def run(given: Given, t: Text) -> None:
    report = describe(*open_table(given["file"], given))
    if given.get("json"):
        print_json(report.as_json(t))
        return
    rows = [
        (
            shown_name(t, f.name),
            t(f"table.kind.{f.kind}"),
            f"{f.values:,}",
            f"{f.auc:.3f}",
            _some(f.examples, t),
        )
        for f in report.fields
    ]
    say(summary(report, t), report.say_split(t))
    print_table(t.items("cli.inspect.headings"), rows, "llrrl")
    say(*remarks(report, t), *([report.obstacle.say(t)] if report.obstacle else []))


def open_table(file: str, given: Given) -> tuple[Table, Choices]:
    choices = read_choices({k: v if isinstance(v, list) else [v] for k, v in given.items()})
    try:
        with Path(file).open("rb") as stream:
            content = stream.read(limits().upload_bytes + 1)  # the reader refuses the extra byte
    except OSError as error:
        raise UserError("cli.error.cannot_read", file=file, reason=error.strerror) from error
    return read_table(content, Path(file).name, choices), choices


def summary(report: Report, t: Text) -> str:
    train, valid, test = report.parts
    key = "table.summary.counts" if report.impressions else "cli.inspect.summary"
    return t(key, **vars(report), train=train, valid=valid, test=test)


def remarks(report: Report, t: Text) -> list[str]:
    dropped = [
        t("cli.inspect.dropped", name=shown_name(t, name), reason=r.say(t))
        for name, r in report.dropped
    ]
    return dropped + [note.say(t) for note in report.notes]


def _some(values: tuple[str, ...], t: Text) -> str:
    shown = [v[:20] + "…" * (len(v) > 20) or t("cli.inspect.missing") for v in values[:3]]
    return ", ".join(shown + ["…"] * (len(values) > 3))
