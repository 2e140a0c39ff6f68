from pathlib import Path

import pytest

from explorer.course.decks import hosted, open_deck, write_deck
from explorer.text import Text, UserError

FILE = Path(__file__).with_name("format-1") / "week5.toml"


@pytest.fixture(autouse=True)
def unhosted(monkeypatch):
    for name in ("deck", "_whole", "_secret"):
        monkeypatch.setattr(hosted, name, getattr(hosted, name))
    monkeypatch.delenv(hosted.VARIABLE, raising=False)


def test_only_the_secret_of_this_start_gives_the_notes():
    earlier, secret = hosted.offer(FILE), hosted.offer(FILE)
    assert "Ask first" not in write_deck(hosted.deck, Text()) and hosted.deck.minutes == 14
    assert hosted.with_notes(secret) == open_deck(FILE)
    assert [hosted.with_notes(wrong) for wrong in ("", earlier, secret[:-1], "密")] == [None] * 4


def test_a_host_can_fix_the_secret_but_not_to_a_short_one(monkeypatch):
    monkeypatch.setenv(hosted.VARIABLE, "sixteen letters!")
    assert hosted.offer(FILE) == "sixteen letters!"
    monkeypatch.setenv(hosted.VARIABLE, "1234")
    with pytest.raises(UserError, match="16 characters"):
        hosted.offer(FILE)
