"""Forms of real click logs that would give a false answer if they were taken at face value."""

import numpy as np
import pandas as pd
import pytest

from explorer.data.table import Choices, Question, describe, prepare, read_table
from explorer.settings import ModelSettings, TrainSettings
from explorer.text import Text, UserError
from explorer.training.loop import train


@pytest.fixture
def random():
    return np.random.default_rng(2)


@pytest.fixture
def letters(random):
    def make(rows, *names, values=6):
        return pd.DataFrame(
            {n: random.choice([f"{n}{k}" for k in range(values)], rows) for n in names}
        )

    return make


@pytest.fixture
def clicks(random):
    return lambda logit: (random.random(len(logit)) < 1 / (1 + np.exp(-np.asarray(logit)))).astype(
        int
    )


def score(prepared, model="lr", fields=40):
    dataset = prepared.dataset.first(fields)
    return train(dataset, ModelSettings(model), TrainSettings(seeds=1, steps=300)).test_auc[0]


def reasons(report):
    return {name: reason.key.split(".")[-1] for name, reason in report.dropped}


def notes(report):
    return {note.key.split(".")[-1]: note.values for note in report.notes}


def names(report):
    return [field.name for field in report.fields]


def asked(table, **choices):
    with pytest.raises(Question) as raised:
        describe(table, Choices(**choices))
    assert raised.value.say(Text("zh"))
    return raised.value.choice, raised.value.candidates


COPIED = {
    "resampled": lambda log: log.sample(6000, replace=True, random_state=0),
    "clicks only": lambda log: pd.concat([log, *[log[log.click == 1]] * 5]),
    "with new row ids": lambda log: pd.concat([log] * 4).assign(n=range(4 * len(log))),
    "joined": lambda log: pd.concat([log.assign(line=f"line{k}") for k in range(4)]),
}


@pytest.mark.parametrize("how", COPIED)
def test_copies_stay_in_one_part(how, letters, random, table_of):
    noise = letters(1500, *"abcdef", values=8).assign(click=random.integers(2, size=1500))
    prepared = prepare(table_of(COPIED[how](noise)))
    own = [k for k, field in enumerate(prepared.dataset.fields) if field.name in "abcdef"]
    train_rows, _, test_rows = (set(map(tuple, part.x[own].T)) for part in prepared.dataset.parts)
    assert "copies" in notes(prepared.report) and len(train_rows & test_rows) <= 3
    # Three standard errors for 300 distinct test rows. Copies across the split score 0.99.
    assert score(prepared, "fibinet") == pytest.approx(0.5, abs=0.11)


def test_copies_stay_in_one_part_of_a_split_by_time(letters, random, table_of):
    noise = letters(500, *"abcdef", values=8).assign(click=random.integers(2, size=500))
    table = table_of(pd.concat([noise] * 4).assign(n=range(2000)))
    parts = prepare(table, Choices(split="time", split_by=["n"])).dataset.parts
    assert sum(len(set(part.groups)) for part in parts) == len(noise.drop_duplicates([*"abcdef"]))


@pytest.mark.parametrize("strength", [1.5, 50])
@pytest.mark.parametrize("values", [4, 20])
def test_two_small_fields_repeat_by_nature(strength, values, letters, clicks, table_of):
    log = letters(6000, "a", "b", values=values)
    log["click"] = clicks(np.where((log.a < "a2") == (log.b < "b2"), strength, -strength))
    prepared = prepare(table_of(log))
    assert "copies" not in notes(prepared.report) and score(prepared, "fm") > 0.78


def test_a_users_visits_are_no_copies_even_beside_a_leak(random, clicks, table_of):
    user, ad = random.integers(150, size=8000), random.integers(12, size=8000)
    log = pd.DataFrame({"user": user, "town": user % 40, "job": user % 9, "ad": ad})
    log["click"] = clicks(random.normal(-1, 1, 150)[user])
    report = describe(table_of(log.assign(outcome=np.where(log.click, "won", "lost"))))
    assert "copies" not in notes(report) and reasons(report) == {"outcome": "leak"}


def test_what_follows_the_click_is_left_out_and_can_be_picked(letters, clicks, random, table_of):
    log = letters(4000, "site", "ad").assign(click=clicks(np.full(4000, -1)))
    some = log.click * (random.random(4000) < 0.3)
    log["purchase"], log["dwell"] = some, (some * random.gamma(2, 20, 4000)).round(1)
    log["bought_at"] = np.where(
        some, random.choice(["2024-03-01 10:00", "2024-03-01 11:00"], 4000), ""
    )
    log["member"] = random.random(4000) < np.where(log.click, 0.2, 0.02)  # telling, but no leak
    report = describe(table := table_of(log))
    assert set(names(report)) == {"site", "ad", "member"}
    assert set(reasons(report).values()) == {"follows"}
    assert "leak_used" in notes(describe(table, Choices(fields=["dwell", "site"])))


@pytest.mark.parametrize("form", ["csv", "parquet", "named", "sparse"])
def test_a_shuffled_index_is_a_row_id(form, letters):
    log = letters(3000, "site", "ad").assign(
        click=(np.arange(3000) < 1000) ^ (np.arange(3000) % 9 == 0)
    )
    log = log.sample(2000, random_state=0)
    content = {
        "csv": lambda: log.to_csv().encode(),
        "parquet": log.to_parquet,
        "named": lambda: log.to_csv(index_label="k").encode(),
        "sparse": lambda: log.set_axis(log.index * 7919).to_csv().encode(),
    }[form]()
    assert list(reasons(describe(read_table(content, "log"))).values()) == ["row_id"]


@pytest.mark.parametrize(("name", "step"), [("publisher", 1), ("price", 1), ("age", 37)])
def test_integer_ids_score_as_their_text_does(name, step, letters, random, clicks, table_of):
    ids = random.integers(120, size=8000)
    log = letters(8000, "device").assign(click=clicks(random.normal(size=120)[ids]))
    numbers, text = (
        prepare(table_of(log.assign(**{name: v}))) for v in (ids * step, [f"p{k}" for k in ids])
    )
    assert numbers.report.kinds[name] == "category"
    assert score(numbers) == pytest.approx(score(text), abs=0.01)


def test_whole_amounts_keep_their_ranges_whatever_they_are_called(
    letters, random, clicks, table_of
):
    amounts = random.permutation(np.arange(3000) % 600)
    log = letters(3000, "device").assign(x=amounts, click=clicks(amounts / 200 - 1.5))
    assert describe(table_of(log)).kinds["x"] == "number"


def test_an_amount_that_is_mostly_zero(letters, random, clicks, table_of):
    credit = (random.random(12_000) < 0.07) * random.integers(1, 10_000, 12_000)
    logit = np.select([credit == 0, credit < 5000], [-1.0, -4.0], 4.0)
    prepared = prepare(table_of(letters(12_000, "site").assign(credit=credit, click=clicks(logit))))
    assert (names(prepared.report)[0], prepared.report.fields[0].values) == ("credit", 10)
    assert score(prepared) > 0.555


def test_fields_that_matter_only_together_come_first(letters, clicks, table_of):
    log = letters(6000, *"abcdefghijklmn", "x", "z", values=4)
    alone = sum(0.3 * (log[name].str[1] < "2") for name in log.columns[:14]) - 2.1
    log["click"] = clicks(alone + np.where((log.x < "x2") == (log.z < "z2"), 1.5, -1.5))
    report = describe(table_of(log))
    assert set(names(report)[:2]) == {"x", "z"} and notes(report)["together"]["auc"] > 0.75


@pytest.mark.parametrize("rival", ["clicks", "ad_clicked"])
def test_two_labels_are_a_question(rival, log, table_of):
    log = log.rename(columns={"clicked": "target"}).assign(**{rival: np.arange(400) % 2})
    choice, candidates = asked(table_of(log))
    assert (choice, set(candidates[:2])) == ("label", {rival, "target"})


def test_none_is_no_click_and_several_values_can_be_one(log, table_of):
    table = table_of(log.assign(clicked=np.resize(["none", "click", "click", "purchase"], 400)))
    assert asked(table) == ("click", ("click", "none", "purchase"))
    one, both = (describe(table, Choices(click=c)) for c in ("click", ["click", "purchase"]))
    assert (one.rows, one.positives, both.rows, both.positives) == (400, 200, 400, 300)
    assert notes(one)["no_click"]["values"] == "“none”, “purchase”"


@pytest.mark.parametrize("mark", ["1", "yes", "x"])
def test_a_label_that_marks_only_the_clicks(mark, log, table_of):
    table = table_of(log.assign(clicked=np.where(log.clicked, mark, "")))
    report = describe(table, Choices(click="x" if mark == "x" else None))
    assert (report.rows, report.positives) == (400, log.clicked.sum())


@pytest.mark.parametrize("label", [[0, 1], ["no", "yes"]])
def test_a_header_of_numbers(label, random, table_of):
    log = pd.DataFrame(random.integers(5, size=(200, 12))).assign(click=random.choice(label, 200))
    report = describe(table_of(log))
    assert (report.rows, report.label) == (200, "click")


def test_text_without_a_header_keeps_the_rows_that_equal_its_first(letters, random, table_of):
    log = letters(300, "a", "b", values=2).assign(y=random.choice(["yes", "no"], 300))
    table = table_of(log, header=False)
    assert (table.rows, table.header) == (300, False)
    assert table_of(
        log.assign(y=random.choice(["click", "none"], 300)).rename(columns={"y": "click"})
    ).header


@pytest.fixture
def report_rows(letters, random):
    rows = letters(200, "campaign", "device").assign(position=random.integers(1, 5, 200))
    rows["impressions"] = random.integers(20, 400, 200)
    rows["clicks"] = random.binomial(
        rows.impressions, np.where(rows.device == "device0", 0.2, 0.05)
    )
    return rows


@pytest.mark.parametrize("total", ["Total: account", "Insgesamt"])
def test_a_report_counts_as_its_impressions(total, report_rows, random, table_of):
    rows = report_rows.assign(cost=report_rows.clicks * 0.37)
    rows["CTR"] = (rows.clicks / rows.impressions).map("{:.2%}".format)
    rows["conversions"] = random.binomial(rows.clicks, 0.2)
    sums = rows[["impressions", "clicks"]].sum()
    prepared = prepare(table_of(pd.concat([rows, pd.DataFrame([{"campaign": total, **sums}])])))
    report = prepared.report
    assert (report.rows, report.positives) == tuple(sums)
    assert names(report)[0] == "device" and prepared.dataset.test.groups is None
    assert set(reasons(report)) == {"impressions", "cost", "CTR", "conversions"}


@pytest.mark.parametrize("above", [False, True])
@pytest.mark.parametrize(
    "cells", [("{} Total", ""), ("{}", ""), ("{}", "All"), ("Subtotal", "--"), ("{} 汇总", "")]
)
def test_a_reports_subtotals_are_no_impressions(cells, above, report_rows, table_of):
    report_rows.loc[:5, "campaign"] = "Spring"
    pieces, counts = [], ["impressions", "clicks"]
    for name, rows in report_rows.groupby("campaign"):
        total = {"campaign": cells[0].format(name), "device": cells[1], **rows[counts].sum()}
        pieces += [rows, pd.DataFrame([total])][:: -1 if above else 1]
    report = describe(table_of(pd.concat(pieces)[report_rows.columns]))
    assert (report.rows, report.positives) == tuple(report_rows[counts].sum())
    assert notes(report)["totals"]["rows"] == report_rows.campaign.nunique()


def test_a_name_or_a_blank_alone_makes_no_total(report_rows, table_of):
    report_rows.loc[::7, "campaign"] = "Total Wine"
    report_rows.loc[::5, "device"] = ""
    assert describe(table_of(report_rows)).rows == report_rows.impressions.sum()
    tiny = report_rows.assign(impressions=1, clicks=0)
    tiny.loc[[1, 2], ["impressions", "clicks"]] = 5, 2
    assert describe(table_of(tiny)).rows == 208


def test_another_outcome_is_no_field_and_a_strong_field_is_queried(letters, random, table_of):
    log = letters(4000, "site", "ad").assign(click=random.integers(2, size=4000))
    log["converted"] = log.click * random.integers(2, size=4000)
    log["pages"] = random.poisson(2 + 3 * log.click)
    assert notes(describe(table_of(log)))["suspect"]["field"] == "pages"
    assert reasons(describe(table_of(log), Choices(label="converted"))) == {"click": "outcome"}


def test_a_split_by_time_offers_no_column_of_words(log, table_of):
    with pytest.raises(Question) as question:
        describe(table_of(log), Choices(split="time"))
    assert "when" in question.value.candidates
    assert {"city", "device", "clicked"}.isdisjoint(question.value.candidates)


def test_a_report_past_the_limit_is_thinned_at_its_own_rates(report_rows, table_of):
    counts = report_rows[["impressions", "clicks"]] * 10**6
    report = describe(table_of(report_rows.assign(**counts)))
    assert 95_000 < report.rows <= 100_000 and names(report)[0] == "device"
    assert notes(report)["thinned"] == {"count": counts.impressions.sum(), "rows": report.rows}
    rate = counts.clicks.sum() / counts.impressions.sum()
    assert report.positives / report.rows == pytest.approx(rate, abs=0.003)


@pytest.fixture
def small_rows(letters, random):
    """About half of them have no click."""
    rows = letters(600, "campaign", "device").assign(impressions=random.integers(10, 60, 600))
    return rows.assign(clicks=random.binomial(rows.impressions, 0.02))


@pytest.mark.parametrize("blank", ["", "--"])
def test_blank_clicks_are_0_where_a_report_never_says_0(blank, small_rows, table_of):
    blanks = small_rows.assign(clicks=small_rows.clicks.astype(str).replace("0", blank))
    assert prepare(table_of(blanks)).dataset.sha256 == prepare(table_of(small_rows)).dataset.sha256
    small_rows = small_rows.astype({"clicks": str})
    small_rows.loc[:9, "clicks"] = blank
    assert describe(table_of(small_rows)).rows == small_rows.impressions[10:].sum()


@pytest.mark.parametrize("scale", [1, 4])
def test_only_what_describes_a_reports_row_is_a_field(scale, small_rows, random, table_of):
    rows = small_rows.assign(impressions=small_rows.impressions * scale)
    seller, hour = random.integers(40, size=600), random.integers(24, size=600)
    clicks = random.binomial(rows.impressions, random.uniform(0.01, 0.03, 40)[seller] + hour / 2000)
    orders = random.binomial(clicks, 0.4)
    honest = {
        "seller": 20_000 + 53 * seller,
        "Hour": hour,
        "年龄段": random.choice(["18-24", "25-34", "65+"], 600),
        "system": random.choice(["iOS 16.1", "iOS 17.0"], 600),
        "keyword": random.choice(["", "boots", "hats"], 600),
        "new": random.integers(2, size=600),
    }
    results = {
        "Biaya": [f"Rp{k:,}" for k in clicks * random.choice([900, 1300], 600)],
        "消耗": [f"{3 * k}元" for k in clicks],
        "share": ["< 2%" if rate < 0.02 else f"{rate:.2%}" for rate in clicks / rows.impressions],
        "Ergebnis": np.where(orders, "Kauf", ""),
        "orders": np.where(orders, orders.astype(str), ""),
        "sold": np.where(orders, "Yes", "No"),
        "likes": clicks + random.poisson(1, 600),
        "reach": rows.impressions - random.integers(3, size=600),
    }
    table = table_of(rows.assign(**honest, **results, clicks=clicks))
    report = describe(table, Choices(impressions="impressions"))
    assert set(names(report)) == {"campaign", "device", *honest}
    assert report.kinds["seller"] == "category" and set(results) < set(report.available)


def test_a_rate_from_these_clicks_is_left_out_and_one_from_others_stays(letters, random, table_of):
    item, rates = random.integers(150, size=4000), random.beta(2, 8, 150)
    log = letters(4000, "site", "ad").assign(
        item_id=item, click=1 * (random.random(4000) < rates[item])
    )
    clicks, rows = (log.groupby("item_id").click.transform(how) for how in ("sum", "size"))
    leaks = {
        "rate": (clicks / rows).map("{:.1%}".format),
        "smoothed": ((clicks + 2) / (rows + 10)).round(4),
        "others": ((clicks - log.click) / (rows - 1)).round(5),
        "sum": clicks,
        "by_two": log.groupby(["site", "ad"]).click.transform("mean").round(4),
    }
    honest = {"last_week": random.binomial(90, rates)[item] / 90, "true": rates[item], "rows": rows}
    report = describe(table_of(log.assign(**leaks, **honest)))
    assert reasons(report) == dict.fromkeys(leaks, "mean") and "copies" not in notes(report)


def test_what_varies_only_without_a_click_is_left_out(letters, random, table_of):
    log = letters(2000, "site", "ad").assign(click=random.integers(2, size=2000))
    log["weight"] = np.where(log.click | (log.site < "site4"), 1, 4)
    log["skipped"] = np.where(log.click | (random.random(2000) < 0.7), "", "scrolled past")
    assert reasons(describe(table_of(log))) == {"weight": "unclicked", "skipped": "unclicked"}


@pytest.mark.parametrize(
    ("name", "order"), [("click", np.random.default_rng(0).permutation), ("is_sold", np.array)]
)
def test_minus_1_beside_0_and_1_is_no_label(name, order, letters, table_of):
    table = table_of(
        letters(400, "site", "ad").assign(**{name: order([0, 0, 1] * 100 + [-1] * 100)})
    )
    report = describe(table, Choices(label=None if name == "click" else name))
    assert (report.rows, report.positives, notes(report)["no_label"]) == (300, 100, {"rows": 100})
    assert describe(table, Choices(label=name, threshold=1)).rows == 400


def test_numbered_tags_are_a_list_and_decimal_commas_are_not(letters, random, table_of):
    log = letters(1000, "site").assign(
        click=random.integers(2, size=1000), weight=["1.250", "2.500"] * 500
    )
    log["tag"] = [
        ",".join(random.choice(30, k, False).astype(str)) for k in random.choice([1, 1, 2], 1000)
    ]
    report = describe(table_of(log), Choices(fields=["weight"]))
    assert (report.kinds["tag"], report.fields[0].edges) == ("list", (2.5,))
    sizes = {
        f"x{k}": random.uniform(1, top, 1000).round(k % 2 + 1)
        for k, top in enumerate([5, 10, 10, 99])
    }
    table = table_of(log[["click"]].assign(**sizes), sep=";", decimal=",", float_format="%g")
    assert set(describe(table).kinds.values()) == {"number"}


def test_counts_beside_a_label_are_fields_or_a_question(report_rows, table_of):
    clicked = np.arange(200) % 2
    assert describe(table_of(report_rows.assign(label=clicked))).rows == 200
    assert asked(table_of(report_rows.assign(converted=clicked)))[0] == "impressions"
    unclear = table_of(report_rows.assign(clicks=clicked))
    assert asked(unclear) == ("impressions", ("impressions", "-"))
    assert describe(unclear, Choices(impressions="-")).rows == 200
    assert (
        describe(unclear, Choices(impressions="impressions")).rows == report_rows.impressions.sum()
    )


@pytest.mark.parametrize("write", ["|".join, ", ".join, " ".join, str])
def test_the_common_tags_of_a_list_are_fields(write, letters, random, clicks, table_of):
    tags = [[f"t{k}" for k in random.choice(30, random.integers(2, 6), False)] for _ in range(2000)]
    logit = [1.5 if {"t3", "t7"} & set(row) else -1.5 for row in tags]
    log = letters(2000, "site").assign(tags=list(map(write, tags)), click=clicks(logit))
    prepared = prepare(table_of(log))
    assert set(names(prepared.report)[:2]) == {"tags:t3", "tags:t7"} and score(prepared) > 0.7


@pytest.mark.parametrize(
    "values",
    [
        ["14.2.15", "14.3.11", "15.1.10", "13.7.12"],
        ["Novelty-2-2024", "Marketing-3-2024", "Decor-1-2024"],
        [f"{a} {b}" for a in ("Ann", "Bo", "Cy") for b in ("Li", "Ng", "Wu")],
    ],
)
def test_what_only_looks_like_a_date_or_a_list(values, log, table_of):
    assert describe(table_of(log.assign(x=np.resize(values, 400)))).kinds["x"] == "category"


def test_a_year_of_two_digits_is_asked_about(log, table_of):
    table = table_of(log.assign(when=[f"24-03-{k % 28 + 1:02}" for k in range(400)]))
    assert asked(table) == ("date_order", ("dmy", "ymd"))
    report = describe(table, Choices(date_order="ymd"))
    assert notes(report)["date"]["date"] == "2024-03-01 00:00:00"


def test_eight_digits_can_be_two_dates(log, table_of):
    table = table_of(log.assign(when=[f"201203{k % 20 + 1:02}" for k in range(400)]))
    assert asked(table) == ("date_number", ("yymmddhh", "yyyymmdd"))
    for form, date in [("yymmddhh", "2020-12-03 01:00:00"), ("yyyymmdd", "2012-03-01 00:00:00")]:
        assert notes(describe(table, Choices(date_number=form)))["date"]["date"] == date


@pytest.mark.parametrize(
    ("line", "columns"),
    [
        ("{y} {u}:1 {i}:1 90:{u}.5", ("label", "C1", "C2", "I3")),
        ("{y} 1:{i}:1 0:{u}:1", ("label", "C1", "C2")),
        ("{u}::{i}::{y}::9783000{i}", ("user_id", "item_id", "rating", "timestamp")),
    ],
)
def test_libfm_libffm_and_movielens(line, columns):
    lines = [line.format(y=k % 2, u=k % 7, i=40 + k % 9) for k in range(200)]
    table = read_table("\n".join(lines).encode(), "train")
    assert (table.rows, table.names) == (200, columns)
    assert [table.head(3)[name] for name in columns if name in ("C1", "user_id")] == [
        ["0", "1", "2"]
    ]


@pytest.mark.parametrize(
    ("content", "form"),
    [
        (b"1 1:1 5:1 9:1\n0 2:1 6:1\n", "libfm"),
        (b"1 1:1 5:1\n0 5:1 6:1\n", "libfm"),
        (b"1 1:0.5 5:1\n0 2:0.7 6:1\n", "libfm"),
        (b"1 1:1 5:1\n0 2:1 oops\n", "libfm"),
        (b"1 0:1:1 1:5:1 1:6:1\n", "libffm"),
    ],
)
def test_other_sparse_files_are_refused_by_name(content, form):
    with pytest.raises(UserError, match=f"{form} format"):
        read_table(content, "train")


def test_each_part_holds_its_share_of_a_few_clicks(letters, table_of):
    table = table_of(letters(3000, "site", "ad").assign(click=np.arange(3000) % 250 == 0))
    for seed in range(8):
        parts = prepare(table, Choices(split_seed=seed)).dataset.parts
        assert [part.y.sum() for part in parts] == [8, 2, 2]


def test_rare_clicks_all_count_in_the_order_of_the_fields(letters, monkeypatch, table_of):
    monkeypatch.setattr("explorer.data.table.usefulness.MOST_ROWS", 200)
    log = letters(20_000, "ad", "device", "site").assign(click=0)
    log.loc[log.index[log.site == "site0"][:30], "click"] = 1
    best = describe(table_of(log)).fields[0]
    assert (best.name, best.auc) == ("site", pytest.approx(0.92, abs=0.04))


def test_blank_ids_are_not_one_user(log, table_of):
    table = table_of(log.assign(user_id=log.user_id.astype(str).where(log.row % 4 == 0, "")))
    report = describe(table, Choices(split="group", split_by=["user_id"]))
    assert report.parts == pytest.approx((280, 40, 80), abs=5)


def test_a_split_by_group_leaves_no_part_tiny(log, table_of):
    large = table_of(log.assign(user_id=log.user_id.where(log.row % 2 == 0, 7)))
    for seed in range(8):
        report = describe(large, Choices(split="group", split_by=["user_id"], split_seed=seed))
        assert report.parts[1] >= 20 and report.parts[2] >= 40
    with pytest.raises(UserError, match="too uneven"):
        nearly_all = table_of(log.assign(user_id=log.user_id.where(log.row % 20 == 0, 7)))
        describe(nearly_all, Choices(split="group", split_by=["user_id"]))


def test_a_split_by_time_leaves_out_what_the_test_rows_have_passed(log, table_of):
    when = pd.Timestamp("2024-03-01") + pd.to_timedelta(log.row * 70, unit="min")
    table = table_of(log.assign(when=when))
    report = describe(table, Choices(split="time", split_by=["when"]))
    assert reasons(report)["when.day"] == "passed"
    assert {"when.hour", "when.weekday"} <= set(names(report))
