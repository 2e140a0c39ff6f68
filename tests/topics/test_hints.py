import pytest

from explorer.data import load
from explorer.settings import Settings
from explorer.text import LANGUAGES, Text
from explorer.topics import view_of
from explorer.topics.hints import alternatives, hint, holds
from explorer.topics.view import stand_in
from explorer.training.options import read_link

T = Text()


def linked(query):
    settings, problems = read_link(query)
    assert not problems
    return settings


@pytest.mark.parametrize("lang", LANGUAGES)
def test_every_alternative_is_reached_by_the_link_that_it_names(lang):
    t = Text(lang)
    for usual, others in alternatives(lang).items():
        assert usual in t
        for key, conditions in others.items():
            settings = linked("&".join(conditions).replace("real", "data=flights"))
            assert hint(t, usual, settings) == t(key), key


def test_real_data_is_any_that_is_not_made_up():
    names = ("switch", "textbook", "flights", "upload")
    assert [n for n in names if holds("real", Settings().replace(data=n))] == ["flights", "upload"]


@pytest.mark.parametrize(
    ("key", "words", "fits", "unfit"),
    [
        ("probe.tab.pairs.try", "plant a secret", "", "data=switch"),
        ("bilinear.tab.why.try", "truth", "data=switch", "data=upload"),
        ("overview.tab.fibinet.look", "One ad", "", "data=flights"),
        ("train.tab.curves.try", "Chequerboard", "data=switch", "data=chequerboard"),
        ("train.tab.losses.try", "One shared rule", "", "data=flights"),
        ("overview.tab.xdeepfm.try", "Three-way", "", "data=three-way"),
        ("bilinear.tab.matrices.try", "choose Field-Interaction", "", "sharing=interaction"),
    ],
)
def test_a_hint_names_nothing_that_is_missing_or_already_so(key, words, fits, unfit):
    assert words in hint(T, key, linked(fits))
    assert words not in hint(T, key, linked(unfit))


@pytest.mark.parametrize(
    ("page", "query", "shown"),
    [
        ("senet", "", None),
        ("senet", "model=fm", "fibinet"),
        ("senet", "model=fm&lesson=senet", "fibinet"),
        ("bilinear", "model=tfnet&tab=why", "fibinet"),
        ("tfnet", "", "tfnet"),
        ("tfnet", "lesson=tfnet", None),
        ("probe", "model=fm", None),
        ("probe", "model=fm&tab=gates", "fibinet"),
        ("probe", "model=fm&tab=intervene", "fibinet"),
        ("probe", "model=tfnet&tab=intervene", None),
        ("parameters", "model=fm", None),
    ],
)
def test_a_view_tells_when_it_shows_another_model_than_the_chosen_one(page, query, shown):
    settings = linked(query)
    assert stand_in(view_of(page, settings).needs(load(settings.data), settings), settings) == shown
