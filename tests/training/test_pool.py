"""Runs on several cores end as they do on one, and their workers end with them."""

import subprocess
import sys
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np
import psutil
import pytest

from explorer import ROOT
from explorer.data import load
from explorer.models import MODELS
from explorer.settings import Settings, limits
from explorer.text import UserError
from explorer.training import pool
from explorer.training.loop import Progress, train
from explorer.training.packing import pack
from explorer.training.request import Request


def request(model="fm", **changes):
    settings = Settings().replace(model=model, **changes)
    return Request(load(settings.data), settings.model, settings.train)


def short(model="fm", **changes):
    return request(model, **{"steps": 20, "seeds": 2, "rows": 2000} | changes)


def workers():
    children = psutil.Process().children()
    return [one for one in children if one.status() != "zombie" and "-P" in one.cmdline()]


def assert_same(run, other):
    assert run.key == other.key
    np.testing.assert_equal(pack(run), pack(other))


@pytest.fixture
def eight_cores(monkeypatch):
    monkeypatch.setenv(limits.VARIABLE, "own")
    monkeypatch.setenv(pool.VARIABLE, "8")


@pytest.fixture
def ready_worker(monkeypatch, eight_cores):
    """The next pool has one worker, which has started up before the first run begins."""
    ready = pool.Pool()
    ready.grow(1)
    while len(ready) and not ready.idle:
        list(ready.news(1))
    assert ready.idle
    monkeypatch.setattr(pool, "Pool", {int: lambda: ready})
    with closing(ready):
        yield ready


def test_workers_start_only_where_they_pay(eight_cores, monkeypatch):
    long = request(steps=20_000)
    assert pool.workers_for([long] * 20) == 7
    assert pool.workers_for([long] * 3) == 2
    assert pool.workers_for([long, *[request(steps=5_000)] * 3]) == 1  # the longest decides
    assert pool.workers_for([long]) == pool.workers_for([long, short()]) == 0
    assert pool.workers_for([request(), request("lr"), request("fibinet")]) == 0
    monkeypatch.setenv(pool.VARIABLE, "1")
    assert pool.workers_for([long] * 20) == 0


def test_workers_together_need_no_more_memory_than_one_run_may(eight_cores, monkeypatch):
    monkeypatch.setenv(pool.VARIABLE, "200")
    count = pool.workers_for([request(steps=20_000)] * 100)
    assert 7 < count <= limits.DEDICATED_LIMITS.run_bytes / pool.WORKER_BYTES


def test_a_shared_host_has_no_workers(eight_cores, monkeypatch):
    monkeypatch.delenv(limits.VARIABLE)
    assert pool.workers_for([request(steps=20_000)] * 20) == 0


def test_a_users_code_never_goes_to_a_worker(eight_cores, monkeypatch):
    monkeypatch.setitem(MODELS, "fm", replace(MODELS["fm"], file=Path("mine.py")))
    theirs, ours = request(steps=20_000), request("mlp", steps=20_000)
    assert pool.workers_for([theirs] * 5) == 0
    assert pool.workers_for([theirs] * 5 + [ours]) == 1


@pytest.mark.slow
def test_a_worker_gives_the_same_runs_progress_and_errors(ready_worker):
    for one in short("fibinet"), short("autoint"), short("deepfm", seeds=1):
        ready_worker.begin("name", one)
        news = []
        while ready_worker.busy:
            news += [said for _, said in ready_worker.news(1)]
        *progress, run = news
        assert_same(run, train(*one))
        assert not any(array.flags.writeable for array in run.weights.values())
        assert all(isinstance(said, Progress) for said in progress) and progress[-1].done == 1
    assert any(said.snapshot for said in progress)

    wreck = short("fibinet", rate=1e4)
    with pytest.raises(UserError) as alone:
        train(*wreck)
    requests = [short(), wreck, short("lr", steps=100)]  # the worker gets the wreck
    runs = pool.train_all(requests)
    assert_same(next(runs), train(*requests[0]))
    with pytest.raises(UserError) as pooled:
        next(runs)
    assert str(pooled.value) == str(alone.value)
    assert not workers()


@pytest.mark.slow
def test_the_run_of_a_worker_that_is_killed_is_trained_all_the_same(ready_worker):
    (process,) = workers()

    def kill(n, progress):
        if 1 in ready_worker.busy:
            process.kill()

    requests = [short(), short("lr", steps=200)]
    outcomes = dict(pool.as_finished(requests, kill))
    assert not process.is_running()
    for n, one in enumerate(requests):
        assert_same(outcomes[n], train(*one))


def test_ctrl_c_ends_the_workers(eight_cores):
    def interrupt(n, progress):
        assert len(workers()) == 1
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        list(pool.train_all([request(steps=20_000)] * 2, interrupt))
    assert not workers()


def test_a_worker_ends_when_its_parent_is_gone():
    """All that it sees of that is the end of its input."""
    command = [sys.executable, "-m", "explorer.training.worker"]
    assert subprocess.run(command, input=b"", cwd=ROOT, timeout=120).returncode == 0
