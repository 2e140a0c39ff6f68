"""A student's report: one HTML file for people, with the answers inside it as JSON."""

import codecs
import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from explorer.course import lab
from explorer.course.lab import FORMAT, FORMATS, LONGEST_NAME, Marked, seed_of, tidy
from explorer.course.lab.task import Attempt
from explorer.draw import font
from explorer.draw.lettering import html_maths, plain
from explorer.text import Text, UserError

MOST_BYTES, MOST_JSON = 5_000_000, 20_000
_OPENING = re.compile(r"""<script[^<>]{0,200}\bid=["']?ctr-explorer-lab\b[^<>]{0,200}>""", re.I)
_STYLE = """
body { font: 16px/1.5 'Source Sans', sans-serif; color: #1B1D23; margin: 24px 12px }
main { max-width: 1000px; margin: auto }
section { break-inside: avoid; border-top: 1px solid #CFD3DB }
svg { max-width: 100%; height: auto } dd { font-weight: bold } .right { color: #0B5B43 }
.wrong { color: #6B2F00 } .blank, .quiet { color: #555D6B }
"""


def write(t: Text, student: str, marked: Sequence[Marked]) -> bytes:
    record = {
        "format": FORMAT,
        "student": student,
        "seed": seed_of(student),
        "tasks": lab.numbers([one.task.name for one in marked]),
        "answers": {one.task.name: dict(one.answer) for one in marked if one.answer},
        "marks": {one.task.name: one.mark for one in marked},
    }
    # ASCII survives a change of encoding, and without "<" no name can end the element.
    packed = json.dumps(record).replace("<", "\\u003c")
    title = plain(t("lab.report.title", student=student))
    score = t("lab.score", right=sum(one.mark == "right" for one in marked), count=len(marked))
    return (
        f'<!DOCTYPE html>\n<html lang="{t.lang}">\n<head>\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{title}</title>\n<style>{font.embedded()}{_STYLE}</style>\n"
        f'<script type="application/json" id="ctr-explorer-lab">{packed}</script>\n'
        f"</head>\n<body><main>\n<h1>{title}</h1>\n<p><b>{plain(score)}</b></p>\n"
        f'<p class="quiet">{plain(t("lab.no_exam"))}</p>\n'
        f"{''.join(_section(t, one) for one in marked)}</main></body>\n</html>\n"
    ).encode()


def _section(t: Text, one: Marked) -> str:
    task, mark = one.task, plain(t(f"lab.mark.{one.mark}"))
    parts = [
        f'<h2>{plain(t(f"lab.tab.{task.name}.name"))}: <span class="{one.mark}">{mark}</span></h2>',
        f"<p>{html_maths(task.say(t, 'question'))}</p>",
    ]
    if one.answer:
        entries = "".join(
            f"<dt>{html_maths(task.say(t, f'input.{i.name}'))}</dt>"
            f"<dd>{plain(task.spelled(t, i, one.answer[i.name]))}</dd>"
            for i in task.inputs
        )
        figure = task.figure(Attempt(t, one.answer, one.runs, one.mark == "right"))
        remark = f'<p class="{one.mark}">{html_maths(one.remark(t))}</p>'
        parts += [f"<dl>{entries}</dl>", remark, figure.svg(with_font=False)]
    return "<section>\n" + "\n".join(parts) + "\n</section>\n"


class Handed(NamedTuple):
    """What is taken from a report. The marks that it claims are not."""

    version: int  # of the format
    student: str
    seed_fits: bool  # its seed is the one that this name gives
    tasks: tuple[str, ...]  # that the student's link set
    answers: dict[str, Any]


def read(content: bytes) -> Handed:
    if len(content) > MOST_BYTES:
        raise UserError("lab.problem.large")
    wide = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    text = content.decode("utf-16" if wide else "utf-8", errors="replace")
    if (opening := _OPENING.search(text)) is None:
        raise UserError("lab.problem.foreign")
    try:
        record, _ = json.JSONDecoder().raw_decode(text[opening.end() :][:MOST_JSON].strip())
    except (ValueError, RecursionError):
        record = None
    match record:
        case {"format": int(version)} if version > FORMAT:
            raise UserError("lab.problem.newer")
        case {
            "format": int(version),
            "student": str(student),
            "seed": int(seed),
            "answers": dict(answers),
        }:
            tasks = _tasks(record) if version > 1 else lab.USUAL
            if version in FORMATS and tasks and 0 < len(tidy(student)) <= LONGEST_NAME:
                return Handed(version, tidy(student), seed == seed_of(student), tasks, answers)
    raise UserError("lab.problem.damaged")


def _tasks(record: dict[str, Any]) -> tuple[str, ...]:
    """Empty unless the record lists tasks that exist, or has no list."""
    given, known = record.get("tasks", [*lab.numbers(lab.USUAL)]), lab.numbers(lab.TASKS)
    sound = isinstance(given, list) and all(type(n) is int and n in known for n in given)
    return lab.chosen(given) if sound and given else ()
