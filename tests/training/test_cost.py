import pytest

from explorer.data import load
from explorer.models import MODELS
from explorer.settings import DataSettings, ModelSettings, Settings, TrainSettings
from explorer.settings.limits import VARIABLE
from explorer.text import UserError
from explorer.training import loop
from explorer.training.cost import estimate, kept_bytes, require_room

LARGEST = {"fields": 40, "dim": 32}


@pytest.fixture(autouse=True)
def shared_host(monkeypatch):
    monkeypatch.delenv(VARIABLE, raising=False)


def request(**values):
    settings = Settings().replace(**values)
    return load(settings.data), settings.model, settings.train


@pytest.mark.parametrize(
    ("values", "key"),
    [
        (LARGEST | {"hidden": (4096,) * 6}, "errors.too_large"),
        ({"fields": 20, "dim": 16, "batch": 4096}, "errors.too_large"),
        ({"steps": 50_000, "seeds": 20}, "errors.too_long"),
    ],
)
def test_a_run_past_the_limits_is_refused_before_anything_is_built(values, key, monkeypatch):
    monkeypatch.setattr(loop, "Learner", lambda *_: pytest.fail("a model was built"))
    with pytest.raises(UserError) as refusal:
        loop.train(*request(**values))
    assert refusal.value.key == key
    assert refusal.value.values["needs"] > refusal.value.values["limit"]


def test_your_own_machine_allows_what_a_shared_host_refuses(monkeypatch):
    needs = estimate(*request(**LARGEST))
    with pytest.raises(UserError):
        require_room(needs)
    monkeypatch.setenv(VARIABLE, "own")
    require_room(needs)


@pytest.mark.parametrize("name", MODELS)
def test_cost_grows_with_the_work(name):
    usual = estimate(*request(model=name))
    require_room(usual)
    assert estimate(*request(model=name, steps=1200)).seconds > usual.seconds
    for more in ({"fields": 16}, {"seeds": 10}, {"batch": 1024}):
        assert estimate(*request(model=name, **more)).seconds > usual.seconds
    one, wide = (estimate(*request(model=name, seeds=1, fields=f)) for f in (8, 40))
    assert wide.bytes > one.bytes


def test_small_seeds_share_a_pass_and_large_ones_do_not():
    assert estimate(*request()).group == 5
    assert estimate(*request(**LARGEST)).group == 1


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.slow
def test_a_run_is_no_larger_than_the_room_made_for_it(model):
    data = load(DataSettings(fields=3, rows=400))
    wanted = data, ModelSettings(model=model), TrainSettings(seeds=3, steps=60)
    assert loop.train(*wanted).nbytes <= kept_bytes(*wanted)


def test_written_out_gradients_are_expected_to_be_faster_than_autograd():
    """One pace scales every estimate, so it must not carry a twin's speed over to other models."""
    twin, plain = (estimate(*request(model=name, seeds=1)).seconds for name in ("mlp", "dcn"))
    assert twin < plain / 2
