from pathlib import Path

import pytest

from explorer.course.lab import TASKS, report
from explorer.course.lab.resuming import require_author, resume
from explorer.text import UserError


def handed(name):
    return report.read((Path(__file__).parent / name).read_bytes())


def test_a_report_gives_an_empty_browser_every_answer():
    own = handed("format-2/all-right.html")
    assert resume(own, {}) == (own.answers, {}, []) and list(own.answers) == list(TASKS)


def test_format_1_gives_all_but_the_task_whose_question_has_changed():
    own = handed("format-1/all-right.html")
    missing, _, unusable = resume(own, {})
    assert missing | {"gates": own.answers["gates"]} == own.answers
    assert unusable == ["gates"] and "gates" not in missing


def test_an_answer_that_the_browser_holds_is_not_among_those_taken():
    own = handed("format-2/mixed.html")
    held = {"pair": {"p": "1, 2"}, "count": own.answers["count"]}
    assert resume(own, held) == ({"gates": own.answers["gates"]}, {"pair": {"p": "11"}}, [])


def test_an_answer_that_the_page_cannot_make_is_left_out():
    own = handed("format-2/all-right.html")._replace(answers={"gap": {"seeds": "20"}, "x": 1})
    assert resume(own, {}) == ({}, {}, ["gap"])


def test_two_students_answers_are_never_mixed():
    own = handed("format-1/all-right.html")
    for student in ("", "STUDENT1"):
        require_author(own, student)
    with pytest.raises(UserError, match="by student 1, and you are working as Ada"):
        require_author(own, "Ada")
    with pytest.raises(UserError, match="name in this report has been changed"):
        require_author(own._replace(seed_fits=False), "")
