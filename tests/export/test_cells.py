"""The reading of a cell, which the app and the script share."""

import numpy as np
import pandas as pd
import pytest

from explorer.data.table import Choices, describe, read_table
from explorer.data.table.cells import clean_cells, parse_dates, parse_numbers
from explorer.data.table.column import Cells
from explorer.data.table.kinds import read_column
from explorer.data.table.spelling import Speller

TIMES = pd.Series(pd.Timestamp("2024-09-01") + pd.to_timedelta(np.arange(60) * 7, "h"))


def reading(name, texts):
    column = Cells(name, pd.Series(texts), np.arange(len(texts)))
    return read_column(column, Speller([column], ","))


@pytest.mark.parametrize(
    "form",
    [
        *("%Y-%m-%d %H", "%Y-%m-%dT%H", "%Y/%m/%d %H", "%Y%m%d %H", "%Y%m%dT%H%M%SZ"),
        *("%Y%m%dT%H%M+0200", "%Y%m%d %H:%M:%S", "%Y%m%dT%H%M%S.%f", "%Y%m%d%H%M%S000"),
    ],
)
def test_a_compact_time_keeps_its_hour(form):
    assert reading("stamp", TIMES.dt.strftime(form)).parsed.tolist() == TIMES.tolist()


@pytest.mark.parametrize("form", ["%Y-%m", "%Y/%m", "%Y年%m月", "%b %Y"])
def test_a_month_gives_no_day_or_weekday(form):
    months = pd.date_range("2023-11-01", periods=4, freq="MS").repeat(30).strftime(form)
    log = pd.DataFrame({"period": months, "click": np.arange(120) % 2})
    table = read_table(log.to_csv(index=False).encode(), "log")
    fields = describe(table, Choices(split="random")).fields
    assert {field.name: field.examples for field in fields} == {
        "period.month": ("1", "2", "11", "12"),
        "period.year": ("2023", "2024"),
    }


@pytest.mark.parametrize(
    "codes", [["12e1", "0120", "0e77", "0e41"], ["12e1", "120", "7"], ["0e77", "0e41", "5"]]
)
def test_codes_that_are_equal_as_numbers_stay_apart(codes):
    assert reading("page", codes).parsed.tolist() == codes


def test_powers_of_ten_are_still_numbers():
    assert reading("price", ["1e3", "1e+05", "25", "900"]).parsed.tolist() == [1e3, 1e5, 25, 900]


@pytest.mark.parametrize("filler", [" ", "abc", "\u0301\u0316"])
def test_one_huge_cell_is_read_as_missing(filler):
    """A pattern that takes quadratic time would not get through it."""
    huge = "1" + filler * (300_000 // len(filler)) + "x"
    with pd.option_context("mode.string_storage", "python"):  # the script may have no pyarrow
        prices = clean_cells(pd.Series([f"{huge} see note 2", *(f"{k} kg" for k in range(40))]))
        np.testing.assert_equal(reading("price", prices).parsed, [np.nan, *range(40)])
        times = TIMES.dt.strftime("%d/%m/%Y %H:%M").tolist()
        days = reading("time", [f"1/2/{huge}", f"9:0{huge}!", *times]).parsed
        assert days.tolist() == [pd.NaT, pd.NaT, *TIMES]


def test_spaces_of_any_width_part_a_cell():
    assert parse_numbers(pd.Series(["$   12", "1\u202f200  €"])).tolist() == [12, 1200]
    assert parse_dates(pd.Series(["1/9/2024   7:00  PM"]), "dmy")[0].hour == 19
