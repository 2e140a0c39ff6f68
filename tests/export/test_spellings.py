"""One log, however it is saved, gives the same fields, and a script the same ids or a doubt."""

import gzip
import json
from io import BytesIO
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from explorer.data.table import Choices, prepare, read_table
from explorer.data.table.cells import encode_rows
from explorer.data.table.spelling import Speller
from explorer.export.respelling import UnreadableColumn, cells_of, respell
from explorer.export.rows import read_rows
from explorer.export.saved import open_run
from explorer.table_ranges import SEPARATORS

RANDOM, ROWS = np.random.default_rng(0), 300
LOG = pd.DataFrame(
    {
        "when": pd.Timestamp("2024-03-01")
        + pd.to_timedelta(RANDOM.integers(80_000, size=ROWS), "min"),
        "discount": RANDOM.integers(1, 900, ROWS) / 1000,
        "share": RANDOM.choice([0.1, 0.25], ROWS),
        "price": RANDOM.integers(100, 300_000, ROWS) / 100,
        "shelf": RANDOM.integers(995, 1005, ROWS),
        "member": RANDOM.random(ROWS) < 0.5,
        "city": RANDOM.choice(["Köln", "Zürich", "Bonn"], ROWS),
        "tags": ["|".join(RANDOM.choice(list("abcde"), 1 + k % 3, False)) for k in range(ROWS)],
        "clicked": RANDOM.random(ROWS) < 0.4,
    }
)


def as_spreadsheet(log, date, marks, flags, separator, encoding):
    def written(column, form):
        return log[column].map(
            lambda value: form.format(value).translate(str.maketrans(",.", marks))
        )

    shown = log.assign(
        when=log.when.map(date.format),
        **{name: written(name, "{:.1%}") for name in ("discount", "share")},
        price=written("price", "{:,.2f} €"),
        shelf=written("shelf", "{:,}"),
        **{name: np.where(log[name], *flags) for name in ("member", "clicked")},
    )
    return shown.to_csv(index=False, sep=separator).encode(encoding)


def as_workbook(log):
    log.to_excel(out := BytesIO(), index=False)
    return out.getvalue()


US = "{0.month}/{0.day}/{0.year} {0.hour}:{0:%M}", ",.", ("TRUE", "FALSE"), ",", "utf-8-sig"
GERMAN = "{:%d.%m.%Y %H:%M}", ".,", ("WAHR", "FALSCH"), ";", "cp1252"
TEXTS = {
    "CSV": lambda log: log.to_csv(index=False).encode(),
    "US": lambda log: as_spreadsheet(log, *US),
    "German": lambda log: as_spreadsheet(log, *GERMAN),
}
FORMS = TEXTS | {
    "Parquet": lambda log: log.assign(tags=log.tags.str.split("|")).to_parquet(),
    "workbook": as_workbook,
}


@pytest.fixture(scope="module")
def trained():
    return {form: prepare(read_table(save(LOG), "log")) for form, save in FORMS.items()}


def script_ids(content, encoding, trusted=(), **answers):
    fields = json.loads(json.dumps(encoding))
    rows, separator = read_rows(content, None, None, {field["column"] for field in fields})
    speller = Speller([cells_of(*column) for column in rows.items()], separator, **answers)
    return encode_rows(rows, respell(fields, speller, trusted))


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.slow
def test_every_form_gives_the_same_fields_and_scores_every_csv_alike(form, trained):
    own, plain = trained[form], trained["CSV"]
    assert (own.dataset.fields, own.dataset.sha256) == (plain.dataset.fields, plain.dataset.sha256)
    expected = encode_rows(LOG.astype(str), plain.encoding)
    in_app = np.hstack([part.x for part in own.dataset.parts])
    assert sorted(map(tuple, expected.T)) == sorted(map(tuple, in_app.T))
    for save in TEXTS.values():
        assert np.array_equal(script_ids(save(LOG), own.encoding), expected)


def test_the_script_finds_a_header_below_a_title_and_in_capitals(trained):
    encoding, content = trained["CSV"].encoding, TEXTS["CSV"](LOG)
    titled = b"sep=,\nClicks, by city\n\n" + TEXTS["CSV"](LOG.rename(columns=str.upper))
    assert np.array_equal(script_ids(titled, encoding), script_ids(content, encoding))


@pytest.mark.parametrize("separator", SEPARATORS)
@pytest.mark.parametrize("names", [None, ["price", "city"]])
def test_the_script_and_the_app_find_the_same_separator(separator, names):
    rows = [["price", "city"]] * (names is None) + [["1.5", "Bonn"], *[["2", "Köln"]] * 4]
    content = "\n".join(map(separator.join, rows)).encode()
    found, own = read_rows(content, None, names, {"price"})
    assert own == read_table(content, "log").separator == separator
    assert found.price[0] == "1.5"


@pytest.mark.parametrize(
    ("content", "tags"), [(b"1,a|b\n2,c|d\n", "a|b"), (b"1|a;b\n2|c\n3|d\n", "a;b")]
)
def test_without_a_header_a_lists_mark_is_not_taken_for_the_separator(content, tags):
    assert read_rows(content, None, ["id", "tags"], {"tags"})[0].tags[0] == tags


@pytest.mark.parametrize(("header", "names"), [(b"tags\n", None), (b"", ["tags"])])
def test_a_lone_column_of_lists_is_not_cut(header, names):
    rows, _ = read_rows(header + b"a|b\nc|d\n", None, names, {"tags"})
    assert rows.tags.tolist() == ["a|b", "c|d"]


def test_a_date_that_could_be_two_needs_trainings_habits_or_an_answer(trained):
    early = LOG[LOG.when.between("2024-03-04", "2024-03-09")]
    expected = encode_rows(early.astype(str), trained["CSV"].encoding)
    for form in ("US", "German"):
        content = TEXTS[form](early)
        assert np.array_equal(script_ids(content, trained[form].encoding), expected)
        for other in FORMS.keys() - {form}:
            with pytest.raises(UnreadableColumn, match=r"'when'.*--date-order 'dmy' or 'mdy'"):
                script_ids(content, trained[other].encoding)
    answered = script_ids(TEXTS["US"](early), trained["workbook"].encoding, date_order="mdy")
    assert np.array_equal(answered, expected)


@pytest.mark.parametrize(
    ("form", "column", "cells"),
    [
        ("US", "discount", LOG.discount * 100),
        ("CSV", "price", LOG.price.map("{}%".format)),
        ("CSV", "price", LOG.price.map("{} kg".format)),
        ("CSV", "when", LOG.when.dt.date),
        ("CSV", "when", LOG.when.dt.time),
        ("CSV", "when", "soon"),
        ("CSV", "city", LOG.city.str.upper()),
        ("CSV", "city", "Paris"),
        ("CSV", "member", LOG.member.astype(int)),
    ],
)
def test_a_column_unlike_trainings_is_named(form, column, cells, trained):
    content = TEXTS["CSV"](LOG.assign(**{column: cells}))
    with pytest.raises(UnreadableColumn, match=f"column '{column}'"):
        script_ids(content, trained[form].encoding)
    assert script_ids(content, trained[form].encoding, [column]).shape[1] == ROWS


def test_ids_that_a_spreadsheet_has_changed_are_named():
    for ids, changed in [(["007", "012"], "7"), ([f"{10**17 + k}" for k in (1, 2)], "1E+17")]:
        log = LOG.assign(code=np.resize(ids, ROWS))
        encoding = prepare(read_table(TEXTS["CSV"](log), "log")).encoding
        with pytest.raises(UnreadableColumn, match="column 'code'"):
            script_ids(TEXTS["CSV"](log[:1].assign(code=changed)), encoding)


def test_a_thousand_or_one_is_asked_about():
    choices = Choices(fields=["price", "city"])
    encoding = prepare(read_table(TEXTS["US"](LOG), "log"), choices).encoding
    with pytest.raises(UnreadableColumn, match=r"'price'.*--decimal"):
        script_ids(b"price;city\n2.900;Bonn\n", encoding)
    assert script_ids(b"price;city\n2.900;Bonn\n", encoding, decimal=",")[0, 0] == 9


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (as_workbook(LOG), "Excel format"),
        (LOG.to_parquet(), "Parquet format"),
        (gzip.compress(b"1 3:1 9:1\n"), "libfm format"),
        (b"city,price\nBonn,1\nBonn\n", "line 3 has 1 cells"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_the_script_does_not_read_is_refused(content, cause):
    with pytest.raises(ValueError, match=cause):
        read_rows(content, None, None, {"city"})


def test_a_format_1_run_keeps_its_own_encoding():
    """It learned 40% as 40."""
    saved = open_run((Path(__file__).parent / "format-1" / "fibinet.ctr.safetensors").read_bytes())
    price = saved.encoding[1]
    content = pd.DataFrame({price["column"]: ["45%", "55"]}).to_csv(index=False).encode()
    assert [price["values"][k] for k in script_ids(content, [price])[0]] == ["40–47.7", "52–56"]
