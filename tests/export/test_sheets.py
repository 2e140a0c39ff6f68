import csv
import io

import numpy as np
import pytest

from explorer.export.sheets import to_csv


def cells(data):
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"), newline="")))


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1+1", "@SUM(A1)", "\t=1", " =1", "\r=1", "＝1"])
def test_a_formula_stays_text(text):
    assert cells(to_csv([[text, "x"]])) == [[f"'{text}", "x"]]


def test_other_text_is_kept_as_typed():
    row = ['a "quote"', "a,b", "two\nlines", "<b>x</b>", "点击", "a=b", ""]
    assert cells(to_csv([row])) == [row]


def test_numbers_stay_numbers():
    row = [-1.5, np.float32(-0.25), np.float64(0.1), np.int16(-3), None, np.nan]
    assert cells(to_csv([row])) == [["-1.5", "-0.25", "0.1", "-3", "", ""]]


def test_excel_is_told_that_it_is_utf8():
    assert to_csv([["是"]]) == b"\xef\xbb\xbf" + "是\r\n".encode()
