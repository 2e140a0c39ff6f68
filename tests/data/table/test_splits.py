"""Which split a table gets when none is chosen, and the split that a column states."""

import numpy as np
import pandas as pd
import pytest

from explorer.data.table import Choices, describe, prepare
from explorer.export.table_options import earlier_choices
from explorer.text import Text


def labels(prepared):
    return np.concatenate([part.y for part in prepared.dataset.parts]).tolist()


def test_a_log_is_split_by_its_own_time_and_says_so(log, table_of):
    days = pd.to_timedelta(np.arange(400) * 7 % 400, unit="D")
    log["birthday"] = pd.Timestamp("1990-01-01") + days
    log["opened"] = pd.Timestamp("2020-01-01") + days[log.user_id % 9]
    log["seen_at"] = log.when.where(log.row % 3 == 0)
    prepared = prepare(table_of(log[log.columns[::-1]]))
    assert labels(prepared) == log.sort_values("when", kind="stable").clicked.tolist()
    assert (prepared.choices.split, prepared.choices.split_by) == ("time", ("when",))
    assert "by time, in “when”" in prepared.report.say_split(Text())


@pytest.mark.parametrize("name", ["date_of_birth", "SignupDate", "注册时间"])
def test_a_users_own_date_does_not_date_the_rows(name, log, table_of):
    assert describe(table_of(log.rename(columns={"when": name}))).split == "random"


def test_times_that_cannot_make_three_parts_are_noted(log, table_of):
    late = log.when > log.when.quantile(0.7)
    two_days = log.assign(when=np.where(late, "2024-03-02", "2024-03-01"))
    for frame in (two_days, log.assign(clicked=log.clicked * ~late)):
        report = prepare(table_of(frame)).report
        assert (report.split, report.notes[0].key) == ("random", "table.note.not_by_time")


@pytest.mark.parametrize(
    ("name", "words", "parts"),
    [
        ("part", ["train", "train", "Test", "train"], (263, 37, 100)),
        ("集合", ["训练集", "验证集", "测试集", "训练集"], (200, 100, 100)),
        ("fold", ["train", "train", "val", "train"], (263, 37, 100)),
        ("is_test", [0, 0, 1, 0], (263, 37, 100)),
        ("isTrain", [True, True, False, True], (263, 37, 100)),
    ],
)
def test_a_column_says_which_rows_test(name, words, parts, log, table_of):
    log = log[["device", "city", "clicked"]].assign(**{name: words * 100})
    log.loc[2::4, "city"] = "Only in the test"
    prepared = prepare(table_of(log), Choices(split="column"))
    assert (prepared.report.parts, prepared.choices.split_by) == (parts, (name,))
    city = [field.name for field in prepared.dataset.fields].index("city")
    assert set(prepared.dataset.test.x[city]) == {4} and name not in prepared.report.available
    by_default = prepare(table_of(log), Choices()).choices.split
    assert by_default == ("random" if name.startswith("is") else "column")


def test_an_earlier_run_keeps_its_split_fields_and_kinds(log, table_of):
    log["tag"] = [f"{k % 9 + 1},{(k + k // 9 % 8 + 1) % 9 + 1}" for k in range(400)]
    log["rate"] = log.groupby("user_id").clicked.transform("mean")
    then = Choices(split="random", kinds={"tag": "number"}, fields=("rate", "tag", "when.hour"))
    saved = prepare(table := table_of(log), then)
    assert describe(table).kinds["tag"] == "list"
    again = prepare(table, earlier_choices(Choices(), saved.encoding))
    assert again.dataset.sha256 == saved.dataset.sha256
