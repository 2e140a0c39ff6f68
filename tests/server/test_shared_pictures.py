"""Which pictures are drawn once for all visitors."""

from dataclasses import replace
from types import SimpleNamespace

import pytest

from explorer.app import figure, session
from explorer.data import load
from explorer.draw.figure import Figure
from explorer.draw.words import text
from explorer.settings import Settings
from explorer.text import Text
from explorer.topics.view import View, Viewing, one_seed

SETTINGS = Settings()
DATASET = load(SETTINGS.data)
FINISHED = Viewing(Text(), SETTINGS, DATASET, one_seed(DATASET, SETTINGS), ["a run"])


@pytest.fixture
def look(monkeypatch):
    """Returns what a visitor is sent. Each drawing gives another picture."""
    drawn, sent = [], []

    def draw(now):
        drawn.append(now)
        return Figure("name", "summary", text(f"Drawing {len(drawn)}"))

    def visit(now=FINISHED, width=980, saves=()):
        monkeypatch.setattr(session, "state", lambda: SimpleNamespace(width=width))
        monkeypatch.setattr(session, "kept", lambda kind: kind(saves))
        monkeypatch.setattr(session, "text", lambda: now.t)
        figure.show_view(View(one_seed, draw), now)
        return sent[-1]

    monkeypatch.setattr(figure, "_mount", lambda data, *_: sent.append(data))
    return visit


def test_the_same_view_is_drawn_once_and_any_other_is_drawn_anew(look):
    first = look()
    assert look() == first
    others = [
        look(width=360),
        look(replace(FINISHED, t=Text("zh"))),
        look(replace(FINISHED, settings=SETTINGS.replace(frame=15))),
    ]
    assert len({first, *others}) == 4


@pytest.mark.parametrize(
    "visitor",
    [
        {"now": replace(FINISHED, runs=[None])},
        {"now": replace(FINISHED, dataset=replace(DATASET, private=True))},
        {"saves": [{"name": "name", "kind": "csv"}]},
    ],
    ids=["still learning", "their own table", "a download"],
)
def test_it_is_neither_kept_for_others_nor_taken_from_them(look, visitor):
    assert len({look(**visitor), look(), look(**visitor)}) == 3
