"""What a student's own report gives back to a browser that has lost their answers."""

from collections.abc import Mapping
from typing import NamedTuple

from explorer.course import lab
from explorer.course.lab.report import Handed
from explorer.course.lab.task import Answer
from explorer.text import UserError


class Resumed(NamedTuple):
    missing: dict[str, Answer]  # by task: the browser has no answer
    differing: dict[str, Answer]  # the browser has another, which may be the newer
    unusable: list[str]  # the question has changed since, or the page cannot have made the answer


def require_author(handed: Handed, student: str) -> None:
    """`student` is who is at work in this browser, if anyone."""
    if not handed.seed_fits:
        raise UserError("lab.resume.renamed")
    if student and lab.seed_of(student) != lab.seed_of(handed.student):
        raise UserError("lab.resume.another", owner=handed.student, student=student)


def resume(handed: Handed, held: Mapping[str, object]) -> Resumed:
    """`held` has the browser's answers under the report's name."""
    resumed = Resumed({}, {}, [])
    given = [name for name in handed.tasks if name in handed.answers]
    for task, answer in lab.answered(lab.seed_of(handed.student), handed.answers, given):
        if not answer or lab.FORMATS[handed.version][task.name] is not type(task):
            resumed.unusable.append(task.name)
        elif task.name not in held:
            resumed.missing[task.name] = answer
        elif held[task.name] != answer:
            resumed.differing[task.name] = answer
    return resumed
