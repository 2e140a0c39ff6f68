"""Public files, exactly as they were published."""

import pytest

from explorer.data.table import describe, prepare, read_table
from explorer.text import UserError


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("coupons.csv", (12_684, "Y", 7_210)),
        ("criteo_sample.txt", (200, "label", 49)),
        ("criteo_raw.txt", (100, "label", 22)),
        ("taobao_sample.parquet", (100, "clk", 4)),
    ],
)
def test_rows_label_and_clicks(name, expected, real_file):
    report = describe(read_table(real_file(name), name))
    assert (report.rows, report.label, report.positives) == expected
    constants = ["toCoupon_GEQ5min"] if name == "coupons.csv" else []
    assert [column for column, _ in report.dropped] == constants
    if name.startswith("criteo"):
        assert [*report.kinds.values()] == ["number"] * 13 + ["category"] * 26


def test_taobao_keeps_its_ids_and_has_too_few_clicks(real_file):
    table = read_table(real_file("taobao_sample.parquet"), "taobao")
    assert set(describe(table).kinds.values()) == {"category"}
    with pytest.raises(UserError, match="Too few clicks to train on: 4 in 100"):
        prepare(table)


def test_bank_has_one_column(real_file):
    with pytest.raises(UserError, match="only one column"):
        read_table(real_file("bank_one_column.csv"), "bank")
