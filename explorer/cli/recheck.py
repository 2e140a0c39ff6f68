"""`ctr-explorer recheck`: grade a folder of lab reports again, from their answers alone."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from explorer.cli.arguments import Given
from explorer.cli.new_file import require_free, write_new
from explorer.cli.output import progress_bars, say
from explorer.course.lab import answered, chosen, grade, numbers, report, seed_of
from explorer.course.lab.task import Answer, Task
from explorer.export.sheets import to_csv
from explorer.text import Text, UserError
from explorer.training.pool import Outcome, as_finished
from explorer.training.request import Request
from explorer.training.run import Run, RunKey

AT_ONCE = 40  # reports whose runs train together, and are held until they are graded


class Submission(NamedTuple):
    student: str
    work: list[tuple[Task, Answer]]
    requests: list[Request]
    notes: list[str]


class Row(NamedTuple):
    student: str
    marks: dict[str, int | None]  # for each task that was set. Empty if the file was not graded.
    notes: list[str]


def run(given: Given, t: Text) -> None:
    folder, out = Path(given["folder"]), Path(given.get("out", "marks.csv"))
    files = [path.relative_to(folder) for path in sorted(folder.rglob("*")) if path.is_file()]
    files = [f for f in files if not any(part.startswith((".", "__MACOSX")) for part in f.parts)]
    if not files:
        raise UserError("cli.recheck.no_files", folder=folder)
    require_free(out)
    with progress_bars() as bars:
        bar = bars.add_task(t("cli.recheck.busy"), total=len(files))
        rows = [*_rows([folder / f for f in files], t, lambda reports: bars.advance(bar, reports))]
    handed = Counter(seed_of(row.student) for row in rows if row.marks)
    labs = Counter(numbers(row.marks) for row in rows if row.marks)
    for row in (row for row in rows if row.marks):
        if handed[seed_of(row.student)] > 1:
            row.notes.append(t("lab.problem.twice"))
        # A student can edit the link, or come back without it.
        if len(labs) > 1 and labs[lab := numbers(row.marks)] <= labs.total() / 2:
            row.notes.append(t("lab.problem.tasks", tasks=", ".join(map(str, lab))))
    tasks = chosen({n for lab in labs for n in lab})

    first, last = t.items("cli.recheck.before"), t.items("cli.recheck.after")
    table: list[list[object]] = [[*first, *(t(f"lab.tab.{name}.name") for name in tasks), *last]]
    for file, (student, marks, notes) in zip(files, rows, strict=True):
        scores = [marks.get(task, t("lab.mark.unset") if marks else None) for task in tasks]
        total = scores.count(1) if marks else None
        name = file.as_posix().encode(errors="replace").decode()  # it may come from any archive
        table.append([name, student, *scores, total, " ".join(notes)])
    write_new(out, to_csv(table))
    graded, noted = handed.total(), sum(bool(row.notes) for row in rows)
    say(t("cli.recheck.done", graded=graded, files=len(rows), noted=noted, path=out))


def _rows(paths: list[Path], t: Text, advance: Callable[[float], None]) -> Iterator[Row]:
    for start in range(0, len(paths), AT_ONCE):
        reports = [_read(path, t) for path in paths[start : start + AT_ONCE]]
        requests = [*{r.key: r for one in reports for r in one.requests}.values()]
        outcomes = {}
        with closing(as_finished(requests)) as ended:
            for n, outcome in ended:
                outcomes[requests[n].key] = outcome
                advance(len(reports) / len(requests))
        yield from (_graded(one, outcomes, t) for one in reports)


def _read(path: Path, t: Text) -> Submission:
    try:
        with path.open("rb") as stream:
            content = stream.read(report.MOST_BYTES + 1)
        version, student, seed_fits, tasks, answers = report.read(content)
        work = answered(seed_of(student), answers, tasks, version)
        requests = [one for task, answer in work if answer for one in task.requests(answer)]
    except OSError as error:
        return Submission("", [], [], [t("lab.problem.unreadable", reason=error.strerror)])
    except UserError as error:
        return Submission("", [], [], [error.say(t)])
    notes = [] if seed_fits else [t("lab.problem.seed")]
    notes += [
        t("lab.problem.answer", task=t(f"lab.tab.{task.name}.name"))
        for task, answer in work
        if task.name in answers and not answer
    ]
    return Submission(student, work, requests, notes)


def _graded(submission: Submission, outcomes: dict[RunKey, Outcome], t: Text) -> Row:
    def obtain(request: Request) -> Run:
        if isinstance(outcome := outcomes[request.key], UserError):
            raise outcome
        return outcome

    try:
        marked = [grade(task, answer, obtain) for task, answer in submission.work]
    except UserError as error:
        return Row("", {}, [error.say(t)])
    marks = {one.task.name: {"right": 1, "wrong": 0}.get(one.mark) for one in marked}
    return Row(submission.student, marks, submission.notes)
