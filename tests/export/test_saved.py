import json
import pickle
from dataclasses import replace

import numpy as np
import pytest
from safetensors.numpy import load, save

from explorer.export.bundle import bundle
from explorer.export.command import settings_of
from explorer.export.saved import FORMAT, MARK, open_run, save_run, seal
from explorer.models import MODELS
from explorer.settings.limits import MB, VARIABLE
from explorer.text import UserError
from explorer.training.loop import train
from explorer.training.packing import pack
from explorer.training.run import RunKey


@pytest.fixture(scope="module")
def files(short_run, table):
    upload = table.dataset, table.run, table.settings, table.encoding, table.choices, "t.csv"
    return {"world": save_run(*short_run(rows=200)), "table": save_run(*upload)}


def refusal(content):
    with pytest.raises(UserError) as caught:
        open_run(content)
    return caught.value.key


@pytest.mark.parametrize("values", [*({"model": m} for m in MODELS), {"data": "flights"}], ids=str)
def test_a_run_opens_again_whole(short_run, values):
    dataset, run, settings = short_run(**values, pair=(1, 3))
    saved = open_run(save_run(dataset, run, settings))
    assert saved.settings == settings_of(run, settings) and saved.settings.view.pair == (1, 3)
    assert saved.run.key == run.key == RunKey.of(saved.dataset, saved.settings.model, run.key.train)
    assert saved.run.key.name == run.key.name
    assert (saved.run.key, saved.run.sizes) == (run.key, run.sizes)
    np.testing.assert_equal(pack(saved.run), pack(run))
    np.testing.assert_equal(saved.dataset.parts, dataset.parts)
    assert (saved.dataset.name, saved.dataset.fields) == (dataset.name, dataset.fields)
    if dataset.truth:
        np.testing.assert_equal(vars(saved.dataset.truth), vars(dataset.truth))
    else:
        assert saved.dataset.truth is None


def test_a_table_keeps_its_encoding_choices_and_groups(files, table):
    saved = open_run(files["table"])
    assert saved.dataset.private and (saved.choices, saved.file) == (table.choices, "t.csv")
    assert np.array_equal(saved.dataset.test.groups, table.dataset.test.groups)
    again = bundle(saved.dataset, saved.run, saved.settings, saved.encoding)
    assert again == bundle(table.dataset, table.run, table.settings, table.encoding)


def test_a_run_that_chose_its_steps_opens_with_them_and_stays_cut_short(table):
    settings = table.settings.replace(model="lr", steps=None, seeds=1)
    run = replace(train(table.dataset, settings.model, settings.train), cut_short=True)
    saved = open_run(save_run(table.dataset, run, settings, table.encoding)).run
    assert (saved.key, saved.steps, saved.cut_short) == (run.key, run.steps, True)


def test_foreign_and_damaged_files_are_refused(files):
    content = files["table"]
    foreign = [b"", b"a,b\n1,2\n", pickle.dumps({}), save({"w": np.zeros(3)}), content + b"x"]
    foreign += [content[:n] for n in (7, 100, len(content) - 1)]
    header = 8 + int.from_bytes(content[:8], "little")
    for n in range(header + 16, len(content), 997):
        foreign.append(content[:n] + bytes([content[n] ^ 1]) + content[n + 1 :])
    assert {refusal(one) for one in foreign} == {"errors.bad_run"}


def test_a_newer_format_asks_for_an_upgrade():
    assert refusal(save({MARK: np.array([FORMAT + 1])})) == "errors.newer_run"


@pytest.mark.parametrize("which", ["world", "table"])
def test_every_array_is_checked(files, which):
    arrays = load(files[which])
    assert open_run(seal(arrays)).run.key == open_run(files[which]).run.key
    for name, array in arrays.items():
        if name in ("checksum", "facts", MARK):
            continue
        bad = np.full_like(array, np.nan if array.dtype.kind == "f" else np.iinfo(array.dtype).max)
        for wrong in bad, np.concatenate([array, array]):
            assert refusal(seal(arrays | {name: wrong})) == "errors.bad_run", name
        if not name.startswith(("truth", "term")):
            assert refusal(seal({k: a for k, a in arrays.items() if k != name})) == "errors.bad_run"


@pytest.mark.parametrize(
    ("path", "value"),
    [
        (["settings", "dim"], "33"),
        (["settings", "dim"], "5"),
        (["settings", "dim"], 4.5),
        (["settings", "hidden"], "4096,4096,4096,4096"),
        (["settings", "model"], "other"),
        (["settings", "gate"], "relu"),
        (["settings", "seeds"], "3"),
        (["settings", "fields"], "3"),
        (["settings"], []),
        (["sha256"], "0" * 64),
        (["fields", 0, 0], 5),
        (["fields", 0, 1], ["a"]),
        (["encoding"], None),
        (["encoding", 0, "values"], []),
        (["encoding", 2, "edges"], [2, 1]),
        (["encoding", 2, "decimal"], "]("),
        (["encoding", 3, "part"], "__class__"),
        (["encoding", 3, "spelling", "shapes"], [9]),
        (["encoding", 3, "spelling"], {}),
        (["choices", 0], ["bins", "0"]),
        (["choices", 0], ["label", None]),
        (["file"], "\ud800"),
    ],
)
def test_every_fact_is_checked(files, path, value):
    arrays = load(files["table"])
    place = facts = json.loads(arrays["facts"].tobytes())
    for step in path[:-1]:
        place = place[step]
    place[path[-1]] = value
    arrays["facts"] = np.frombuffer(json.dumps(facts).encode(), np.uint8)
    assert refusal(seal(arrays)) == "errors.bad_run"


@pytest.mark.slow
def test_a_shared_host_refuses_a_large_file_and_a_large_model(monkeypatch, short_run):
    monkeypatch.setenv(VARIABLE, "own")
    content = save_run(
        *short_run(model="fibinet", dim=8, fields=20, batch=4096, steps=10, rows=200)
    )
    assert open_run(content).settings.train.batch == 4096
    monkeypatch.delenv(VARIABLE)
    assert refusal(content) == "export.error.model_too_large"
    assert refusal(bytes(30 * MB)) == "export.error.too_large"
