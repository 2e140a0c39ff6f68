"""What becomes of a user's choices as they change others, and how fields are named to them."""

from io import BytesIO

import numpy as np
import pandas as pd
import pytest

from explorer.app.data import report
from explorer.app.data.upload import fitting_fields
from explorer.app.upload_state import Attempt, Upload
from explorer.data.names import Names
from explorer.data.table import Choices, prepare
from explorer.settings import Settings
from explorer.settings.limits import SHARED_LIMITS, VARIABLE
from explorer.text import Text
from explorer.training import cost

CHOSEN = {"split": "time", "split_by": ("when",), "bins": 4, "kinds": {"city": "ignore"}}


def read(attempt):
    attempt.read(Upload())
    return attempt


@pytest.fixture
def book(log):
    out = BytesIO()
    with pd.ExcelWriter(out) as writer:
        log.to_excel(writer, sheet_name="All", index=False)
        log[:300].drop(columns="city").to_excel(writer, sheet_name="Some", index=False)
        log[:200].drop(columns="when").to_excel(writer, sheet_name="Timeless", index=False)
    return read(Attempt.of("log.xlsx", out.getvalue()).changed(**CHOSEN))


def test_another_encoding_keeps_every_choice(log):
    first = read(Attempt.of("log.csv", log.to_csv(index=False).encode()).changed(**CHOSEN))
    second = read(first.changed(encoding="cp1252"))
    assert second.choices == Choices(**CHOSEN, encoding="cp1252") and second.prepared


def test_another_sheet_keeps_the_choices_that_still_apply(book):
    other = read(book.changed(fields=("device", "when.hour", "city")).changed(sheet="Some"))
    kept = CHOSEN | {"kinds": {}, "fields": ("device", "when.hour"), "sheet": "Some"}
    assert other.choices == Choices(**kept) and other.report.rows == 300


def test_a_sheet_without_the_time_asks_for_another(book):
    other = read(book.changed(sheet="Timeless"))
    assert (other.choices.split, other.problem.choice) == ("time", "split_by")


def test_a_dates_parts_are_shown_and_picked_in_chinese(log, table_of):
    t, prepared = Text("zh"), prepare(table_of(log), Choices(fields=["when.小时", "device"]))
    assert Names(prepared.dataset, t).fields == ["when.小时", "device"]
    assert Names(prepared.dataset, Text()).fields == ["when.hour", "device"]
    page = report.fields(t, prepared.report, 2) + report.left_out(t, prepared.report)
    assert "when.星期" in page and "hour" not in page and "weekday" not in page


def test_the_page_takes_as_many_fields_as_its_host_can_train(table_of, monkeypatch):
    cells = np.random.default_rng(0).integers(2, size=(200, 31))
    prepared = prepare(table_of(pd.DataFrame(cells).add_prefix("f")), Choices(label="f0"))
    data, settings = prepared.dataset, Settings().replace(lineup=("lr", "fibinet"), dim=16)
    most = fitting_fields(data, settings)
    for fields in (most, most + 1):
        run = data.first(fields), settings.model, settings.train
        fits = cost.estimate(*run).bytes <= SHARED_LIMITS.run_bytes and len(cost.lengths(*run)) > 1
        assert fits == (fields == most)
    assert f"best {most} of the 30 fields" in report.no_room(Text(), prepared.report, most)
    monkeypatch.setenv(VARIABLE, "own")
    assert fitting_fields(data, settings) == 30


def test_a_rare_click_is_not_rounded_to_none():
    rows = [f"a{k % 7},b{k % 5},{int(k % 4_000 == 1)}" for k in range(48_000)]
    attempt = read(Attempt.of("log.csv", "\n".join(["a,b,click", *rows]).encode()))
    assert "12 clicks (0.025%)" in report.summary(Text(), "log.csv", attempt.report)
