import pytest

from explorer.cli import warm
from explorer.course.ahead import planned
from explorer.data import load
from explorer.settings import DataSettings, ModelSettings, TrainSettings
from explorer.training.request import Request
from explorer.training.store import Store, stored_key

DATA = DataSettings(fields=3, rows=400)
REQUESTS = [
    Request(load(DATA), ModelSettings(dim=dim), TrainSettings(seeds=1, steps=10))
    for dim in (1, 2, 3)
]


@pytest.fixture(autouse=True)
def short_plan(monkeypatch, tmp_path):
    plan = [planned(DATA, one, stored_key(one).name) for one in REQUESTS]
    monkeypatch.setattr(warm, "common_shapes", lambda data: plan)
    monkeypatch.setenv("CTR_EXPLORER_CACHE", str(tmp_path))
    monkeypatch.setenv("CTR_EXPLORER_HOST", "own")


def test_it_stops_when_its_time_is_up_and_goes_on_from_there(command_line):
    assert "1 of 3" in command_line("warm --minutes 0.000001").out.splitlines()[-1]
    assert list(map(Store().has, REQUESTS)) == [True, False, False]
    done = command_line("warm")
    assert done.code == 0 and "1 of 3" in done.out and "3 of 3" in done.out
    assert all(map(Store().find, REQUESTS))


def test_ctrl_c_keeps_what_is_done(command_line, monkeypatch):
    keep = Store.keep

    def keep_and_stop(*given):
        keep(*given)
        raise KeyboardInterrupt

    monkeypatch.setattr(Store, "keep", keep_and_stop)
    assert "1 of 3" in command_line("warm").out.splitlines()[-1]


def test_it_says_when_the_folder_cannot_be_written(command_line, tmp_path):
    (tmp_path / "runs").touch()
    done = command_line("warm")
    assert done.code == 2 and str(tmp_path / "runs") in done.err


@pytest.mark.parametrize("option", ["--data upload", "--data clicks.csv", "--minutes soon"])
def test_a_bad_option_is_named(command_line, option):
    done = command_line(f"warm {option}")
    assert done.code == 2 and option.split()[0][2:] in done.err
