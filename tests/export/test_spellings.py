"""However a log is saved, and whichever rows of it, the script gives the app's ids or stops."""

import gzip
import json
from functools import cache
from io import BytesIO
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from explorer.data.table import Choices, prepare, read_table
from explorer.data.table.cells import encode_rows
from explorer.export.implied import with_spelling
from explorer.export.respelling import Answers, UnreadableColumn, respell
from explorer.export.rows import data_rows, read_rows
from explorer.export.saved import open_run
from explorer.settings.table_ranges import SEPARATORS

RANDOM, ROWS = np.random.default_rng(0), 300
LOG = pd.DataFrame(
    {
        "when": pd.Timestamp("2024-03-01")
        + pd.to_timedelta(RANDOM.integers(600_000, size=ROWS), "min"),
        "discount": RANDOM.integers(1, 900, ROWS) / 1000,
        "price": RANDOM.integers(100, 300_000, ROWS) / 100,
        "income": RANDOM.lognormal(12, 1.5, ROWS).astype(int) + 1000,
        "weight": RANDOM.choice([1, 1000], ROWS) * RANDOM.integers(500, 3000, ROWS) / 1000,
        "shelf": RANDOM.integers(995, 1005, ROWS),
        "member": RANDOM.random(ROWS) < 0.5,
        "city": RANDOM.choice(["Köln", "Zürich", "Bonn"], ROWS),
        "tags": ["|".join(RANDOM.choice(list("abcde"), 1 + k % 3, False)) for k in range(ROWS)],
        "clicked": RANDOM.random(ROWS) < 0.4,
    }
)
# A date; the marks for thousands and decimals; true and false; the separator; the encoding
SHEETS = {
    "US": ("{0.month}/{0.day}/{0.year} {0.hour}:{0:%M}", ",.", "TRUE FALSE", ",", "utf-8-sig"),
    "UK": ("{:%d/%m/%Y %H:%M}", ",.", "TRUE FALSE", ",", "cp1252"),
    "German": ("{:%d.%m.%Y %H:%M}", ".,", "WAHR FALSCH", ";", "cp1252"),
}
ANSWERS = {
    "CSV": {"decimal": "."},
    "US": {"decimal": ".", "date_order": "mdy"},
    "UK": {"decimal": ".", "date_order": "dmy"},
    "German": {"decimal": ",", "date_order": "dmy"},
}


def saved(log, form="CSV", **how):
    if form == "Parquet":
        return log.assign(tags=log.tags.str.split("|")).to_parquet()
    if form == "workbook":
        log.to_excel(out := BytesIO(), index=False)
        return out.getvalue()
    if form == "CSV":
        return log.to_csv(index=False, **how).encode()
    date, marks, flags, separator, encoding = SHEETS[form]
    numbers = {"discount": "{:.1%}", "price": "{:,.2f} €", "weight": "{:,g}"}
    numbers |= dict.fromkeys(["income", "shelf"], "{:,}")
    swap = str.maketrans(",.", marks)
    shown = log.assign(
        when=log.when.map(date.format),
        **{
            name: [way.format(x).translate(swap) for x in log[name]]
            for name, way in numbers.items()
        },
        **{name: np.where(log[name], *flags.split()) for name in ("member", "clicked")},
    )
    return shown.to_csv(index=False, sep=separator).encode(encoding)


def learn(content, **choices):
    choices = Choices(split="random", **choices)
    encoding = prepare(read_table(content, "log", choices), choices).encoding
    return json.loads(json.dumps(encoding))


@cache
def trained(form):
    return learn(saved(LOG, form))


def of(column, fields):
    return [field for field in fields if field["column"] == column]


def script_ids(content, fields, **answers):
    rows, separator = read_rows(content, None, None, fields)
    return encode_rows(rows, respell(fields, data_rows(rows), separator, Answers(**answers)))


def app_ids(log, fields):
    return encode_rows(
        log.astype(str), [f | {"decimal": "."} if "decimal" in f else f for f in fields]
    )


def parts(seed):
    """Many rows, and a few whose dates and numbers could be read in two ways."""
    random = np.random.default_rng(seed)
    doubtful = LOG[(LOG.when.dt.day <= 12) & (LOG.income < 1e6)]
    yield LOG.sample(100, random_state=random)
    yield doubtful.sample(random.integers(1, 4), random_state=random)


@pytest.mark.parametrize("form", [*SHEETS, "Parquet", "workbook"])
def test_every_form_gives_the_same_fields(form):
    assert [(f["name"], f["values"]) for f in trained(form)] == [
        (f["name"], f["values"]) for f in trained("CSV")
    ]
    assert np.array_equal(
        script_ids(saved(LOG), trained(form), trust=["discount"]), app_ids(LOG, trained("CSV"))
    )


@pytest.mark.slow
@pytest.mark.parametrize("training", ANSWERS)
@pytest.mark.parametrize("scoring", ANSWERS)
def test_any_rows_in_any_spelling_give_the_apps_ids_or_a_stop(training, scoring):
    """Each column is tried alone, so that a stop at one does not hide a misreading of the next."""
    for part in parts(seed=list(f"{training} {scoring}".encode())):
        content, fields = saved(part, scoring), trained(training)
        expected = app_ids(part, fields)
        rows, separator = read_rows(content, None, None, fields)
        for column in LOG.columns[:-1]:
            own = of(column, fields)
            try:
                ids = encode_rows(rows, respell(own, rows, separator, Answers()))
            except UnreadableColumn as stop:
                assert scoring != training and f"column {column!r}" in str(stop)
                assert " --" in str(stop)
                continue
            # 11/12/2024 10:00 is a row of a US log and of a UK log alike, letter for letter.
            twice = part.when.dt.day.between(10, 12) & (part.when.dt.month >= 10)
            if not (column == "when" and {training, scoring} == {"US", "UK"} and twice.all()):
                assert np.array_equal(ids, expected[[field in own for field in fields]]), column
    answered = script_ids(content, fields, trust=["discount"], **ANSWERS[scoring])
    assert np.array_equal(answered, expected)


def test_each_row_of_an_untidy_training_file_is_scored_alone():
    log = LOG.astype(str).assign(when=LOG.when.dt.strftime("%d/%m/%Y %H:%M"))
    odd = [
        {"when": "11/25/2024 10:00", "price": "12,5", "city": "BONN", "tags": "a;b"},
        {"when": "soon", "discount": "5%", "city": "1E+17", "shelf": "see 4", "tags": "A"},
        {"when": "01/02/2024", "income": "1,234", "price": "ask", "city": "2-Jan", "clicked": ""},
    ]
    for row, cells in enumerate(odd):
        log.loc[row, list(cells)] = list(cells.values())
    log.loc[10:34, "city"] = [f"village {k}" for k in range(25)]
    fields = learn(saved(log), date_order="dmy")
    for part in log[:1], log[1:2], log[2:3], log[10:35]:
        assert np.array_equal(script_ids(saved(part), fields), encode_rows(part, fields))


def test_units_totals_and_a_second_header_do_not_stop_the_script():
    head, body = saved(LOG[:5]).split(b"\n", 1)
    totals = b'Total: 30 days,12%,"1,234",,,,,,,\nTotal: all,,,,,,,,,\n'
    content = b"\n".join([head, b"UTC,,EUR,,kg,,,,,", body + head, body + totals])
    ids = script_ids(content, trained("CSV"))
    assert np.array_equal(ids[:, 1:6], app_ids(LOG[:5], trained("CSV"))) and ids.shape[1] == 14


@pytest.mark.parametrize(
    ("training", "column", "cells", "answer", "meant"),
    [
        ("UK", "when", ["11/1/2024 10:02"], {"date_order": "mdy"}, ["2024-11-01 10:02"]),
        ("UK", "when", ["11/12/2024 9:02"], {"date_order": "mdy"}, ["2024-11-12 09:02"]),
        ("US", "when", ["01/11/2024 10:02"], {"date_order": "dmy"}, ["2024-11-01 10:02"]),
        ("CSV", "when", ["15.03.24 10:02"], {"date_order": "dmy"}, ["2024-03-15 10:02"]),
        ("CSV", "when", ["45352.5"], {"date_number": "serial"}, ["2024-03-01 12:00"]),
        ("CSV", "when", ["2024030109"], {"date_number": "yyyymmddhh"}, ["2024-03-01 09:00"]),
        ("CSV", "price", ["2.900"], {"decimal": ","}, ["2900"]),
        ("CSV", "shelf", ["1,000"], {"decimal": "."}, ["1000"]),
        ("CSV", "tags", ["a;b"], {"list_separator": ";"}, ["a|b"]),
    ],
)
def test_a_doubt_names_the_option_that_settles_it(training, column, cells, answer, meant):
    content, fields = saved(pd.DataFrame({column: cells, "x": 1})), of(column, trained(training))
    ((option, text),) = answer.items()
    with pytest.raises(
        UnreadableColumn, match=f"'{column}'.*--{option.replace('_', '-')} '{text}'"
    ):
        script_ids(content, fields)
    expected = app_ids(pd.DataFrame({column: meant}), fields)
    assert np.array_equal(script_ids(content, fields, **answer), expected)


@pytest.mark.parametrize(
    ("training", "content"),
    [
        ("UK", b"when,x\n01/02/2024 10:00,1\n11/25/2024 10:00,1\n"),
        ("UK", b"when,x\n25/11/2024 10:00,1\n11/1/2024 10:00,1\n"),
        ("German", b"income;x\n45.021;1\n45.02;1\n"),
        ("German", b"income;x\n45.02;1\n"),
    ],
)
def test_a_stray_cell_does_not_overrule_training(training, content):
    column = content[: content.index(b"x") - 1].decode()
    with pytest.raises(UnreadableColumn, match=f"'{column}'"):
        script_ids(content, of(column, trained(training)))


def test_a_spelling_holds_for_days_and_months_that_training_lacked():
    log = LOG.assign(when=pd.Timestamp("2024-03-01") + pd.to_timedelta(LOG.index * 2, "h"))
    later = LOG[:1].assign(when=pd.Timestamp("2024-11-05 10:00"))
    for form in ("US", "UK"):
        fields = of("when", learn(saved(log, form)))
        assert np.array_equal(script_ids(saved(later, form), fields), app_ids(later, fields))


def test_unix_times_are_not_mixed_up_with_digits_or_rounded():
    log = LOG.assign(when=LOG.when.dt.as_unit("s").astype("int64"))
    fields = of("when", learn(saved(log)))
    for cell, option in [("2024030109", "--date-number"), ("1.71E+09", "--trust")]:
        with pytest.raises(UnreadableColumn, match=option):
            script_ids(saved(log[:1].assign(when=cell)), fields)
    in_2030, iso = (saved(log[:1].assign(when=when)) for when in (1893456000, "2030-01-01 00:00"))
    assert np.array_equal(script_ids(in_2030, fields), script_ids(iso, fields))


@pytest.mark.parametrize(
    ("form", "column", "cells"),
    [
        ("US", "discount", LOG.discount * 100),
        ("CSV", "price", LOG.price.map("{}%".format)),
        ("CSV", "price", LOG.price.astype(str).mask(LOG.index == 7, "1.2k")),
        ("CSV", "when", LOG.when.dt.date),
        ("CSV", "when", LOG.when.dt.time),
        ("CSV", "when", "soon"),
        ("CSV", "city", LOG.city.str.upper()),
        ("CSV", "city", "Paris"),
        ("CSV", "member", LOG.member.astype(int)),
    ],
)
def test_a_column_unlike_trainings_is_named(form, column, cells):
    content, fields = saved(LOG.assign(**{column: cells})), of(column, trained(form))
    with pytest.raises(UnreadableColumn, match=f"--trust '{column}'"):
        script_ids(content, fields)
    assert script_ids(content, fields, trust=[column]).shape[1] == ROWS


@pytest.mark.parametrize(
    ("ids", "changed"),
    [
        (["007", "012"], "7"),
        ([f"{10**17 + k}" for k in (1, 2)], "1E+17"),
        (["45021", "45022"], "45.021"),
        (["10-14", "15-19"], "Oct-14"),
    ],
)
def test_ids_that_a_spreadsheet_has_changed_are_named(ids, changed):
    log = LOG[["city", "clicked"]].assign(code=np.resize(ids, ROWS))
    with pytest.raises(UnreadableColumn, match="column 'code'"):
        script_ids(saved(log[:1].assign(code=changed)), learn(saved(log)))


def test_the_script_finds_a_header_below_a_title_and_in_capitals():
    titled = b"sep=,\nClicks, by city\n\n" + saved(LOG.rename(columns=str.upper))
    assert np.array_equal(script_ids(titled, trained("CSV")), app_ids(LOG, trained("CSV")))


def test_json_lines_are_scored_from_one_row_up():
    log = LOG.assign(tags=LOG.tags.str.split("|"), when=LOG.when.astype(str))
    lines = log.to_json(orient="records", lines=True).encode()
    fields = learn(lines)
    expected = app_ids(LOG, fields)
    assert np.array_equal(script_ids(gzip.compress(lines), fields), expected)
    assert np.array_equal(script_ids(lines.splitlines()[0], fields), expected[:, :1])
    with pytest.raises(ValueError, match=r"keys \['city'\]"):
        script_ids(lines.replace(b"city", b"town"), fields)


def test_a_file_without_a_header_is_read_as_trainings_was():
    log = LOG[["price", "city", "clicked"]].assign(city=LOG.city.mask(LOG.index == 1, ""))
    fields = learn(saved(log, header=False), label="#3")
    expected = encode_rows({"#1": log.price[:2], "#2": log.city[:2]}, fields)
    assert np.array_equal(script_ids(saved(log[:2], header=False), fields), expected)
    for content in saved(log), saved(log[["price", "city"]], header=False):
        with pytest.raises(ValueError, match="--names"):
            script_ids(content, fields)


@pytest.mark.parametrize(("charset", "words"), [("cp1250", "Łódź Plzeň"), ("gb18030", "女 男")])
def test_a_few_rows_are_read_in_trainings_encoding(charset, words):
    log = LOG[["price", "clicked"]].assign(city=np.resize(words.split(), ROWS))
    fields = learn(log.to_csv(index=False).encode(charset), encoding=charset)
    for written in charset, "utf-8", "utf-16":
        content = log[:1].to_csv(index=False).encode(written)
        assert np.array_equal(script_ids(content, fields), app_ids(log[:1], fields))


def rows_of(content, names, column):
    field = {"name": column, "column": column, "kind": "category", "values": []}
    return read_rows(content, None, names, [with_spelling(field)])


@pytest.mark.parametrize("separator", SEPARATORS)
@pytest.mark.parametrize("names", [None, ["price", "city"]])
def test_the_script_and_the_app_find_the_same_separator(separator, names):
    rows = [["price", "city"]] * (names is None) + [["1.5", "Bonn"], *[["2", "Köln"]] * 4]
    content = "\n".join(map(separator.join, rows)).encode()
    found, own = rows_of(content, names, "price")
    assert own == read_table(content, "log").separator == separator
    assert found.price[0] == "1.5"


@pytest.mark.parametrize(
    ("content", "names", "tags"),
    [
        (b"1,a|b\n2,c|d\n", ["id", "tags"], ["a|b", "c|d"]),
        (b"1|a;b\n2|c\n3|d\n", ["id", "tags"], ["a;b", "c", "d"]),
        (b"a|b\nc|d\n", ["tags"], ["a|b", "c|d"]),
        (b"tags\na|b\nc|d\n", None, ["a|b", "c|d"]),
        (b'id\ttags\n1\t"Best" offer\n\x1a', None, ['"Best" offer']),
    ],
)
def test_marks_within_cells_stay_there(content, names, tags):
    assert rows_of(content, names, "tags")[0].tags.tolist() == tags


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (saved(LOG[:1], "workbook"), "Excel format.*CSV"),
        (saved(LOG[:1], "Parquet"), "Parquet format.*CSV"),
        (gzip.compress(b"1 3:1 9:1\n"), "libfm format"),
        (b'[{"city": "Bonn"}]', "one row on each line"),
        (b"\n", "is empty"),
        (b"city,price\nBonn,1\nBonn\n", "line 3 has 1 cells"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_the_script_does_not_read_is_refused(content, cause):
    with pytest.raises(ValueError, match=cause):
        rows_of(content, None, "city")


def old_fields(path):
    return list(map(with_spelling, open_run((Path(__file__).parent / path).read_bytes()).encoding))


@pytest.mark.parametrize("name", ["day-first", "thousands", "list", "timed", "report", "german"])
def test_a_format_2_run_scores_its_own_table(name):
    fields = old_fields(f"format-2/{name}.ctr.safetensors")
    path = Path(__file__).parent / "format-2" / f"{name}.csv"
    rows = pd.read_csv(path, sep=";" if name == "german" else ",", dtype=str)
    assert np.array_equal(script_ids(path.read_bytes(), fields), encode_rows(rows, fields))


def test_a_format_2_run_is_right_or_stops_at_a_doubt():
    income = of("income", old_fields("format-2/thousands.ctr.safetensors"))
    assert script_ids(b"income,x\n945.021,1\n", income) == encode_rows({"income": [945021]}, income)
    with pytest.raises(UnreadableColumn, match="--date-order"):
        time = of("time", old_fields("format-2/day-first.ctr.safetensors"))
        script_ids(b"time,x\n11/1/2024 10:02,1\n", time)


def test_a_format_1_run_keeps_its_own_encoding():
    """It learned 40% as 40, and does not say whether it met any."""
    price = old_fields("format-1/fibinet.ctr.safetensors")[1]
    percent, fraction = (saved(pd.DataFrame({price["column"]: [x]})) for x in ("45%", "0.45"))
    for content in percent, fraction:
        with pytest.raises(UnreadableColumn, match="--trust"):
            script_ids(content, [price])
    assert price["values"][script_ids(percent, [price], trust=[price["column"]])[0, 0]] == "40–47.7"
