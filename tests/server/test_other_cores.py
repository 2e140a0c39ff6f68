"""On one's own machine, the trainer hands the longest waiting runs to worker processes."""

import time
from dataclasses import replace

import pytest

from explorer.app.server import run_queue
from explorer.app.server.memory import Budget
from explorer.app.server.trainer import Trainer
from explorer.app.server.visitor import Visitor
from explorer.settings import limits
from explorer.training import loop, pool
from tests.training.test_pool import assert_same, request, short, workers

HELD = 77  # the seed of a run that never ends on the trainer's own thread


def until(condition):
    for _ in range(12_000):
        if condition():
            return
        time.sleep(0.01)
    pytest.fail("It never happened.")


@pytest.fixture
def host(monkeypatch):
    def training(dataset, model, settings):
        while settings.seed == HELD:
            time.sleep(0.01)
            yield loop.Progress(0.0, None)
        return (yield from loop.training(dataset, model, settings))

    monkeypatch.setenv(limits.VARIABLE, "own")
    monkeypatch.setenv(pool.VARIABLE, "2")
    monkeypatch.setattr(pool, "START_SECONDS", 1e-6)
    monkeypatch.setattr(run_queue, "training", training)
    trainer, visitor = Trainer(Budget(limits.DEDICATED_LIMITS)), Visitor()
    yield trainer, visitor
    trainer.stop(visitor)
    until(lambda: not len(trainer._pool))


@pytest.mark.slow
def test_a_worker_trains_what_waits_and_stop_ends_it(host):
    trainer, visitor = host
    held, wreck, table = short(seed=HELD), short("fibinet", rate=1e4), short("afm")
    table = table._replace(dataset=replace(table.dataset, private=True))
    _, failed, trained = trainer.want(visitor, "race", [held, wreck, table], asked=True)
    until(lambda: failed.finished and trained.finished)
    assert failed.error.key == "errors.diverged"
    assert_same(trainer.find(visitor, table), loop.train(*table))
    assert trainer.find(Visitor(), table) is None

    _, endless = trainer.want(visitor, "race", [held, request(steps=20_000)], asked=True)
    until(lambda: endless.done > 0)
    assert len(endless.progress.curves.steps) and len(workers()) == 1
    trainer.stop(visitor)
    until(lambda: not len(trainer._pool))
    assert not workers()


@pytest.mark.slow
def test_the_run_of_a_worker_that_is_killed_takes_turns_instead(host):
    trainer, visitor = host
    requests = [short(seed=HELD), request(steps=20_000)]
    _, endless = trainer.want(visitor, "race", requests, asked=True)
    until(lambda: endless.done > 0)
    workers()[0].kill()
    until(lambda: endless.progress is None)
    trainer.want(visitor, "race", requests[1:], asked=True)
    until(lambda: endless.done > 0)
    assert endless in trainer._queue.begun and not workers()


def test_the_time_that_is_promised_counts_the_cores(host, monkeypatch):
    trainer, long = host[0], request(steps=20_000)
    alone = trainer.seconds(long)
    assert 2 * alone <= trainer.seconds(*[long] * 4) < 2.5 * alone
    assert alone <= trainer.seconds(long, short()) < 1.1 * alone
    monkeypatch.setenv(pool.VARIABLE, "1")
    assert trainer.seconds(*[long] * 4) == pytest.approx(4 * alone)
