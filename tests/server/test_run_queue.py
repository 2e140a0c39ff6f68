"""Whose turn is next. The test takes the turns itself, so no clock or thread decides anything."""

from collections import Counter
from dataclasses import dataclass, replace
from itertools import count

import pytest

from explorer.app.server.memory import Budget
from explorer.app.server.run_queue import SHARES, RunQueue
from explorer.app.server.visitor import Job, Lane, Visitor
from explorer.data import load
from explorer.settings import DataSettings, ModelSettings, TrainSettings
from explorer.settings.limits import MB, SHARED_LIMITS
from explorer.training.cost import Cost
from explorer.training.loop import Progress
from explorer.training.request import Request
from explorer.training.run import Snapshot

DATA = load(DataSettings(fields=3, rows=400))
MOST = replace(SHARED_LIMITS, memory_bytes=200 * MB, run_bytes=80 * MB, cache_bytes=40 * MB)
SEEDS = count()


@dataclass(eq=False)
class Table:
    nbytes: int


class Queue(RunQueue):
    def add(self, lane, visitor=None, seconds=1.0, peak=10 * MB, paused=MB):
        request = Request(DATA, ModelSettings(), TrainSettings(seed=next(SEEDS)))
        job, visitor = Job(request.key, cost=Cost(seconds, peak, paused)), visitor or Visitor()
        self.watch(visitor, str(id(job)), {job: request}, lane)
        return job

    def turn(self):
        job, _ = self.start_turn()
        self.end_turn(0.1)
        return job


@pytest.fixture
def budget():
    return Budget(MOST)


@pytest.fixture
def queue(budget):
    return Queue(budget)


def test_no_lane_starves_and_none_saves_up_time_while_it_is_empty(queue):
    jobs = {Lane.VIEW: queue.add(Lane.VIEW)}
    for _ in range(500):
        queue.turn()
    jobs |= {lane: queue.add(lane) for lane in Lane if lane not in jobs}
    turns = Counter(queue.turn() for _ in range(5 * sum(SHARES.values())))
    for lane, job in jobs.items():
        assert abs(turns[job] - 5 * SHARES[lane]) <= 1


def test_visitors_who_compare_take_turns_however_many_runs_each_has(queue):
    greedy = Visitor()
    many, one = [queue.add(Lane.ASKED, greedy) for _ in range(5)], queue.add(Lane.ASKED)
    assert Counter(queue.turn() for _ in range(10)) == {many[0]: 5, one: 5}


def test_a_short_run_passes_a_long_one_but_not_for_ever(queue, monkeypatch):
    long, short = queue.add(Lane.VIEW, seconds=4), queue.add(Lane.VIEW, seconds=1)
    assert queue.turn() is short
    queue.finish(short, None)
    monkeypatch.setattr("time.monotonic", lambda: long.due)
    queue.add(Lane.VIEW, seconds=0.1)
    assert queue.turn() is long


def test_a_run_that_two_visitors_share_gets_their_two_turns_and_no_more(queue):
    shared, other = queue.add(Lane.ASKED), queue.add(Lane.ASKED)
    queue.watch(Visitor(), "compare", {shared: queue.jobs[shared]}, Lane.ASKED)
    assert Counter(queue.turn() for _ in range(9)) == {shared: 6, other: 3}


def test_an_absent_visitors_run_has_the_time_that_others_leave(queue):
    away = Visitor()
    left, asked = queue.add(Lane.VIEW, away), queue.add(Lane.ASKED)
    away.absent = True
    assert {queue.turn() for _ in range(9)} == {asked}
    queue.finish(asked, None)
    assert queue.turn() is left


def test_a_paused_run_counts_and_a_running_one_counts_its_peak(queue, budget):
    job = queue.add(Lane.ASKED, peak=50 * MB, paused=20 * MB)
    before = budget.spare
    queue.start_turn()
    assert before - budget.spare == 50 * MB
    queue.end_turn(0.1)
    assert before - budget.spare == 20 * MB
    queue.finish(job, None)
    assert budget.spare == MOST.memory_bytes - MOST.cache_bytes


def test_a_large_run_waits_for_memory_and_no_small_one_slips_past(queue, budget):
    budget.count_table(table := Table(40 * MB))
    large, _ = queue.add(Lane.ASKED, peak=80 * MB), queue.add(Lane.ASKED)
    with budget.borrow(2 * table.nbytes):
        assert queue.start_turn() is None
    assert queue.turn() is large


def test_a_run_does_not_begin_until_paused_runs_leave_it_room(queue, budget):
    budget.count_table(table := Table(60 * MB))
    first = queue.add(Lane.ASKED, peak=80 * MB, paused=60 * MB)
    queue.turn()
    second = queue.add(Lane.VIEW, peak=table.nbytes, paused=60 * MB)
    assert {queue.turn() for _ in range(5)} == {first}
    queue.finish(first, None)
    assert queue.turn() is second


def test_a_picture_is_never_taken_back_when_a_trial_starts_again(queue):
    job = queue.add(Lane.VIEW)
    for step in (152, 10):
        job.reach(Progress(step / 600, None, Snapshot(step, 600, {})))
    assert job.snapshot.step == 152
