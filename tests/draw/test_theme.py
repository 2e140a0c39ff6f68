import pytest

from explorer.draw.theme import percent


@pytest.mark.parametrize(
    ("share", "said"),
    {
        0: "<0.01%",
        0.00012: "0.012%",
        0.006: "0.6%",
        0.0254: "2.5%",
        0.0999: "10%",
        0.884: "88%",
        0.9951: ">99%",
    }.items(),
)
def test_a_small_chance_keeps_its_digits_and_none_becomes_a_certainty(share, said):
    assert percent(share) == said


def test_more_digits_reach_closer_to_a_certainty():
    assert [percent(share, 3) for share in (0.9951, 0.99999)] == ["99.5%", ">99.9%"]
