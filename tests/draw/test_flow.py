"""Parts fit the width that they get."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from explorer.draw.figure import Figure
from explorer.draw.flow import card, column, either, equals, row, table
from explorer.draw.lettering import shorten, width_of
from explorer.draw.part import drawn, space
from explorer.draw.pen import Pen
from explorer.draw.words import label, text
from tests.draw.measure import faults

WORDS = st.text("aW i中", min_size=1, max_size=60)
PICTURES = st.recursive(
    st.builds(text, WORDS) | st.builds(label, WORDS),
    lambda parts: st.builds(
        lambda join, some: join(*some),
        st.sampled_from([row, column, equals, card]),
        st.lists(parts, min_size=1, max_size=4),
    ),
    max_leaves=10,
)


def places(join, widths, room):
    """Where parts of these widths are painted."""
    found = []
    parts = [drawn(width, 10, lambda pen, at: found.append(at[:3])) for width in widths]
    join(*parts).lay(room).put(Pen(), 0, 0)
    return found


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(PICTURES, st.integers(280, 980))
def test_any_nesting_of_words_fits_any_width(picture, width):
    assert faults(Figure("", "", picture).sheet(width).html) == []


def test_the_check_sees_text_that_overlaps_or_is_cut_off():
    def paint(pen, at):
        pen.text(0, 10, "one"), pen.text(9, 10, "two"), pen.text(290, 10, "three")

    html = Figure("", "", drawn(300, 20, paint)).sheet(300).html
    assert faults(html) == ["cut off: three", "overlap: one / two"]


def test_a_row_wraps_only_when_it_must():
    assert places(row, [100, 50], 158) == [(0, 0, 100), (108, 0, 50)]
    assert places(row, [100, 50], 157) == [(0, 0, 100), (0, 18, 50)]


def test_equals_keep_their_columns_when_they_wrap():
    assert [at[:2] for at in places(equals, [100, 20, 60], 248)] == [(0, 0), (128, 0), (0, 18)]


def test_a_tables_columns_line_up():
    found = places(lambda a, b, c, d: table([[a, b], [c, d]], "rl"), [30, 5, 50, 9], 300)
    assert [x for x, _, _ in found] == [20, 58, 0, 58]


@pytest.mark.parametrize(("room", "height"), [(400, 1), (399, 2)])
def test_either_takes_the_first_that_fits_and_counts_its_numbers_once(room, height):
    both = either(space(400, 1).record("a", 1), lambda: space(200, 2).record("a", 1))
    assert (both.lay(room).height, len(both.numbers)) == (height, 1)


def test_text_is_measured_in_the_shipped_font():
    assert width_of("0", 1000) == 497  # Source Sans; Arial's is 556
    assert width_of("0", 1000, bold=True) == 528
    assert width_of("中", 14) == 14
    assert width_of(shorten("destination", 50, 14), 14) <= 50 < width_of("destination", 14)
