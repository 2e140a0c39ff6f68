"""The trainer's thread, with a training function that finishes or fails when the test says so."""

import gc
import time
import weakref
from dataclasses import replace
from queue import Empty, Queue

import pytest

from explorer.app.server import run_queue, trainer
from explorer.app.server.memory import Budget
from explorer.app.server.trainer import Trainer
from explorer.app.server.visitor import Job, Visitor, held_up
from explorer.data import load
from explorer.settings import DataSettings, ModelSettings, TrainSettings, limits
from explorer.text import UserError
from explorer.training import loop
from explorer.training.packing import pack
from explorer.training.request import Request
from explorer.training.run import Snapshot
from explorer.training.store import Store

DATA = load(DataSettings(fields=3, rows=400))
MINE = replace(DATA, private=True)


def request(seed, data=DATA):
    return Request(data, ModelSettings(), TrainSettings(seed=seed, seeds=1, steps=10))


RUN = loop.train(*request(0))


def until(condition):
    for _ in range(6000):
        if condition():
            return
        time.sleep(0.005)
    pytest.fail("It never happened.")


class Host(Trainer):
    """A run is known by its seed."""

    def __init__(self):
        super().__init__(Budget(limits.SHARED_LIMITS))
        self.starts, self.endings, self.active = Queue(), {}, set()
        self.snapshots = {}

    def training(self, dataset, model, settings):
        self.active.add(settings.seed)
        self.starts.put(settings.seed)
        try:
            while settings.seed not in self.endings:
                yield loop.Progress(0.5, RUN.curves, self.snapshots.get(settings.seed))
                time.sleep(0.002)
        finally:
            self.active.discard(settings.seed)
        if error := self.endings[settings.seed]:
            raise error
        return replace(RUN, key=Request(dataset, model, settings).key)

    def ask(self, visitor, *seeds, data=DATA, asked=True, purpose="view"):
        return self.want(visitor, purpose, [request(seed, data) for seed in seeds], asked)

    def started(self):
        return self.starts.get(timeout=30)

    def starts_nothing(self):
        with pytest.raises(Empty):
            self.starts.get(timeout=0.1)

    def end(self, *jobs, error=None):
        self.endings |= {job.key.train.seed: error for job in jobs}
        until(lambda: all(job.finished for job in jobs))


@pytest.fixture
def hosting(monkeypatch):
    hosts = []

    def start(**changes):
        monkeypatch.delenv(limits.VARIABLE, raising=False)
        monkeypatch.setattr(limits, "SHARED_LIMITS", replace(limits.SHARED_LIMITS, **changes))
        hosts.append(Host())
        monkeypatch.setattr(run_queue, "training", hosts[-1].training)
        return hosts[-1]

    yield start
    for host in hosts:
        host.endings |= dict.fromkeys(range(1000))
        until(lambda host=host: not host._queue.jobs)


def test_a_real_run_is_trained_and_one_seed_is_found_within_five():
    host, visitor, one = Trainer(Budget(limits.SHARED_LIMITS)), Visitor(), request(0)
    five = one._replace(train=replace(one.train, seeds=5))
    [job] = host.want(visitor, "view", [five], asked=True)
    until(lambda: job.finished)
    assert host.find(visitor, one).test_auc == pytest.approx(RUN.test_auc, abs=1e-5)


@pytest.mark.parametrize(("model", "seeds"), [("fibinet", 1), ("tfnet", 3), ("dcn-v2", 1)])
def test_a_run_that_takes_turns_is_the_same_run_bit_for_bit(monkeypatch, model, seeds):
    monkeypatch.setattr(trainer, "TURN", 2e-4)  # every step is a turn
    host, visitors = Trainer(Budget(limits.SHARED_LIMITS)), [Visitor() for _ in range(3)]
    requests = [
        Request(DATA, ModelSettings(model), TrainSettings(seed=10 * n, seeds=seeds, steps=30))
        for n in range(3)
    ]
    jobs = [host.want(v, "view", [r], True)[0] for v, r in zip(visitors, requests, strict=True)]
    until(lambda: all(job.finished for job in jobs))
    for one in requests:
        runs = host.find(Visitor(), one), loop.train(*one)
        assert runs[0].key == runs[1].key
        got, alone = map(pack, runs)
        assert {k: a.tobytes() for k, a in got.items()} == {
            k: a.tobytes() for k, a in alone.items()
        }


def test_a_run_outlasts_a_restart_unless_it_is_on_a_visitors_table(hosting):
    host, visitor = hosting(), Visitor()
    host.end(*host.ask(visitor, 1))
    host.end(*host.ask(visitor, 2, data=MINE))
    later = hosting()
    assert later.find(visitor, request(1)) is later.find(Visitor(), request(1)) is not None
    assert later.readiness() == (1, None)


def test_a_folder_that_cannot_be_written_costs_only_a_retraining(hosting):
    Store().folder.touch()
    host = hosting()
    host.end(job := host.ask(Visitor(), 1)[0])
    assert job.error is None and host.find(Visitor(), request(1))
    assert hosting().find(Visitor(), request(1)) is None


def test_a_snapshot_is_its_watchers_alone_and_is_never_found_as_a_run(hosting):
    host, owner, other = hosting(), Visitor(), Visitor()
    host.snapshots[1] = Snapshot(5, 10, RUN.weights)
    [job] = host.ask(owner, 1, data=MINE)
    until(lambda: job.snapshot)
    del host.snapshots[1]
    assert host.ask(other, 1, data=MINE)[0].snapshot is None
    assert host.find(owner, request(1, MINE)) is None
    host.stop(owner)
    until(lambda: job.snapshot is None)


def test_visitors_share_one_computation_which_outlives_the_first_of_them(hosting):
    host, first, second = hosting(), Visitor(), Visitor()
    [job] = host.ask(first, 1)
    assert host.started() == 1
    assert host.ask(second, 1) == [job]
    host.stop(first)
    host.starts_nothing()
    host.end(job)
    assert host.find(Visitor(), request(1)) is not None
    assert host.ask(Visitor(), 1)[0].finished


def test_a_private_run_is_never_shared_even_on_the_same_rows(hosting):
    host, owner, other = hosting(), Visitor(), Visitor()
    [job] = host.ask(owner, 1, data=MINE)
    assert host.ask(owner, 1, data=MINE) == [job]
    assert host.ask(other, 1, data=MINE) != [job]
    assert host.ask(other, 1) != [job]
    host.stop(other)
    until(lambda: list(host._queue.begun) == [job])
    host.end(job)
    assert host.find(owner, request(1, MINE)) is not None
    assert host.find(other, request(1, MINE)) is host.find(other, request(1)) is None


def test_one_visitor_trains_one_run_at_a_time(hosting):
    host, visitor = hosting(), Visitor()
    first, _ = host.ask(visitor, 1, 2)
    assert host.started() == 1
    host.starts_nothing()
    host.end(first)
    assert host.started() == 2


def test_a_newer_change_stops_the_older_run(hosting):
    host, visitor = hosting(), Visitor()
    host.ask(visitor, 1, asked=False)
    assert host.started() == 1
    host.ask(visitor, 2, asked=False)
    assert host.started() == 2
    until(lambda: host.active == {2})
    host.stop(visitor)
    until(lambda: not host.active)
    assert host.find(visitor, request(1)) is host.find(visitor, request(2)) is None


def test_a_crash_gives_a_plain_message_and_the_next_run_works(hosting):
    host, visitor = hosting(), Visitor()
    [job] = host.ask(visitor, 1)
    host.end(job, error=MemoryError("/a/secret/path"))
    assert job.error.key == "errors.crashed"
    assert "secret" not in str(job.error)
    host.endings.clear()
    host.end(*host.ask(visitor, 1))
    assert host.find(visitor, request(1)) is not None


def test_a_visitors_share_covers_all_purposes_and_a_refusal_loses_nothing(hosting):
    host, visitor = hosting(queued_runs=3), Visitor()
    host.ask(visitor, 1, 2, purpose="compare")
    [kept] = host.ask(visitor, 3)
    with pytest.raises(UserError, match="3 runs waiting at once"):
        host.ask(visitor, 4, 5)
    assert visitor.jobs["view"] == [kept]
    assert kept.watchers


@pytest.mark.parametrize(
    ("limit", "advice"),
    [({"queue_length": 2}, "Too many runs"), ({"queue_bytes": 3 * DATA.nbytes}, "Lower the rows")],
)
def test_the_queue_is_bounded_and_automatic_runs_give_way(hosting, limit, advice):
    host = hosting(**limit)

    def ask(seed, asked):
        return host.ask(Visitor(), seed, data=replace(DATA), asked=asked)

    ask(1, False), ask(2, False)
    with pytest.raises(UserError, match="too busy"):
        ask(3, False)
    joined, _ = ask(4, True), ask(5, True)
    with pytest.raises(UserError, match=advice):
        ask(6, True)
    assert ask(4, True) == joined  # it costs nothing more


def test_nothing_but_the_cache_holds_a_run_and_nothing_holds_its_data(hosting):
    host, visitor, data = hosting(cache_bytes=RUN.nbytes * 5 // 2), Visitor(), replace(DATA)
    host.end(*host.ask(visitor, 1, data=data))
    gone = weakref.ref(host.find(visitor, request(1))), weakref.ref(data)
    del data
    for seed in (2, 3):
        host.end(*host.ask(Visitor(), seed))
    gc.collect()
    assert [reference() for reference in gone] == [None, None]
    assert all(host.find(visitor, request(seed)) for seed in (1, 2))
    with pytest.raises(UserError, match="this server keeps"):
        host.ask(visitor, 4, 5, 6)


@pytest.mark.parametrize(
    ("waited", "served", "held"),
    [(1, [0], False), (5, [0], True), (60, [20, 5], False), (60, [4, 2], True)],
)
def test_runs_are_held_up_if_they_have_mostly_waited(waited, served, held):
    arrived = time.monotonic() - waited
    assert held_up([Job(RUN.key, arrived=arrived, served=one) for one in served]) == held
