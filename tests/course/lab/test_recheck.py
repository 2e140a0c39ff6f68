import csv
import json
from pathlib import Path

import pytest

from explorer.cli import main
from explorer.course.lab import answered, chosen, grade, report, seed_of, task_of
from tests.course.lab import student

FORMAT_1 = Path(__file__).parent / "format-1"  # never written again: old reports must still open


@pytest.fixture
def recheck(tmp_path, monkeypatch):
    """Rechecks these files, and returns each one's row without its name."""
    monkeypatch.setenv("CTR_EXPLORER_HOST", "shared")

    def run(files, code=0):
        for name, content in files.items():
            (tmp_path / "in" / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / "in" / name).write_bytes(content)
        with pytest.raises(SystemExit) as stop:
            main(["recheck", str(tmp_path / "in"), "--out", str(tmp_path / "marks.csv")])
        assert stop.value.code == code
        if code == 0:
            _, *rows = csv.reader((tmp_path / "marks.csv").read_text("utf-8-sig").splitlines())
            return {row[0]: row[1:] for row in rows}
        return None

    return run


def written(name, tasks=None):
    """A report with the first task right."""
    seed = seed_of(name)
    work = answered(seed, {"pair": student.pair(task_of("pair", seed))}, chosen(tasks))
    return report.write(student.T, name, [grade(*one, student.obtain) for one in work])


def forged(**record):
    record = {"format": 1, "student": "Eve", "seed": seed_of("Eve"), "answers": {}} | record
    return f'<script id="ctr-explorer-lab">{json.dumps(record)}</script>'.encode()


def test_reports_of_format_1_keep_their_marks(recheck):
    rows = recheck({path.name: path.read_bytes() for path in FORMAT_1.iterdir()})
    assert rows == {
        "all-right.html": ["student 1", *"1111111", "7", ""],
        "mixed.html": ["学生 2", "0", "1", "", "0", "0", "1", "0", "2", ""],
    }


def test_reports_of_format_2_keep_their_marks(recheck):
    rows = recheck({p.name: p.read_bytes() for p in FORMAT_1.with_name("format-2").iterdir()})
    assert {name: row[:-1] for name, row in rows.items()} == {
        "all-right.html": ["Zoë <b>李</b> *2041*", *"111111111", "9"],
        "mixed.html": ["学生 2", "0", "1", "", *["not set"] * 3, "1", "", "not set", "2"],
    }


def test_an_answer_is_marked_by_the_format_of_its_report(recheck):
    """Format 1 accepted this worthless field's gate of .00 as high."""
    name, answers = "student 1", {"gates": {"field": "3"}}
    own = {"student": name, "seed": seed_of(name), "answers": answers}
    rows = recheck({f"{n}.html": forged(format=n, **own) for n in (1, 2)})
    assert [rows[f"{n}.html"][7] for n in (1, 2)] == ["1", "0"]
    assert report.read(written(name)).version == 2


def test_only_the_tasks_that_were_set_are_marked(recheck, tmp_path):
    seed = seed_of("Eve")
    answers = student.solve(seed, ["pair", "count", "slices"])
    rows = recheck({"a.html": forged(format=2, tasks=[8, 2, 9], answers=answers)})
    assert rows == {"a.html": ["Eve", "1", "1", "", "2", ""]}
    assert "2 Count,8 Slices,9 Triple," in (tmp_path / "marks.csv").read_text("utf-8-sig")


def test_a_report_for_other_tasks_than_the_rest_gets_a_note(recheck):
    tasks = {"Ada": [1, 2, 8], "Bob": [1, 2, 8], "Cy": [1]}
    assert recheck({name: written(name, own) for name, own in tasks.items()}) == {
        "Ada": ["Ada", "1", "", "", "1", ""],
        "Bob": ["Bob", "1", "", "", "1", ""],
        "Cy": ["Cy", "1", "not set", "not set", "1", student.T("lab.problem.tasks", tasks="1")],
    }


def test_format_1_knows_no_choice_of_tasks():
    assert report.read(forged(tasks=[8])).tasks == chosen(None)


def test_reports_are_read_however_they_were_saved(recheck):
    forms = {
        "bom.html": lambda text: text.encode("utf-8-sig"),
        "crlf.htm": lambda text: text.replace("\n", "\r\n").encode(),
        "Group 1/作业/UPPER.HTML": lambda text: text.encode("utf-16"),
        "gbk.html.txt": lambda text: text.encode("gb18030"),
    }
    files = {name: save(written(f"李 {name}").decode()) for name, save in forms.items()}
    rows = recheck(files | {".DS_Store": b"\0", "__MACOSX/._bom.html": b"\0"})
    assert rows == {name: [f"李 {name}", "1", *[""] * 6, "1", ""] for name in forms}


def test_a_bad_file_gets_a_row_and_stops_nothing(recheck):
    good = written("Ada")
    files = {
        "foreign": b"%PDF-1.7\xff\x00",
        "large": good + bytes(report.MOST_BYTES),
        "newer": forged(format=3),
        "damaged format": forged(format=0),
        "damaged cut": good[: good.index(b'"answers"')],
        "damaged deep": b'<script id="ctr-explorer-lab">' + b"[" * 50_000,
        "damaged nameless": forged(student="\u200b"),
        "damaged list": forged(answers=[]),
        **{
            f"damaged tasks {n}": forged(format=2, tasks=tasks)
            for n, tasks in enumerate([[], [0], [1, 10], "1,2", [[1]], [True], None])
        },
    }
    rows = recheck(files | {"good.html": good})
    assert rows.pop("good.html")[-2:] == ["1", ""]
    assert rows == {
        name: [""] * 9 + [student.T(f"lab.problem.{name.split()[0]}")] for name in files
    }


def test_no_report_can_ask_for_a_large_run(recheck, monkeypatch):
    monkeypatch.setattr("explorer.training.pool.training", lambda *_: pytest.fail("It trained."))
    answers = {
        "budget": {"model": "fm", "dim": "32", "sharing": "all", "head": "deep", "auc": "1"},
        "gap": {"seeds": "20", "winner": "a"},
        "ratio": {"ratio": 3, "gates": ["together"]},
        "secret": {"pairs": "0_1," * 100 + "0_1"},
        "gates": None,
    }
    *marks, total, note = recheck({"a.html": forged(answers=answers)})["a.html"][1:]
    assert marks == [""] * 7 and total == "0" and note.count("left out") == 5


def test_a_copied_report_shows(recheck):
    ada = written("Ada")
    rows = recheck({"1.html": ada, "2.html": ada, "3.html": ada.replace(b"Ada", b"Bob")})
    assert rows["1.html"][-1] == rows["2.html"][-1] == student.T("lab.problem.twice")
    assert rows["3.html"][-2:] == ["0", student.T("lab.problem.seed")]


def test_a_name_stays_text(recheck):
    name = "=1+1</script><script>alert(1)</script>"
    assert written(name).count(b"<script") == 1
    assert recheck({"a.html": written(name)})["a.html"][:2] == [f"'{name}", "1"]


def test_marks_are_never_written_over(recheck, tmp_path, capsys):
    recheck({}, code=2)
    (tmp_path / "marks.csv").write_text("the lecturer's notes")
    recheck({"a.html": written("Ada")}, code=2)
    assert (tmp_path / "marks.csv").read_text() == "the lecturer's notes"
    assert "--out" in capsys.readouterr().err
