import json
import os
import re
import resource
import runpy
import socket
import subprocess
import sys
import time
from urllib.request import ProxyHandler, build_opener

import numpy as np
import pytest

from explorer import ROOT
from explorer.course.baking import Shelf
from explorer.data import load
from explorer.export.saved import open_run
from explorer.models.counts import PARTS
from explorer.settings import GROUP, DataSettings, ModelSettings, TrainSettings
from explorer.settings.declaring import key_of
from explorer.settings.limits import VARIABLE
from explorer.training import store
from explorer.training.request import Request


@pytest.fixture
def cli(command_line, monkeypatch, tmp_path):
    """Runs a command line in a folder that holds log.csv."""
    monkeypatch.setenv(VARIABLE, "")  # so that it is put back afterwards
    monkeypatch.delenv(VARIABLE)
    monkeypatch.chdir(tmp_path)
    rng = np.random.default_rng(0)
    rows = [
        f"{n},{'abc'[a]},{'xyz'[b]},{rng.random():.2f},{int(rng.random() < 0.2 + 0.6 * (a == b))}"
        for n, (a, b) in enumerate(rng.integers(3, size=(1500, 2)))
    ]
    (tmp_path / "log.csv").write_text("\n".join(["id,[red]site,ad\x1b[2J,price,click", *rows]))
    return command_line


def as_json(done):
    assert done.code == 0, done.err
    return json.loads(done.out)


def test_count_at_criteos_size(cli):
    line = "count --fields 39 --dim 10 --values 1000000 --hidden 400,400,400 --sharing interaction"
    parts = {"embedding": 10_000_000, "linear": 0, "senet": 1_540, "bilinear": 74_100, "tensor": 0}
    parts["head"] = 5_928_000 + 400 + 2 * 160_400 + 401
    others = dict.fromkeys(PARTS, 0)  # of other models
    work = {"senet": 1_482 + 390, "bilinear": 2 * (74_100 + 7_410), "head": 5_928_000 + 320_400}
    costs = {"total": sum(parts.values()), "megabytes": 65.300964}
    costs |= {"multiply_adds": sum(work.values()), "multiply_adds_by_part": work}
    assert as_json(cli(f"{line} --json")) == others | parts | costs
    said = cli(line).out
    assert all(one in said for one in ("16,325,241", "65 MB", "6,413,292"))


def test_count_goes_past_the_sliders_and_an_option_overrides_the_preset(cli):
    counted = as_json(cli("count --fields 50 --dim 64 --values 9 --preset paper --ratio 10 --json"))
    assert (counted["senet"], counted["bilinear"], counted["linear"]) == (500, 2 * 64**2, 10)


def test_train_reports_each_model_and_mode_once(cli):
    line = "train --model lr,fibinet,lr,fibinet.each --sharing all,each --seeds 2 --steps 200"
    results = as_json(cli(f"{line} --fields 4 --plant 0_1_1,1_3_2 --json"))
    assert results["true_pairs"] == [["hour", "age"], ["device", "hour"]]
    lr, *others = runs = results["runs"]
    assert [(run["model"], run["sharing"]) for run in runs] == [
        ("lr", None),
        ("fibinet", "all"),
        ("fibinet", "each"),
    ]
    assert (lr["parameters"], lr["top_pairs"], len(lr["test_auc"])) == (53, [], 2)
    for run in others:
        assert run["top_pairs"][:2] == run["found_pairs"] == results["true_pairs"]
        assert max(lr["test_auc"]) < min(run["test_auc"]) < results["ceiling_auc"]


def test_train_says_who_wins(cli):
    line = "train --data chequerboard --model lr,fm --steps 100"
    assert "fm beats lr by 0.3" in cli(line).out
    assert "Too few seeds" in cli(f"{line} --seeds 1").out
    results = as_json(cli(f"{line} --json"))
    assert (results["winner"], results["no_verdict"]) == ("fm", None)
    assert [(run["beaten_by"], run["steps"]) for run in results["runs"]] == [
        (["fm"], 100),
        ([], 100),
    ]
    assert as_json(cli(f"{line} --seeds 1 --json"))["verdicts"][0]["margin"] is None


def test_train_on_a_file_and_export(cli, tmp_path):
    line = "train --data log.csv --model fm,fibinet++ --seeds 1 --steps 100 --export out --json"
    results = as_json(cli(f"{line} --save-run"))
    assert results["ceiling_auc"] is results["true_pairs"] is None
    assert set(results["runs"][0]["top_pairs"][0]) == {"[red]site", "ad\x1b[2J"}
    assert os.environ[VARIABLE] == "own"
    for run in results["runs"]:
        folder = tmp_path / "out" / run["entry"]
        saved = open_run((folder / "run.ctr.safetensors").read_bytes())
        assert (saved.run.test_auc.tolist(), saved.file) == (run["test_auc"], "log.csv")
        assert (folder / "predict.py").exists()


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_a_tables_rows_are_exported_only_when_asked_for(cli, tmp_path):
    line = "train --model lr --seeds 1 --steps 10 --export out"
    cli(line)
    assert {"run.ctr.safetensors", "example.csv"} < contents(tmp_path / "out/lr").keys()
    (tmp_path / "out/lr/notes.txt").touch()
    assert "--save-run" in cli(f"{line} --data log.csv").out
    kept = {"predict.py", "weights.safetensors", "model.json", "encoding.json", "notes.txt"}
    assert contents(tmp_path / "out/lr").keys() == kept


def test_an_export_that_does_not_fit_leaves_the_earlier_one_whole(cli, tmp_path):
    line = "train --model lr --seeds 1 --steps 10 --export out"
    cli(line)
    before, usual = contents(tmp_path / "out/lr"), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (len(before["run.ctr.safetensors"]) // 2, usual[1]))
    try:
        done = cli(f"{line} --seed 1")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)
    assert done.code == 2 and "cannot be written" in done.err
    assert contents(tmp_path / "out/lr") == before


def test_the_same_model_trains_once(cli):
    line = "train --model fibinet.no-w --sharing all,each,interaction --seeds 1 --steps 10 --json"
    assert len(as_json(cli(line))["runs"]) == 1


def test_with_few_clicks_train_says_how_few(cli, tmp_path):
    rows = [f"{'abc'[n % 3]},{'vwxyz'[n % 5]},{int(n % 75 == 0)}" for n in range(3000)]
    (tmp_path / "rare.csv").write_text("\n".join(["site,ad,click", *rows]))
    line = "train --data rare.csv --use site --use ad --model lr,fm --seeds 2 --steps 50"
    results = as_json(cli(f"{line} --json"))
    assert (results["winner"], results["no_verdict"]) == (None, "few_clicks")
    assert re.search(r"No verdict: the test part has \d+ rows, of which \d+ clicked", cli(line).out)


def test_inspect(cli):
    report = as_json(cli("inspect log.csv --kind price=number --bins 4 --json"))
    assert (report["rows"], report["label"], report["dropped"][0]["name"]) == (1500, "click", "id")
    assert [f["values"] for f in report["fields"] if f["kind"] == "number"] == [4]
    text = cli("inspect log.csv").out
    assert "[red]site" in text and "\x1b" not in text and "“id” is left out" in text


@pytest.mark.parametrize(
    ("line", "word"),
    [
        ("trian", "trian"),
        ("train --nope", "--nope"),
        ("train --dim", "--dim"),
        ("train --dim 0", "1 to 32"),
        ("train --dim 'a\nb'", "1 to 32"),
        ("train --model lr,svm", "fibinet++"),
        ("train --sharing some", "interaction"),
        ("train --data flihgts", "flights"),
        ("train --data upload", "no file"),
        ("train --data .", "cannot be read"),
        ("train --data flights --fields 8", "2 to 7"),
        ("train --data flights --rows 500", "--rows"),
        ("train --data chequerboard --plant none", "--plant"),
        ("train --label click", "--label"),
        ("train --plant 0_9_1", "plant"),
        ("train --data log.csv --fields 9", "only 3"),
        ("train --data log.csv --split group", "--split-by"),
        ("train --export log.csv/out", "cannot be written"),
        ("train --fields 40 --dim 32 --hidden 4096,4096", "MB"),
        ("train --rate 100 --steps 30 --seeds 1 --model fm", "diverged"),
        ("train --rate 1 --seeds 1 --model lr,fibinet.each", "diverged for fibinet.each"),
        ("train --save-run", "--export"),
        ("train --lang xx", "--lang"),
        ("count", "--values"),
        ("count --values 0", "values"),
        ("count --values 9 --model lr,fm", "model"),
        ("inspect", "FILE"),
        ("inspect none.csv", "none.csv"),
        ("inspect log.csv --label nope", "--label"),
        ("inspect log.csv --kind price", "age=number"),
        ("inspect log.csv --threshold nan", "threshold"),
        ("--port 99999", "65,535"),
        ("--port 8000 count --values 9", "--port"),
    ],
)
def test_a_mistake_is_one_line(cli, line, word):
    done = cli(line)
    assert (done.code, done.out, done.err.count("\n")) == (2, "", 1)
    assert word in done.err


def test_help_lists_every_setting(cli):
    words = cli("train --help").out.split()
    assert all(f"--{key_of(name)}" in words for name in GROUP if GROUP[name] != "view")


def test_help_and_serving_import_nothing_heavy():
    code = """
import sys, explorer.cli, explorer.cli.serve
try:
    explorer.cli.main(["train", "--help"])
finally:
    print({"torch", "numpy", "pandas", "streamlit"} & set(sys.modules))
"""
    done = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0 and done.stdout.endswith("set()\n")
    assert all(f"--{key_of(name)}" in done.stdout for name in GROUP if GROUP[name] == "model")


def test_bake_replaces_the_shipped_runs(cli, monkeypatch, tmp_path):
    request = Request(load(DataSettings()), ModelSettings("lr"), TrainSettings(steps=10))
    shelf = Shelf(tmp_path, {request.key: request}, lambda run, _: store.pack_whole(run))
    monkeypatch.setattr("explorer.cli.bake.shelves", lambda: [shelf])
    (tmp_path / "stale.safetensors").touch()
    assert cli("bake").code == 0
    assert [path.stem for path in tmp_path.glob("*.safetensors")] == [request.key.name]
    monkeypatch.setattr(
        "explorer.training.pool.training", lambda *_: pytest.fail("it trained again")
    )
    assert cli("bake --missing").code == 0
    assert [path.stem for path in tmp_path.glob("*.safetensors")] == [request.key.name]


@pytest.mark.parametrize(
    ("line", "before", "bound", "after"),
    [
        ("", None, "127.0.0.1", "local"),
        ("", "shared", "127.0.0.1", "shared"),
        ("--address 0.0.0.0", None, "0.0.0.0", "local"),
    ],
)
def test_the_command_never_consents_to_the_higher_limits_for_its_owner(
    cli, monkeypatch, line, before, bound, after
):
    monkeypatch.setattr("explorer.cli.serve._require_free", lambda address, port: None)
    monkeypatch.setattr(runpy, "run_module", lambda *args, **how: None)
    monkeypatch.setattr(sys, "argv", [])
    if before:
        monkeypatch.setenv(VARIABLE, before)
    assert cli(line).code == 0
    assert sys.argv[1:] == ["run", str(ROOT / "app.py"), f"--server.address={bound}"]
    assert os.environ.get(VARIABLE) == after


@pytest.mark.slow
def test_the_server_reads_its_own_config_from_any_folder(cli, tmp_path):
    root = tmp_path / "app"
    (root / ".streamlit").mkdir(parents=True)
    (root / "app.py").touch()
    config = '[server]\nheadless=true\nbaseUrlPath="mine"\n[browser]\ngatherUsageStats=false'
    (root / ".streamlit" / "config.toml").write_text(config)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert "cannot listen" in cli(f"--port {port}").err
    code = "import explorer.cli as c, explorer.cli.serve as s, pathlib as p\n"
    code += f"s.ROOT = p.Path('app').resolve(); c.main(['--port', '{port}'])"
    server = subprocess.Popen(
        [sys.executable, "-c", code], env=os.environ | {"PYTHONPATH": str(ROOT)}
    )
    try:
        answer, url = None, f"http://127.0.0.1:{port}/mine/_stcore/health"
        for _ in range(300):
            try:
                answer = build_opener(ProxyHandler({})).open(url).read()
                break
            except OSError:
                time.sleep(0.1)
        assert answer == b"ok"
    finally:
        server.terminate()
        server.wait()
