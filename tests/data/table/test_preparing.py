"""Labels, kinds, bins, splits and the encoding."""

import inspect
import json
import runpy

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from explorer.data.auc import auc
from explorer.data.dataset import split_in_order
from explorer.data.table import Choices, Question, cells, describe, prepare
from explorer.data.table.bins import learn_bins
from explorer.text import Text

IN_ORDER = Choices(split="time", split_by=("row",))  # rows 1 to 280 train


def question(table, choices=None):
    with pytest.raises(Question) as asked:
        describe(table, choices)
    assert str(asked.value)
    return asked.value.choice, asked.value.candidates


def reasons(report):
    return {name: reason.key.split(".")[-1] for name, reason in report.dropped}


def fields(prepared):
    return {field.name: field.values for field in prepared.dataset.fields}


def cycled(*values):
    return np.resize(np.array(values, object), 400)


@pytest.mark.parametrize("no_yes", ["-1 1", "−1 +1", "FALSE True", "no YES", "否 是", "0.0 1e0"])
def test_labels(no_yes, log, table_of):
    no, yes = no_yes.split()
    report = describe(table_of(log.assign(clicked=np.where(log.clicked, yes, no))))
    assert (report.click, report.positives) == (yes, log.clicked.sum())


def test_rows_without_a_label_are_left_out_and_counted(log, table_of):
    report = describe(table_of(log.assign(clicked=cycled("Yes", "no", "YES", "", "n/a"))))
    assert (report.rows, report.positives) == (240, 160)
    assert report.notes[0].values == {"rows": 160}


def test_an_unclear_label_is_asked_for(log, table_of):
    table = table_of(log.rename(columns={"clicked": "member"}))
    choice, candidates = question(table)
    assert (choice, candidates[0]) == ("label", "member")
    assert describe(table, Choices(label="MEMBER")).label == "member"
    assert question(table_of(log.assign(label=1 - log.clicked)))[0] == "label"


def test_an_unclear_click_is_asked_for(log, table_of):
    table = table_of(log.assign(clicked=cycled("none", "none", "none", "tap")))
    assert question(table) == ("click", ("none", "tap"))
    assert describe(table, Choices(click="tap")).positives == 100


def test_a_rating_needs_a_threshold(log, table_of):
    table = table_of(log.drop(columns="clicked").assign(rating=cycled(1, 2, 3, 4, 4.5)))
    assert question(table) == ("threshold", (2, 3, 4, 4.5))
    report = describe(table, Choices(threshold=4))
    assert (report.click, report.positives) == ("≥ 4", 160)


def test_ambiguous_dates_are_asked_about(log, table_of):
    table = table_of(log.assign(when=cycled("01/02/2024", "03/04/2024")))
    assert question(table) == ("date_order", ("dmy", "mdy"))
    assert fields(prepare(table, Choices(date_order="dmy")))["when.month"] == ("2", "4")
    assert fields(prepare(table, Choices(date_order="mdy")))["when.month"] == ("1", "3")


def test_ambiguous_numbers_are_asked_about_unless_another_column_settles_it(log, table_of):
    log = log.assign(price=cycled("1.250", "2.500", "750"))
    table = table_of(log, sep=";")
    assert question(table) == ("decimal", (".", ","))
    assert fields(prepare(table, Choices(decimal=".")))["price"] == ("< 2.5", "2.5–750", "≥ 750")
    settled = table_of(log.assign(size=cycled("1,5", "2,5")), sep=";")
    assert fields(prepare(settled))["price"] == ("≤ 1249", "1250–2499", "≥ 2500")


@pytest.mark.parametrize(
    ("name", "values", "kind"),
    [
        ("adId", range(500, 600, 3), "category"),
        ("x", range(500, 600, 3), "number"),
        ("x", range(1, 30), "category"),
        ("views", range(1, 30), "number"),
        ("x", ["01234", "10115", "80331"], "category"),
        ("x", range(10**17, 10**17 + 50), "category"),
        ("x", ["3G", "4G", "5G"], "category"),
        ("age", [*[21, 26, 31] * 20, "50plus"], "category"),
        ("x", [1.5, 2.5, 7, "#DIV/0!", "NaN"], "number"),
        ("date", range(20240101, 20240120), "date"),
        ("x", ["9:30", "14:05"], "date"),
    ],
)
def test_kinds(name, values, kind, log, table_of):
    assert describe(table_of(log.assign(**{name: cycled(*values)}))).kinds[name] == kind


def test_the_user_can_change_kinds_and_pick_fields(log, table_of):
    choices = Choices(kinds={"user_id": "number", "city": "ignore"}, fields=["user_id", "device"])
    report = describe(table_of(log), choices)
    assert [(f.name, f.kind) for f in report.fields] == [
        ("user_id", "number"),
        ("device", "category"),
    ]
    assert (reasons(report)["city"], reasons(report)["price"]) == ("ignored", "not_picked")
    assert Choices(**json.loads(json.dumps(choices.as_json()))) == choices


def test_text_stays_as_typed_and_only_an_empty_cell_is_missing(log, table_of):
    typed = ["NA", "None", "null", "<b>x</b>", "=1+1", 'a "b"', "a\nb", "007", "7", "PC", "pc", ""]
    prepared = prepare(table_of(log.assign(city=cycled(*typed))))
    assert fields(prepared)["city"] == (*sorted(typed[:-1]), "")
    assert "“PC”, “pc”" in " ".join(note.say(Text()) for note in prepared.report.notes)


def test_a_cell_that_is_no_number_is_missing_and_announced(log, table_of):
    prepared = prepare(table_of(log.assign(price=["about 12", *log.price[1:]])), IN_ORDER)
    assert fields(prepared)["price"][-1] == ""
    assert "“about 12”" in prepared.report.notes[0].say(Text())


def test_date_parts(log, table_of):
    found = fields(
        prepare(table_of(log.assign(when=cycled("2024-03-04 9:00", "2024-03-10 21:30"))))
    )
    parts = {name: values for name, values in found.items() if name.startswith("when")}
    assert parts == {"when.hour": ("9", "21"), "when.weekday": ("1", "7"), "when.day": ("4", "10")}


def test_negative_numbers_as_accountants_write_them():
    texts = pd.Series(["(1,200.50)", "3-", "−4", "5"])
    assert cells.parse_numbers(texts).tolist() == [-1200.5, -3, -4, 5]


def test_bins():
    assert learn_bins(np.arange(100.0), 4) == ([25, 50, 75], ["≤ 24", "25–49", "50–74", "≥ 75"])
    mostly_zero = np.concatenate([np.zeros(900), np.arange(1.0, 91)])
    assert learn_bins(mostly_zero, 4) == ([1, 30, 60], ["≤ 0", "1–29", "30–59", "≥ 60"])
    in_the_middle = np.concatenate([np.full(900, 50.0), np.arange(101.0)])
    assert learn_bins(in_the_middle, 3)[1] == ["≤ 49", "50", "≥ 51"]


def test_what_is_left_out_and_why(log, table_of):
    extra = {
        "same": "x",
        "blank": "",
        "uuid": [f"r{k}" for k in range(400)],
        "outcome": np.where(log.clicked, "sold", "lost"),
        "dwell": log.clicked * 3000 + log.price,
    }
    table = table_of(log.drop(columns="when").assign(**extra))
    report = describe(table)
    assert reasons(report) == {
        **{"row": "row_id", "uuid": "row_id", "same": "constant", "blank": "empty"},
        **{"outcome": "leak", "dwell": "leak"},
    }
    assert report.fields[0].name == "device"
    insisted = describe(table, Choices(fields=("outcome", "city")))
    assert insisted.fields[0].name == "outcome"
    assert insisted.notes[0].key == "table.note.leak_used"


def test_at_most_forty_fields(log, table_of):
    noise = np.random.default_rng(1).choice(["a", "b"], (45, 400))
    log = log.drop(columns="when").assign(**{f"n{k}": row for k, row in enumerate(noise)})
    report = describe(table_of(log))
    assert (len(report.fields), report.fields[0].name) == (40, "device")
    assert list(reasons(report).values()).count("spare") == len(report.available) - 40


def test_rare_and_unseen_values_share_the_last_id(log, table_of):
    log.loc[0, "city"], log.loc[390:, "city"] = "Once", "Later"
    data = prepare(table_of(log), IN_ORDER).dataset
    k = [field.name for field in data.fields].index("city")
    assert len(data.fields[k].values) == 4
    assert {data.train.x[k, 0], *data.test.x[k, -10:]} == {4}


def test_nothing_is_learned_outside_the_train_part(log, table_of):
    changed = log.copy()
    changed.loc[280:, "price"] *= 1000
    changed.loc[280:, "city"] = np.where(log.clicked[280:], "Köln", "No town")
    changed.loc[280:, "clicked"] = 1 - log.clicked[280:]
    before, after = (prepare(table_of(frame), IN_ORDER) for frame in (log, changed))
    assert (before.specs, before.report.fields) == (after.specs, after.report.fields)
    assert before.dataset.sha256 != after.dataset.sha256


def test_a_split_by_time_tests_on_the_latest_rows(log, table_of):
    table = table_of(log, date_format="%d/%m/%Y %H:%M")
    data = prepare(table, Choices(split="time", split_by=("when",))).dataset
    in_time = log.sort_values("when", kind="stable").clicked
    assert np.concatenate([part.y for part in data.parts]).tolist() == in_time.tolist()


def test_a_split_by_group_keeps_each_user_in_one_part(log, table_of):
    splits = [Choices(split="group", split_by=("user_id",), split_seed=seed) for seed in (0, 1)]
    first, second = (prepare(table_of(log), choices) for choices in splits)
    assert sum(len(set(part.groups)) for part in first.dataset.parts) == log.user_id.nunique()
    assert first.report.parts == pytest.approx((280, 40, 80), abs=10)
    assert reasons(first.report)["user_id"] == "group"
    assert set(first.dataset.test.groups) != set(second.dataset.test.groups)


def test_the_cells_module_alone_encodes_rows_as_the_app_did(log, table_of):
    log = log.astype(str).assign(city=cycled(" Köln", "Ko\u0308ln", "NA", ""))
    log.loc[::7, ["price", "when"]] = ""
    log.loc[390:, "user_id"] = "new"
    prepared = prepare(table_of(log), IN_ORDER)
    encode_rows = runpy.run_path(cells.__file__)["encode_rows"]
    encoding = json.loads(json.dumps(prepared.encoding, allow_nan=False))
    for part, rows in zip(prepared.dataset.parts, split_in_order(np.arange(400)), strict=True):
        assert np.array_equal(encode_rows(log.iloc[rows], encoding), part.x)
    one_row = {name: [text] for name, text in log.iloc[0].items()}
    assert np.array_equal(encode_rows(one_row, encoding), prepared.dataset.train.x[:, :1])
    assert "explorer" not in inspect.getsource(cells)


def test_auc_agrees_with_scikit_learn(log):
    scores, clicks = log.price.to_numpy() // 500, log.clicked.to_numpy() == 1
    assert auc(scores, clicks) == pytest.approx(roc_auc_score(clicks, scores))


def test_a_table_is_held_in_about_a_byte_a_cell(table_of):
    frame = pd.DataFrame({"a": ["a long name", "another"] * 5000, "click": [0, 1] * 5000})
    assert table_of(frame).nbytes < 20_200
