"""`ctr-explorer recheck`: grade a folder of lab reports again, from their answers alone."""

from collections import Counter
from pathlib import Path
from typing import NamedTuple

from explorer.cli.arguments import Given
from explorer.cli.output import progress_bars, say
from explorer.course.lab import TASKS, answered, grade, report, seed_of
from explorer.export.sheets import to_csv
from explorer.text import Text, UserError
from explorer.training.loop import train


class Row(NamedTuple):
    student: str
    marks: list[int | None]  # empty if the file was not graded
    notes: list[str]


def run(given: Given, t: Text) -> None:
    folder, out = Path(given["folder"]), Path(given.get("out", "marks.csv"))
    files = [path.relative_to(folder) for path in sorted(folder.rglob("*")) if path.is_file()]
    files = [f for f in files if not any(part.startswith((".", "__MACOSX")) for part in f.parts)]
    if not files:
        raise UserError("cli.recheck.no_files", folder=folder)
    if out.exists():
        raise UserError("cli.recheck.exists", path=out)
    if not out.parent.is_dir():
        raise UserError("cli.recheck.no_folder", folder=out.parent)
    with progress_bars() as bars:
        rows = [_row(folder / f, t) for f in bars.track(files, description=t("cli.recheck.busy"))]
    handed = Counter(seed_of(row.student) for row in rows if row.marks)
    for row in rows:
        if row.marks and handed[seed_of(row.student)] > 1:
            row.notes.append(t("lab.problem.twice"))

    first, last = t.items("cli.recheck.before"), t.items("cli.recheck.after")
    table: list[list[object]] = [[*first, *(t(f"lab.tab.{name}.name") for name in TASKS), *last]]
    for file, (student, marks, notes) in zip(files, rows, strict=True):
        scores = [*marks, marks.count(1)] if marks else [None] * (len(TASKS) + 1)
        name = file.as_posix().encode(errors="replace").decode()  # it may come from any archive
        table.append([name, student, *scores, " ".join(notes)])
    try:
        out.write_bytes(to_csv(table))
    except OSError as error:
        raise UserError("cli.error.cannot_write", path=out, reason=error.strerror) from error
    graded, noted = handed.total(), sum(bool(row.notes) for row in rows)
    say(t("cli.recheck.done", graded=graded, files=len(rows), noted=noted, path=out))


def _row(path: Path, t: Text) -> Row:
    try:
        with path.open("rb") as stream:
            version, student, own_seed, answers = report.read(stream.read(report.MOST_BYTES + 1))
        work = answered(seed_of(student), answers, version)
        marked = [grade(task, answer, lambda request: train(*request)) for task, answer in work]
    except OSError as error:
        return Row("", [], [t("lab.problem.unreadable", reason=error.strerror)])
    except UserError as error:
        return Row("", [], [error.say(t)])
    notes = [] if own_seed else [t("lab.problem.seed")]
    notes += [
        t("lab.problem.answer", task=t(f"lab.tab.{task.name}.name"))
        for task, answer in work
        if task.name in answers and not answer
    ]
    return Row(student, [{"right": 1, "wrong": 0}.get(one.mark) for one in marked], notes)
