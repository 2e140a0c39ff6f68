"""One budget: tables get a fair share, and caches give way."""

import asyncio
from dataclasses import replace

import pytest
from starlette.datastructures import Headers
from starlette.formparsers import MultiPartParser

from benchmarks.soak import table
from explorer.analysis.comparison import requests_of
from explorer.app.patches import uploads
from explorer.app.server import memory
from explorer.app.server.memory import Budget
from explorer.app.server.run_cache import RunCache
from explorer.app.server.visitor import Visitor
from explorer.app.upload_state import Attempt, Upload
from explorer.data import load
from explorer.settings import DataSettings, ModelSettings, Settings, TrainSettings, limits
from explorer.settings.limits import MB
from explorer.training import baked
from explorer.training.loop import train
from explorer.training.request import Request
from tests.server.test_run_queue import Table

LARGE, SMALL = table(0), table(0, 60)


def read(upload, content):
    """As the page does it."""
    memory.budget().count_table(upload)
    upload.pending, upload.refusal = Attempt.of("log.csv", content), None
    upload.pending.read(upload)
    if upload.pending:
        upload.loaded, upload.pending = upload.pending, None
    return upload


@pytest.fixture
def room(monkeypatch):
    """Gives tables this many times what the large one takes."""
    monkeypatch.delenv(limits.VARIABLE, raising=False)
    size, most = read(Upload(), LARGE).nbytes, limits.SHARED_LIMITS

    def give(times):
        total = most.run_bytes + most.cache_bytes + int(times * size / memory.TABLES)
        monkeypatch.setattr(limits, "SHARED_LIMITS", replace(most, memory_bytes=total))

    return give


@pytest.mark.slow
def test_large_tables_leave_room_for_a_small_one_and_a_visitor_who_leaves_frees_theirs(room):
    room(3.5)
    held, late = [read(Upload(), LARGE) for _ in range(2)], read(Upload(), LARGE)
    assert [one.refusal for one in held] == [None, None]
    assert (late.refusal.key, late.nbytes) == ("errors.no_room", 0)
    assert read(late, SMALL).loaded is not None
    held.pop()
    assert read(late, LARGE).refusal is None


def test_a_table_that_never_fits_is_not_told_to_wait_and_the_loaded_one_stays(room):
    room(1.5)
    upload = read(Upload(), SMALL)
    loaded = upload.loaded
    assert read(upload, LARGE).refusal.key == "errors.never_room"
    assert upload.loaded is loaded


def test_a_loaded_table_can_be_read_another_way_on_a_full_server(room):
    room(2.5)
    upload, others = read(Upload(), LARGE), Table(memory.budget().room)
    memory.budget().count_table(others)
    upload.pending = upload.loaded.changed(fields=("field0", "field1"))
    upload.pending.read(upload)
    assert upload.refusal is None
    assert len(upload.pending.prepared.dataset.fields) == 2


def test_caches_give_way_to_work_and_whoever_holds_most_goes_first():
    data, settings = load(DataSettings(fields=3, rows=400)), TrainSettings(seeds=1, steps=10)
    run = train(data, ModelSettings(), settings)
    budget = Budget(replace(limits.SHARED_LIMITS, cache_bytes=0))
    baked.find(requests_of(Settings())[0].key)
    with budget.borrow(budget.spare):
        assert load.cache.currsize == baked.read.cache.currsize == 0
    cache, small, large, new = RunCache(budget), Visitor(), Visitor(), Visitor()
    with budget.borrow(budget.spare - limits.SHARED_LIMITS.run_bytes - 4 * run.nbytes):
        for seed, visitor in enumerate([small, large, large, large, new]):
            key = run.key._replace(train=replace(settings, seed=seed))
            cache.add_private(visitor, replace(run, key=key))
    assert [len(visitor.runs) for visitor in (small, large, new)] == [1, 2, 1]


def test_no_amount_of_work_takes_the_finished_runs_of_a_comparison():
    data, budget = load(DataSettings(fields=3, rows=400)), Budget(limits.SHARED_LIMITS)
    request = Request(data, ModelSettings(), TrainSettings(seeds=1, steps=10))
    (cache := RunCache(budget)).add_shared(run := train(*request))
    with budget.borrow(limits.SHARED_LIMITS.memory_bytes):
        assert cache.find(Visitor(), request) is run


@pytest.mark.parametrize("declared", [True, False])
@pytest.mark.parametrize(("megabytes", "taken"), [(3, True), (5, False)])
def test_a_file_without_room_is_not_held_and_its_page_is_told_why(
    monkeypatch, declared, megabytes, taken
):
    monkeypatch.setattr(uploads, "_arrived", Table(0))
    budget = Budget(limits.SHARED_LIMITS)
    budget.count_table(others := Table(budget.table_room - 10 * MB))
    start = b'--b\r\nContent-Disposition: form-data; name="f"; filename="log.csv"\r\n\r\n'
    chunks, counted = [start, *[b"x" * MB] * megabytes, b"\r\n--b--\r\n"], []
    size = sum(map(len, chunks))

    async def body():
        for chunk in chunks:
            yield chunk
            counted.append(budget.tables() - others.nbytes)

    headers = {"content-type": "multipart/form-data; boundary=b"}
    headers |= {"content-length": str(size)} if declared else {}
    parser = MultiPartParser(Headers(headers), body())
    [file] = asyncio.run(uploads.receive(parser, uploads._parse, budget)).values()
    assert len(counted) == len(chunks)
    assert len(file.file.read()) == megabytes * MB * taken
    refusal = uploads.refusal(file.content_type or "")
    assert refusal == (None if taken else (uploads.expected(size), 5 * MB))
    assert megabytes * MB * taken <= max(counted) <= 5 * MB
    assert budget.tables() == others.nbytes
