import pytest

from explorer.course import ahead
from explorer.settings import Settings
from explorer.topics import VIEWS, view_of
from explorer.topics.lessons import LESSONS
from explorer.training.store import ships, stored_key


def steps(page, settings, **headings):
    found = ahead.neighbours(view_of(page, settings), settings, headings)
    return [move for one in found for move in ahead.moves(settings, one).items()]


def test_neighbours_are_one_step_of_each_control_that_the_view_has():
    both = {(name, step) for name in ("fields", "dim", "ratio", "sharing") for step in (1, -1)}
    assert set(steps("overview", Settings())) == both
    assert {name for name, _ in steps("tfnet", Settings())} == {"fields", "dim", "slices"}
    assert "ratio" not in dict(steps("bilinear", LESSONS["bilinear"].settings))
    assert ("fields", -1) not in steps("senet", LESSONS["senet"].settings.replace(fields=5))
    assert steps("parameters", Settings()) == steps("senet", Settings().replace(senet=False)) == []


def test_the_way_that_a_visitor_is_going_comes_first_and_the_way_back_last():
    found = steps("overview", Settings(), dim=-2)
    assert (found[0], found[-1]) == (("dim", -1), ("dim", 1))


@pytest.mark.slow
def test_the_plan_has_each_run_of_the_pages_and_their_lessons_once(monkeypatch):
    monkeypatch.setattr(ahead, "COMMON", {"fields": 6, "dim": 3, "ratio": 4})
    plan = ahead.common_shapes()
    places = {one.name: n for n, one in enumerate(plan)}
    assert len(places) == len(plan)
    for page in ("overview", "senet", "bilinear", "tfnet"):
        for start in (Settings(), *([LESSONS[page].settings] if page in LESSONS else [])):
            mixed = start.replace(fields=6, dim=3, ratio=4 if start.model.senet else 2)
            requests = ahead.requests_of(view_of(page, start), mixed.replace(sharing="each"))
            assert requests and all(stored_key(r).name in places or ships(r) for r in requests)
    near, far = (
        ahead.requests_of(VIEWS["overview"][""], Settings().replace(dim=dim))[0] for dim in (7, 20)
    )
    assert places[stored_key(near).name] < places[stored_key(far).name]
    assert not any(ships(one.request) for one in plan[:50])
