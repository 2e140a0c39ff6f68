import pytest

from explorer.draw.lettering import html_terms
from explorer.draw.terms import SAYS, Finder, meanings
from explorer.text import LANGUAGES, Text, catalogue


def found(text, lang="en"):
    pieces = Finder(Text(lang))(text)
    assert "".join(piece for piece, _ in pieces) == text
    return {piece: term for piece, term in pieces if term}


def test_the_longest_spelling_wins_and_each_term_is_found_once():
    assert found("Control gates and a gate, another gate") == {
        "Control gates": "control",
        "gate": "gate",
    }


def test_a_word_that_only_contains_a_term_is_left_alone():
    assert found("这个标签页里的压缩包", "zh") == {}
    assert found("这个标签页里没有标签", "zh") == {"标签": "label"}


def test_a_symbol_is_found_only_where_it_stands_alone():
    assert found("F·d² and p_ij = e_iᵀ") == {
        "F": "impression",
        "d": "dim",
        "p_ij": "crossed",
        "e_i": "embedding",
    }
    assert found("Friday’d combine ahead, ±0.5") == {}
    assert found("把 d 调大，再看控制门", "zh") == {"d": "dim", "控制门": "control"}


@pytest.mark.parametrize("lang", LANGUAGES)
def test_every_spelling_belongs_to_one_term_that_has_a_meaning(lang):
    spelled = {
        key.removeprefix(SAYS): said
        for key, said in catalogue(lang).items()
        if key.startswith(SAYS)
    }
    assert set(meanings(Text(lang))) == set(spelled)
    for term, said in spelled.items():
        assert all(found(one, lang) == {one: term} for one in said.split("|"))


def test_text_around_a_term_stays_text():
    assert html_terms("<b>AUC</b>", Finder(Text())).startswith("&lt;b&gt;<span ")
