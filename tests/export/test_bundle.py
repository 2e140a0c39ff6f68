import ast
import csv
import io
import re
import runpy
import subprocess
import sys
import zipfile

import numpy as np
import pytest
from scipy.special import expit

from explorer.data.table.cells import encode_rows
from explorer.export.bundle import bundle, zipped
from explorer.export.script import script
from explorer.models import MODELS

WITHOUT_EXPLORER = """
import runpy, sys
sys.modules["explorer"] = None
del sys.argv[0]
runpy.run_path(sys.argv[0], run_name="__main__")
"""


def write_files(folder, files, rows, encoding="utf-8-sig", delimiter=","):
    zipfile.ZipFile(io.BytesIO(zipped(files))).extractall(folder / "model")
    with (folder / "rows.csv").open("w", newline="", encoding=encoding) as file:
        csv.writer(file, delimiter=delimiter).writerows(rows)


def run_script(folder, files, rows, *options, **how):
    write_files(folder, files, rows, **how)
    words = [sys.executable, "-I", "-c", WITHOUT_EXPLORER, "model/predict.py", "rows.csv", *options]
    return subprocess.run(words, cwd=folder, capture_output=True, text=True)


def probabilities(done):
    assert done.returncode == 0, done.stderr
    return np.array(done.stdout.split()[1:], float)


def raw_rows(dataset, x):
    values = [(*field.values, "never seen") for field in dataset.fields]
    rows = [[own[k] for own, k in zip(values, row, strict=True)] for row in x.T]
    return [[field.name for field in dataset.fields], *rows]


@pytest.mark.slow
@pytest.mark.parametrize(
    "values",
    [
        *({"model": model} for model in MODELS),
        {"data": "flights", "fields": 7, "sharing": "interaction", "shared_w": False},
        {"bilinear": "gated", "sharing": "each"},
    ],
    ids=str,
)
def test_the_script_matches_the_app(tmp_path, short_run, values, monkeypatch, capsys):
    """In this process, which spares loading PyTorch for each model."""
    dataset, run, settings = short_run(**values)
    x = dataset.test.x[:, :600].copy()
    x[1, 0] = dataset.sizes[1] - 1
    files = bundle(dataset, run, settings)
    assert not re.search(r"^\s*(from|import) explorer", files["predict.py"].decode(), re.M)
    write_files(tmp_path, files, raw_rows(dataset, x))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "argv", ["predict.py", "rows.csv", "--output", "scores.csv"])
    runpy.run_path(str(tmp_path / "model" / "predict.py"), run_name="__main__")
    found, err = np.loadtxt("scores.csv", skiprows=1), capsys.readouterr().err
    assert found == pytest.approx(expit(run.models().predict(x)[0]), abs=1e-5)
    assert f"{dataset.fields[1].name!r} is rare or unseen in 1 " in err


@pytest.mark.parametrize(
    ("options", "how"), [((), {}), (("--encoding", "gbk"), {"encoding": "gbk", "delimiter": ";"})]
)
@pytest.mark.slow
def test_the_script_reads_an_uploaded_table_as_the_app_did(tmp_path, table, options, how):
    files = bundle(table.dataset, table.run, table.settings, table.encoding)
    assert files["predict.py"].decode() == script("fibinet") and "example.csv" not in files
    found = probabilities(run_script(tmp_path, files, table.rows, "--seed", "8", *options, **how))
    x = np.hstack([part.x for part in table.dataset.parts])
    expected = expit(table.run.models().predict(x)[1])
    assert np.sort(found) == pytest.approx(np.sort(expected), abs=1e-5)
    in_order = encode_rows({n: c for n, *c in zip(*table.rows, strict=True)}, table.encoding[:4])
    assert found == pytest.approx(expit(table.run.models().predict(in_order)[1]), abs=1e-5)


@pytest.mark.slow
def test_a_file_with_no_header_and_an_output_file(tmp_path, short_run):
    dataset, run, settings = short_run(model="lr")
    files = bundle(dataset, run, settings)
    names, *rows = csv.reader(io.StringIO(files["example.csv"].decode("utf-8-sig")))
    options = "--names", ",".join(names), "--output", "p.csv"
    assert run_script(tmp_path, files, rows, *options, delimiter="\t").stdout == ""
    expected = expit(run.models().predict(dataset.test.x[:, :20])[0])
    assert np.loadtxt(tmp_path / "p.csv", skiprows=1) == pytest.approx(expected, abs=1e-5)


@pytest.mark.slow
def test_the_script_stops_at_a_doubt_until_it_is_answered(tmp_path, table):
    files = bundle(table.dataset, table.run, table.settings, table.encoding)
    rows = [table.rows[0], [*table.rows[1][:3], "3/1/2024 9:00", *table.rows[1][4:]]]
    done = run_script(tmp_path, files, rows)
    assert (done.returncode, done.stdout) == (2, "") and "'-when'" in done.stderr
    answered = probabilities(run_script(tmp_path, files, rows, "--date-order", "mdy"))
    cells = dict(zip(*rows, strict=True)) | {"-when": "2024-03-01 09:00"}
    ids = encode_rows({name: [cell] for name, cell in cells.items()}, table.encoding[:4])
    assert answered == pytest.approx(expit(table.run.models().predict(ids)[0]), abs=1e-5)


@pytest.mark.slow
def test_a_missing_column_is_named(tmp_path, short_run):
    dataset, run, settings = short_run(model="lr")
    rows = [row[1:] for row in raw_rows(dataset, dataset.test.x[:, :3])]
    done = run_script(tmp_path, bundle(dataset, run, settings), rows)
    assert done.returncode == 2 and "['device']" in done.stderr and "Traceback" not in done.stderr


@pytest.mark.parametrize("model", MODELS)
def test_pasting_the_modules_together_overwrites_no_name(model):
    names = []
    for node in ast.parse(script(model)).body:
        names += (
            [node.name] if hasattr(node, "name") else map(ast.unparse, getattr(node, "targets", []))
        )
    assert MODELS[model].model.__name__ in names and len(names) == len(set(names))
    assert "TOTAL" in names and "Speller" not in names


def test_a_bundle_needs_the_runs_own_data_and_encoding(table, short_run):
    with pytest.raises(ValueError, match="needs its encoding"):
        bundle(table.dataset, table.run, table.settings)
    with pytest.raises(ValueError, match="not trained on"):
        bundle(short_run(model="lr")[0], table.run, table.settings)
