from dataclasses import replace

from explorer import limits
from explorer.data import load
from explorer.host.run_cache import RunCache
from explorer.host.visitor import Visitor
from explorer.settings import DataSettings, ModelSettings, TrainSettings
from explorer.training.loop import train


def test_private_runs_are_bounded_in_total_and_whoever_holds_most_makes_room(monkeypatch):
    data, settings = load(DataSettings(fields=3, rows=400)), TrainSettings(seeds=1, steps=10)
    run = train(data, ModelSettings(), settings)
    monkeypatch.delenv(limits.VARIABLE, raising=False)
    monkeypatch.setattr(limits, "SHARED", replace(limits.SHARED, all_private_bytes=4 * run.nbytes))
    cache, small, large, new = RunCache(), Visitor(), Visitor(), Visitor()
    for seed, visitor in enumerate([small, large, large, large, new]):
        key = run.key._replace(train=replace(settings, seed=seed))
        cache.add_private(visitor, replace(run, key=key))
    assert [len(visitor.runs) for visitor in (small, large, new)] == [1, 2, 1]
