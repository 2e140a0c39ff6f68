import errno
import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import pytest

from explorer.data import UPLOAD, load
from explorer.models import MODELS
from explorer.settings import DataSettings, ModelSettings, Settings, TrainSettings
from explorer.training import baked, store
from explorer.training.loop import train
from explorer.training.packing import pack
from explorer.training.request import Request
from explorer.training.store import Store

DATA = load(DataSettings(fields=4, rows=400))


def request(seed=0, data=DATA, **model):
    return Request(data, ModelSettings(**model), TrainSettings(seed=seed, seeds=1, steps=10))


RUN = train(*request())


def bits(run):
    return {name: (a.dtype, a.shape, a.tobytes()) for name, a in pack(run).items()}


def test_a_run_outlasts_its_process_bit_for_bit(tmp_path):
    Store(tmp_path).keep(request(), RUN)
    found = Store(tmp_path).find(request())
    assert (found.key, found.sizes, bits(found)) == (RUN.key, RUN.sizes, bits(RUN))
    assert Store(tmp_path).find(request(seed=1)) is None


def test_the_shipped_runs_are_its_read_only_part(tmp_path):
    shipped = Request(load(Settings().data), Settings().model, Settings().train)
    assert bits(Store(tmp_path).find(shipped)) == bits(baked.find(shipped.key))
    assert Store(tmp_path).has(shipped._replace(train=TrainSettings(seeds=1)))
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize("model", [name for name, card in MODELS.items() if card.effects])
def test_values_of_r_with_the_same_k_are_one_run_under_the_name_that_was_asked(tmp_path, model):
    kept, (two, three, four) = Store(tmp_path), (request(model=model, ratio=r) for r in (2, 3, 4))
    kept.keep(three, train(*three))
    assert kept.find(four).key == four.key != three.key
    assert bits(kept.find(four)) == bits(train(*four))
    assert kept.find(two) is None


def test_a_run_of_another_version_is_never_served(tmp_path, monkeypatch):
    Store(tmp_path).keep(request(), RUN)
    monkeypatch.setattr(store, "VERSION", store.VERSION + 1)
    later = Store(tmp_path)
    assert (later.find(request()), later.has(request()), later.names()) == (None, False, set())


@pytest.mark.parametrize(
    "damage",
    [
        lambda whole: b"",
        lambda whole: whole[:20],
        lambda whole: whole[:-1],
        lambda whole: whole[:-400] + bytes(400),
        lambda whole: whole.replace(b"F32", b"I32", 1),
        lambda whole: whole.replace(b"test_auc", b"test_abc", 1),
    ],
)
def test_a_damaged_file_is_dropped(tmp_path, damage):
    (kept := Store(tmp_path)).keep(request(), RUN)
    [file] = tmp_path.iterdir()
    file.write_bytes(damage(file.read_bytes()))
    assert kept.find(request()) is None
    assert not kept.has(request())


def test_a_full_disk_leaves_no_piece_of_a_file(tmp_path, monkeypatch):
    def fill(file, content):
        file.touch()
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", fill)
    with pytest.raises(OSError, match="No space"):
        Store(tmp_path).keep(request(), RUN)
    assert not any(tmp_path.iterdir())


def test_nothing_of_a_users_is_written(tmp_path, monkeypatch):
    for data in (replace(DATA, private=True), replace(DATA, name=UPLOAD)):
        Store(tmp_path).keep(request(data=data), RUN)
    monkeypatch.setitem(MODELS, "fibinet", replace(MODELS["fibinet"], file=Path("mine.py")))
    Store(tmp_path).keep(request(), RUN)
    assert not any(tmp_path.iterdir())


def test_the_runs_that_have_gone_unread_make_room_and_other_files_stay(tmp_path):
    (tmp_path / "notes.txt").touch()
    kept = Store(tmp_path, room=25 * RUN.nbytes)
    for seed in range(40):
        kept.keep(request(seed), RUN)
        for file in tmp_path.iterdir():  # time passes
            os.utime(file, (0, file.stat().st_mtime - 10))
        assert kept.find(request(0))
        assert kept.nbytes <= 25 * RUN.nbytes
    assert kept.has(request(39)) and not kept.has(request(1))
    assert (tmp_path / "notes.txt").exists()


def test_replicas_write_read_and_evict_at_once(tmp_path):
    def serve(start):
        replica = Store(tmp_path, room=21 * RUN.nbytes)
        for seed in range(start, start + 30):
            replica.keep(request(seed), RUN)
            found = replica.find(request(seed - 1 if seed else 0))
            assert found is None or bits(found) == bits(RUN)

    with ThreadPoolExecutor(3) as replicas:
        list(replicas.map(serve, (0, 1, 15)))
    assert 0 < Store(tmp_path).nbytes <= 21 * RUN.nbytes
