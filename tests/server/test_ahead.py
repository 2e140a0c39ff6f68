"""Training ahead, on the trainer's real thread, with runs of ten steps."""

import time
from dataclasses import replace
from threading import Event

import pytest

from explorer.app.server import ahead, page_queue, run_queue
from explorer.app.server.memory import Budget
from explorer.app.server.trainer import Trainer
from explorer.app.server.visitor import Visitor
from explorer.course.ahead import planned
from explorer.data import load
from explorer.settings import Settings, limits
from explorer.topics import VIEWS
from explorer.training import loop
from explorer.training.store import Store, stored_key
from tests.server.test_trainer import until

VIEW = VIEWS["overview"][""]
START = Settings().replace(model="fm", fields=3, dim=2, rows=400, steps=10)
NEAR = [START.replace(**one) for one in ({"fields": 4}, {"dim": 3}, {"fields": 2}, {"dim": 1})]
COMMON = [START.replace(dim=dim) for dim in (7, 8)]


def request(settings):
    return VIEW.needs(load(settings.data), settings)[0]


class Host(Trainer):
    """Runs that begin ahead stay at their first step until `go` is set."""

    def __init__(self):
        self.begun, self.steps, self.go = [], 0, Event()
        super().__init__(Budget(limits.limits()))

    def training(self, *wanted):
        self.begun.append((len(wanted[0].sizes), wanted[1].dim))
        steps = loop.training(*wanted)
        first = next(steps)
        while not self.go.wait(0.002):
            self.steps += 1
            yield first
        return (yield from steps)

    def show(self, visitor, settings):
        self.look_ahead(visitor, VIEW, settings, load(settings.data))

    def rests(self):
        def nothing_due():
            with self._lock:
                return not (self._queue.jobs or self._ahead.due())

        self.go.set()
        until(nothing_due)


@pytest.fixture
def hosting(monkeypatch):
    hosts, plan = [], [planned(s.data, request(s), stored_key(request(s)).name) for s in COMMON]
    monkeypatch.setattr(ahead, "planning", lambda: iter([[], plan]))
    monkeypatch.setattr(ahead, "training", lambda *wanted: hosts[-1].training(*wanted))

    def start(kind="own", minutes=""):
        monkeypatch.setenv(limits.VARIABLE, kind)
        monkeypatch.setenv(limits.AHEAD_VARIABLE, minutes)
        with page_queue.turn():
            hosts.append(Host())
        return hosts[-1]

    yield start
    for host in hosts:
        host.rests()


def test_a_laptop_trains_the_neighbours_of_the_open_view_and_nothing_else(hosting):
    (host := hosting()).show(visitor := Visitor(), START)
    host.rests()
    assert host.begun == [(4, 2), (3, 3), (2, 2), (3, 1)]
    assert all(host.find(visitor, request(one)) for one in NEAR)
    assert host.visitors_waiting() == 0


def test_it_follows_a_visitor_who_moves_on(hosting):
    (host := hosting()).show(visitor := Visitor(), START.replace(dim=3))
    until(lambda: host.steps)
    host.show(visitor, START)
    until(lambda: host.begun[1:])
    assert host.begun == [(4, 3), (3, 1)]


def test_a_shared_host_goes_on_to_the_common_shapes_and_says_how_far_it_is(hosting):
    host = hosting("shared")
    until(lambda: host.steps)
    assert host.readiness() == (0, 2)
    host.show(Visitor(), START)
    host.rests()
    assert [dim > 6 for _, dim in host.begun] == [True, False, False, False, False, True]
    assert host.readiness() == (2, 2)


def test_the_common_shapes_are_given_up_if_the_disk_takes_none(hosting):
    Store().folder.touch()
    (host := hosting("shared")).rests()
    assert len(host.begun) == 1


@pytest.mark.parametrize("minutes", ["0", "none"])
def test_a_host_can_turn_it_off(hosting, minutes):
    (host := hosting("shared", minutes)).show(Visitor(), START)
    host.rests()
    assert not host.begun


def test_the_allowance_ends_and_comes_back_with_the_hour(hosting, monkeypatch):
    (host := hosting(minutes="1")).show(visitor := Visitor(), START)
    until(lambda: host.steps)
    host._ahead._spent += 60
    host.rests()
    until(lambda: host.find(visitor, request(NEAR[0])))
    assert len(host.begun) == 1
    monkeypatch.setattr(ahead, "HOUR", 0)
    host.show(visitor, START)
    host.rests()
    assert len(host.begun) == 4


def test_a_real_request_comes_first_and_the_neighbour_is_taken_up_again(hosting):
    (host := hosting()).show(visitor := Visitor(), START)
    until(lambda: host.steps)
    [job] = host.want(Visitor(), "view", [request(COMMON[0])], asked=False)
    until(lambda: job.finished)
    host.rests()
    assert job.error is None and host.find(visitor, request(NEAR[0]))


def test_a_run_that_began_ahead_does_not_begin_again_for_whoever_asks(hosting, monkeypatch):
    monkeypatch.setattr(run_queue, "training", None)
    (host := hosting()).show(visitor := Visitor(), START)
    until(lambda: host.steps)
    [job] = host.want(visitor, "view", [request(NEAR[0])], asked=False)
    until(lambda: job.progress)
    host.rests()
    assert job.error is None and host.begun.count((4, 2)) == 1


def test_no_step_is_taken_while_a_page_is_drawn(hosting):
    (host := hosting()).show(Visitor(), START)
    until(lambda: host.steps)
    with page_queue.turn():
        page_queue.step_aside()
        before = host.steps
        time.sleep(0.1)
        assert host.steps <= before + 1
    until(lambda: host.steps > before + 1)


def test_training_stops_between_two_steps_as_the_program_ends(monkeypatch):
    at_exit = []
    monkeypatch.setattr("atexit.register", at_exit.append)
    monkeypatch.setenv(limits.VARIABLE, "own")
    monkeypatch.setenv(limits.AHEAD_VARIABLE, "")
    host = Host()
    monkeypatch.setattr(ahead, "training", host.training)
    host.show(Visitor(), START)
    until(lambda: host.steps)
    at_exit[0]()
    assert not host._thread.is_alive()


def test_a_visitors_table_has_no_neighbours(hosting):
    host = hosting()
    host.look_ahead(Visitor(), VIEW, START, replace(load(START.data), private=True))
    host.rests()
    assert not host.begun
