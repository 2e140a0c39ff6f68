import pytest

from explorer.course.decks.links import Link
from explorer.settings import KIND
from explorer.text import LANGUAGES, Text
from explorer.topics.family.published import finding, tables
from tests.draw.measure import faults

FINDINGS = {
    "bars": "level with a plain MLP on Criteo, Avazu and Frappe, but behind on MovieLens.",
    "rivals": "ahead of a plain MLP on Criteo and Avazu.",
    "sharing": "0.0038 with a shallow head, and 0.0005 with a deep one.",
    "paths": "0.0048 with a shallow head, and 0.0028 with a deep one.",
    "ablation": "0.0075 of AUC with a shallow head, and 0.0011 with a deep one.",
    "sizes": "d = 10 on Criteo, but d = 50 on Avazu.",
}


def link(name, more=""):
    return Link.read(f"/family?tab=published&published={name}{more}")


@pytest.mark.parametrize("name", KIND["published"].options)
def test_each_sentence_says_what_its_table_holds(name):
    assert finding(Text(), tables()[name])[0].endswith(FINDINGS[name])


def test_a_gap_of_exactly_the_margin_is_not_level():
    table = tables()["rivals"]
    aucs = table.aucs.copy()
    aucs[table.rows.index("FiBiNet")] = [0.8067, 0.7792]
    said, _ = finding(Text(), table._replace(aucs=aucs))
    assert said.endswith("ahead of a plain MLP on Criteo, but behind on Avazu.")


@pytest.mark.parametrize("lang", LANGUAGES)
@pytest.mark.parametrize("name", tables())
def test_each_picture_fits_and_names_its_source(name, lang):
    figure, table = link(name).figure(Text(lang), []), tables()[name]
    for width in (300, 360, 700, 980):
        assert not faults(figure.sheet(width).html)
    assert figure.body.lay(980).height <= 490
    quoted = [value for what, *_, value in figure.numbers() if table.citation in what]
    assert quoted == table.aucs.ravel().tolist()


def test_a_slide_puts_it_down_to_its_source_and_to_no_data_of_ours():
    slide = link("sharing", "&data=flights&dim=8")
    assert str(slide) == str(link("sharing"))
    caption = slide.caption(Text(), slide.figure(Text(), []))
    assert caption.startswith("Quoted") and "1905.09433" in caption
