"""Each bad file gets the message that names its cause."""

import bz2
import gzip
import pickle
import random
import tarfile
import zipfile
from dataclasses import replace
from io import BytesIO

import numpy as np
import openpyxl
import pandas as pd
import pytest

from explorer.data.table import Choices, describe, prepare, read_table
from explorer.settings import limits
from explorer.text import Text, UserError


def cause(content, **choices):
    with pytest.raises(UserError) as raised:
        prepare(read_table(content, "file"), Choices(**choices))
    assert "\n" not in str(raised.value)
    return raised.value.key.split(".")[-1]


def zipped(files):
    buffer = BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def workbook(cells):
    book, buffer = openpyxl.Workbook(), BytesIO()
    for place, value in cells.items():
        book.active[place] = value
    book.save(buffer)
    return buffer.getvalue()


ROWS = b"a,b,click\n" + b"x,p,1\ny,q,0\n" * 40
BAD = [
    ("empty", b""),
    ("empty", b"\xef\xbb\xbf\r\n,,\r\n"),
    ("empty", workbook({})),
    ("header_only", b"a,b,click\n"),
    ("header_only", pd.DataFrame(columns=["a", "click"]).to_parquet()),
    ("one_column", b'col\n"1;""a"";0"\n"2;""b"";1"\n'),
    ("one_class", ROWS.replace(b"0", b"1")),
    ("few_rows", ROWS[:70]),
    ("few_clicks", ROWS.replace(b"1", b"0", 37)),
    ("few_others", ROWS.replace(b"0", b"1", 37)),
    ("few_fields", ROWS),  # both columns give the label away
    ("ragged", ROWS + b"x,1\n"),
    ("ragged", ROWS.replace(b"x,p,1", b"x,p,extra,1", 1)),
    ("quote", ROWS + b'x,p,"1\ny,q,0\n'),
    ("duplicate_names", ROWS.replace(b"a,b", b"a,a ")),
    ("damaged", gzip.compress(ROWS)[:-12]),
    ("damaged", zipped({"a.csv": ROWS})[:-30]),
    ("damaged", b"PAR1 and no more"),
    ("damaged", b"\xd0\xcf\x11\xe0 and no more"),
    ("sparse_line", b'{"a": 1, "click": 0}\n{"a": 2, "cli'),
    ("sparse_line", b'{"a": 1, "click": 0}\n{"a": "\\ud800"}\n'),
    ("sparse_line", b"1 1:1 2:1\n0" + b" 3:1234567" * 40 + b" oops"),  # must not backtrack
    ("not_a_table", bytes(range(100)) * 9),
    ("many_files", zipped({"train.csv": ROWS, "test.csv": ROWS})),
    ("too_many_rows", workbook({"A1": "a", "XFD1048576": 1})),
    ("unpacks_too_large", workbook({"A1": "a", "GA90000": 1})),
]


@pytest.mark.parametrize(("expected", "content"), BAD, ids=[key for key, _ in BAD])
def test_the_cause_is_named(expected, content):
    assert cause(content) == expected


def tarred(content):
    buffer, entry = BytesIO(), tarfile.TarInfo("log.csv")
    entry.size = len(content)
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        archive.addfile(entry, BytesIO(content))
    return buffer.getvalue()


FRAME = pd.read_csv(BytesIO(ROWS))
OTHER_FORMATS = {
    "tar format. Unpack": tarred(ROWS),
    "bzip2 format. Unpack": bz2.compress(ROWS, 1),
    "spaces between": ROWS.replace(b",", b" ").replace(b"p", b"p,q,r"),
    "Hive's separator": ROWS.replace(b",", b"\x01"),
    "the JSON format": FRAME.to_json(orient="records", indent=2).encode(),
    "JSON format": FRAME.to_json().encode() + b"\n",
    "pickle": pickle.dumps(FRAME),
    "OpenDocument": zipped({"content.xml": "", "mimetype": ""}),
    "ARFF": b"% clicks\n\n@RELATION log\n@attribute a {x,y}\n",
    "Vowpal Wabbit": b"-1 'row1 |user u7 |ad a3\n",
    "PDF": b"%PDF-1.7",
}


@pytest.mark.parametrize("name", OTHER_FORMATS)
def test_another_format_is_refused_by_name(name):
    with pytest.raises(UserError, match=name):
        read_table(OTHER_FORMATS[name], "file")


def test_a_ragged_row_is_found_by_its_line_in_the_file():
    with pytest.raises(UserError, match="Line 6 "):
        read_table(b'a,b,click\n\n"x\ny",p,1\ny,q,0\ny,0\nx,p,1\n', "file")


def test_limits(monkeypatch):
    small = replace(limits.SHARED_LIMITS, upload_bytes=20_000, upload_rows=500, upload_columns=5)
    monkeypatch.setattr(limits, "SHARED_LIMITS", small)
    header, large = b"a,b,click\n", ROWS * 50
    assert read_table(header + b"x,p,1\n" * 500 + b",,\n" * 900, "file").rows == 500
    assert cause(header + b"x,p,1\n" * 501) == "too_many_rows"
    assert cause(header + b"x,p,1\n" * 900) == "too_many_rows"
    assert cause(pd.DataFrame({"a": [1] * 501}).to_parquet()) == "too_many_rows"
    assert cause(b"a,b,c,d,e,f\n1,2,3,4,5,6\n") == "too_many_columns"
    assert cause(large) == "too_large"
    texts = pd.DataFrame({"a": [f"{k}{'x' * 100}" for k in range(400)], "click": 1})
    for packed in (
        gzip.compress(large),
        zipped({"a.csv": large}),
        workbook({"A1": "x" * 30_000}),
        texts.to_parquet(),
    ):
        assert cause(packed) == "unpacks_too_large"


def test_a_workbook_that_repeats_one_long_text_is_refused():
    sheet = "".join(f'<c r="A{row}" t="s"><v>0</v></c>' for row in range(1, 400))
    shared = f"<sst><si><t>{'x' * 30_000}</t></si></sst>"
    parts = {"xl/workbook.xml": "", "xl/sharedStrings.xml": shared, "xl/sheet1.xml": sheet}
    assert cause(zipped(parts)) == "unpacks_too_large"


def test_each_part_needs_both_classes(log):
    early = log.assign(clicked=np.where(log.row > 320, 0, log.clicked)).to_csv().encode()
    assert cause(early, split="time", split_by=["row"]) == "one_class_in_test"


@pytest.mark.parametrize(
    ("expected", "choices"),
    [
        ("no_column", {"label": "nothing"}),
        ("no_column", {"kinds": {"nothing": "date"}}),
        ("no_field", {"fields": ["row"]}),
        ("one_of", {"split": "sideways"}),
        ("range", {"bins": 0}),
        ("not_number", {"kinds": {"city": "number"}}),
        ("not_date", {"kinds": {"price": "date"}}),
        ("not_rating", {"label": "city", "threshold": 3}),
        ("one_side", {"threshold": 7}),
        ("split", {"split_by": ["when"]}),
        ("split_column", {"split": "column", "split_by": ["city"]}),
        ("split_time", {"split": "time"}),
        ("not_time", {"split": "time", "split_by": ["city"]}),
        ("few_groups", {"split": "group", "split_by": ["clicked"]}),
    ],
)
def test_a_bad_choice_is_named(expected, choices, log):
    assert cause(log.to_csv(index=False).encode(), **choices) == expected


def test_jumbled_tables_give_a_report_or_a_message():
    pool = ["", "0", "1", "1,5", "1.234", "x", "NaN", "1e999", "2024-02-30", "1/2/24", "9:30", "是"]
    chance, reports = random.Random(0), 0
    for _ in range(30):
        columns = [chance.sample(pool, chance.randint(1, 3)) for _ in range(2)] + [["0", "1"]]
        rows = [";".join(map(chance.choice, columns)) for _ in range(chance.choice([1, 2, 9]))]
        try:
            table = read_table("\n".join(["time;b;click", *rows]).encode(), "file")
            reports += bool(describe(table).as_json(Text()))
        except UserError as error:
            assert str(error)
    assert reports > 5
