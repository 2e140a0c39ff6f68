"""However a table is saved, the data set is the same."""

import csv
import gzip
import zipfile
from io import BytesIO

import openpyxl
import pandas as pd
import pytest

from explorer.data.table import Choices, Question, describe, prepare, read_table

AT_RANDOM = Choices(split="random")  # forms without minutes would tie in a split by time


def text(frame, **how):
    return frame.to_csv(index=False, **how)


def zipped(frame):
    buffer = BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("__MACOSX/._log.csv", "junk")
        archive.writestr("README.txt", "About this log")
        archive.writestr("data/log.csv", text(frame))
    return buffer.getvalue()


def workbook(frame):
    buffer = BytesIO()
    with pd.ExcelWriter(buffer) as writer:
        pd.DataFrame({"about": ["a click log"]}).to_excel(writer, sheet_name="About", index=False)
        frame.to_excel(writer, sheet_name="Log", index=False, startrow=3, startcol=2)
        writer.sheets["Log"]["C2"] = "Clicks in 2024"
    return buffer.getvalue()


def below_header(frame, line):
    return text(frame).replace("\n", f"\n{line}\n", 1)


def priced(frame, form, marks=",."):
    swap = str.maketrans(",.", marks)
    return frame.assign(price=[form.format(price).translate(swap) for price in frame.price])


def stamped(frame, start, unit):
    return frame.assign(when=(frame.when - pd.Timestamp(start)) / pd.Timedelta(1, unit))


FORMS = {
    "tabs": lambda f: text(f, sep="\t"),
    "pipes": lambda f: text(f, sep="|"),
    "decimal commas": lambda f: text(f, sep=";", decimal=","),
    "quoted decimal commas": lambda f: text(f, decimal=","),
    "thousands commas": lambda f: text(priced(f, "{:,}")),
    "thousands points": lambda f: text(priced(f, "{:,}", ".,"), sep=";"),
    "thousands spaces": lambda f: text(priced(f, "{:,} €", "\xa0,"), sep=";"),
    "units": lambda f: text(priced(f, "{} kg")),
    "old Mac line ends": lambda f: text(f, lineterminator="\r"),
    "BOM and quotes": lambda f: text(f, quoting=csv.QUOTE_ALL).encode("utf-8-sig"),
    "spaces": lambda f: text(f, quoting=csv.QUOTE_ALL).replace('","', '", "'),
    "UTF-16": lambda f: text(f, sep="\t").encode("utf-16"),
    "Windows-1252": lambda f: text(f).encode("cp1252"),
    "loose accents": lambda f: text(f).replace("ü", "u\u0308", 9),
    "title": lambda f: "Clicks, by ad\n\nExported,2024-06-01\n" + text(f),
    "details above": lambda f: "Made by, Ann Li\nMade on, 1 June\n" + text(f, sep=";", decimal=","),
    "padded title": lambda f: "Clicks,,,,,,\n,,,,,,\n" + text(f),
    "group names": lambda f: "who,who,where,where,what,what,what\n" + text(f),
    "sep line": lambda f: "sep=;\n" + text(f, sep=";"),
    "units row": lambda f: below_header(f, ",,,,EUR,UTC,"),
    "empty rows": lambda f: below_header(f, "\n,,,,,,\n  ") + ",,,,,,\n",
    "joined files": lambda f: text(f[:99]) + text(f[99:]),
    "totals": lambda f: text(f) + "Total,,,,60000,,150\n",
    "trailing separator": lambda f: text(f, lineterminator="\n").replace("\n", ",\n"),
    "whole numbers with a point": lambda f: text(f.astype({"user_id": float, "clicked": float})),
    "columns reversed": lambda f: text(f[f.columns[::-1]]),
    "day first": lambda f: text(f, date_format="%d.%m.%Y %H:%M"),
    "month first": lambda f: text(f, date_format="%m/%d/%y %I:%M %p"),
    "month name": lambda f: text(f, date_format="%a, %b %d, %Y %H:%M"),
    "Chinese dates": lambda f: text(f, date_format="%Y年%m月%d日 %H:%M"),
    "time zone": lambda f: text(f, date_format="%Y-%m-%dT%H:%M:%S+08:00"),
    "Avazu hours": lambda f: text(f, date_format="%y%m%d%H"),
    "hours with the century": lambda f: text(f, date_format="%Y%m%d%H"),
    "zone by name": lambda f: text(f, date_format="%Y-%m-%d %H:%M:%S PST"),
    "Java": lambda f: text(f, date_format="%a %b %d %H:%M:%S CET %Y"),
    "web server": lambda f: text(f, date_format="%d/%b/%Y:%H:%M:%S +0000"),
    "milliseconds": lambda f: text(stamped(f, "1970-01-01", "ms")),
    "nanoseconds": lambda f: text(f.assign(when=f.when.dt.as_unit("ns").astype("int64"))),
    "Unix times": lambda f: text(stamped(f, "1970-01-01", "s")),
    "serial dates": lambda f: text(stamped(f, "1899-12-30", "D")),
    "gzip": lambda f: gzip.compress(text(f).encode()),
    "zip": zipped,
    "Excel": workbook,
    "JSON Lines": lambda f: f.to_json(orient="records", lines=True, date_format="iso"),
    "Parquet": lambda f: f.to_parquet(row_group_size=150),
}


@pytest.fixture(scope="module")
def clean(clean_log, table_of):
    return prepare(table_of(clean_log), AT_RANDOM)


@pytest.mark.parametrize("form", FORMS)
def test_a_saved_form_gives_the_same_data_set(form, log, clean):
    content = FORMS[form](log)
    table = read_table(content if isinstance(content, bytes) else content.encode(), "log")
    found = prepare(table, AT_RANDOM)
    assert (found.report.rows, found.report.positives) == (400, log.clicked.sum())
    assert found.dataset.fields == clean.dataset.fields
    assert found.dataset.sha256 == clean.dataset.sha256


@pytest.mark.parametrize("names", [["城市", "设备", "是否点击"], ["city", "device", "click"]])
def test_chinese_excel(names, log):
    cities = dict(zip(log.city.unique(), ["北京", "上海", "广州", "深圳"], strict=True))
    frame = log[["city", "device"]].replace(cities).assign(y=log.clicked.map({1: "是", 0: "否"}))
    report = describe(read_table(text(frame, header=names).encode("gbk"), "log.csv"))
    assert (report.label, report.click, report.positives) == (names[2], "是", log.clicked.sum())
    assert set(report.fields[1].examples) == set(cities.values())


@pytest.mark.parametrize("value", ["Soë Bômô-Luçmütâ", "≥3 ℃", "👍", "Málaga", "µm ㎡ №"])
def test_utf8_is_never_taken_for_another_encoding(value, log, table_of):
    assert table_of(log.assign(city=value)).head(1)["city"] == [value]


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("gb18030", ["男女", "否", "东", "A级", "東京", "iPhone用户", "北京"]),
        ("cp1252", ["Zürich", "Größe", "ação", "Töölö", "£9", "Ærø", "l’été", "Málaga"]),
        ("cp1251", ["Москва"]),
        ("cp932", ["おおさか"]),
    ],
)
def test_one_foreign_word_is_read_rightly(encoding, words, log):
    for word in words:
        content = text(log.assign(city=word)).encode(encoding)
        assert read_table(content, "log").head(1)["city"] == [word]


def test_the_user_can_choose_the_encoding(log):
    content = text(log.assign(city="Москва")).encode("cp1251")
    assert read_table(content, "log", Choices(encoding="cp1251")).head(1)["city"] == ["Москва"]
    with pytest.raises(Question) as asked:
        read_table(content, "log", Choices(encoding="utf_8"))
    assert asked.value.choice == "encoding"


def test_what_was_skipped_is_announced(log):
    content = "Clicks\n" + below_header(log, ",,,,EUR,UTC,") + "Total,,,,60000,,150\n"
    notes = read_table(content.encode(), "log").notes
    assert [note.key.split(".")[-1] for note in notes] == ["title", "units", "totals"]


def test_a_quotation_mark_in_unquoted_tsv_is_text():
    table = read_table(b'ad\tclick\n"Best" offer\t1\n5" screen\t0\n', "log")
    assert table.head()["ad"] == ['"Best" offer', '5" screen']


def test_export_details_above_a_table_without_numbers():
    table = read_table(b"By,Anna\nad,site,click\n" + b"x,p,yes\ny,q,no\n" * 2, "log")
    assert (table.names, table.rows) == (("ad", "site", "click"), 4)


def test_criteo_with_a_stray_cell_and_a_trailing_tab():
    rows = [
        [label, count, *"7" * 12, *["68fd1e64"] * 26, ""] for label, count in ["0?", "15", "06"]
    ]
    table = read_table("\n".join(map("\t".join, rows)).encode(), "day_0")
    assert (table.rows, table.names[:2], table.names[-1]) == (3, ("label", "I1"), "C26")


def test_numbers_typed_as_text_follow_the_other_columns(log):
    frame = priced(log, "{}", ".,").assign(views=["1.250", "750"] * 199 + ["2.500"] * 2)
    report = describe(read_table(frame.to_parquet(), "log"), Choices(fields=("views",)))
    assert report.fields[0].edges[0] == 1250


def test_sheets(log):
    table = read_table(workbook(log), "log.xlsx")
    assert (table.sheets, table.sheet) == (("About", "Log"), "Log")
    assert table.notes[0].key == "table.note.sheet"
    with pytest.raises(Question) as asked:
        read_table(workbook(log), "log.xlsx", Choices(sheet="Other"))
    assert (asked.value.choice, asked.value.candidates) == ("sheet", table.sheets)


def test_without_a_header_the_first_row_is_data(log, table_of):
    report = describe(table_of(log, header=False), Choices(label="#7"))
    assert (report.rows, report.positives) == (400, log.clicked.sum())


@pytest.mark.parametrize("form", ["Parquet", "JSON Lines"])
def test_lists_are_read_and_vectors_and_records_are_named_and_left(form, log):
    more = {"tags": ["a", "b"], "ids": [1, 2], "vector": [0.5], "ad": {"id": 1}, "new": True}
    log = log.assign(**{name: [cell] * 400 for name, cell in more.items()}).drop(columns="when")
    lines = log.to_json(orient="records", lines=True).encode()
    table = read_table(log.to_parquet() if form == "Parquet" else lines, "log")
    assert [*table.head(1).items()][-3:] == [("tags", ["a|b"]), ("ids", ["1|2"]), ("new", ["True"])]
    assert table.notes[0].values == {"names": "“vector”, “ad”"}


def test_json_lines_keep_their_spelling_and_may_lack_keys():
    content = b'\xef\xbb\xbf{"id": 9007199254740993, "a": null}\r\n\n{"b": "007", "id": 1.50}\n'
    assert read_table(content, "log").head() == {
        "id": ["9007199254740993", "1.50"],
        "a": ["", ""],
        "b": ["", "007"],
    }


def test_parquet_bytes_are_read_only_if_they_are_text(log):
    table = read_table(log.assign(raw=b"\xff\x00", site="Köln".encode()).to_parquet(), "log")
    assert table.head(1)["site"] == ["Köln"] and table.notes[0].values == {"names": "“raw”"}


def test_a_merged_cell_is_in_each_of_its_rows():
    book, buffer = openpyxl.Workbook(), BytesIO()
    rows = [["Spring sale"], ["ad", "site", "click"], ["x", "p", 1], [None, None, 0], ["y", "q", 0]]
    for row in [[], *rows, [None, None, 1]]:
        book.active.append([None, *row])
    for cells in ("B2:D2", "B4:B5", "C6:C7"):
        book.active.merge_cells(cells)
    book.save(buffer)
    table = read_table(buffer.getvalue(), "log")
    assert table.head() == {"ad": [*"xxy", ""], "site": ["p", "", *"qq"], "click": [*"1001"]}


@pytest.mark.parametrize(("separator", "mark"), [",|", ",;", ";,"])
@pytest.mark.parametrize("title", ["", "Clicks, by ad\n"])
def test_the_headers_separator_outvotes_the_marks_between_tags(separator, mark, title):
    tags = mark.join("abcde")
    lines = ["ad tags click", *[f"x {tags} 1", f"y {tags} 0"] * 5]
    table = read_table((title + "\n".join(lines).replace(" ", separator)).encode(), "log")
    assert table.head(1) == {"ad": ["x"], "tags": [tags], "click": ["1"]}
