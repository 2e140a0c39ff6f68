import re
from xml.etree import ElementTree

import pytest

from explorer.app.entry import PAGES
from explorer.app.server.memory import budget
from explorer.app.server.run_cache import RunCache
from explorer.app.server.visitor import Visitor
from explorer.course.decks import SHIPPED, UserBeat, Wording
from explorer.course.decks.links import Link
from explorer.course.decks.shipped import numbered
from explorer.course.lecture import NUMBERED
from explorer.course.whole_models import TOURS
from explorer.settings import KIND
from explorer.text import LANGUAGES, Text, UserError
from explorer.topics import VIEWS
from explorer.training import baked

T = Text()
# Links and deck files hold these numbers.
RELEASED = """chequerboard diagonal matrix sharing budget every_pair one_rule gates importance
slices two_gates secrets family fibinet_whole tfnet_whole recap model_map attention three_way
fwfm afm deepfm xdeepfm dcn dcn-v2 autoint fibinet++ ring why_w one_step loss senet_steps
two_slices dim arithmetic textbook published auction auc earnings thinning correction
rare_ids takeaways"""


def found(request):
    return RunCache(budget()).find(Visitor(), request)


def test_a_beat_keeps_its_number():
    assert [beat.name for beat in NUMBERED.values()] == RELEASED.split()
    assert SHIPPED["90"].entries[0].beat.name == SHIPPED["start"].entries[-1].beat.name == "auction"
    assert [entry.number for entry in SHIPPED["40"].entries] == list(range(1, 14))


@pytest.mark.parametrize("name", ["15", "40", "90"])
def test_a_shipped_deck_takes_as_long_as_its_name_says_and_needs_no_training(name):
    assert name in KIND["deck"].options
    assert SHIPPED[name].minutes == int(name)
    assert all(baked.find(request.key) for request in SHIPPED[name].requests())


@pytest.mark.parametrize("lang", LANGUAGES)
def test_every_beat_has_notes_and_no_shipped_deck_has_a_tour(lang):
    entries = numbered(NUMBERED).entries
    assert [entry.number for entry in entries if not entry.notes_in(Text(lang))] == []
    assert not any(entry.beat in TOURS for deck in SHIPPED.values() for entry in deck.entries)


def numbers_on(screen, width):
    """Every one that is written, in cells and on axes too. 21:00 and 18–22 are one each."""
    drawn = ElementTree.fromstring(f"<p>{screen.figure.sheet(width, controls=False).html}</p>")
    said = ["".join(one.itertext()) for one in drawn.iter("text")]
    said += [screen.title, *screen.choices, screen.text, screen.result, screen.figure.headline]
    return re.findall(r"\d+(?:[.,:–]\d+)*", " ".join(said))


@pytest.mark.parametrize("lang", LANGUAGES)
def test_no_slide_but_a_tour_has_more_than_40_numbers(lang):
    counts = {
        (entry.group, entry.number, shown, tap, width): len(numbers_on(screen, width))
        for entry in (*numbered(NUMBERED).entries, *SHIPPED["start"].entries)
        for shown in entry.steps
        for tap in range(len(entry.beat.taps))
        for screen in [entry.screen(Text(lang), shown, tap=tap)]
        for width in (358, 980)
    }
    crowded = {(group, number) for (group, number, *_), count in counts.items() if count > 40}
    assert crowded == {("lecture", n) for n, beat in NUMBERED.items() if beat in TOURS}


def test_a_screen_holds_no_answer_before_the_reveal():
    before, after = (SHIPPED["40"].entries[0].screen(T, shown) for shown in (False, True))
    assert (before.answer, before.result) == (None, "")
    assert after.choices[after.answer] == "Only FM" and "FM 0.89" in after.result


def test_every_page_with_a_picture_can_go_in_a_deck():
    assert set(PAGES) - set(VIEWS) == {"start", "data", "lecture", "vote", "lab"}


@pytest.mark.parametrize("link", [f"/{page}?tab={tab}" for page in VIEWS for tab in VIEWS[page]])
def test_every_view_is_drawn_from_its_link(link):
    screen = UserBeat(Wording.of("Mine"), Link.read(link)).screen(T, True, found)
    assert "<text" in screen.figure.sheet().html and not screen.figure.caveat


def test_a_view_names_what_it_depends_on_and_is_never_shown_untrained():
    counted = UserBeat(Wording.of("Mine"), Link.read("parameters?data=flights&head=shallow&dim=8"))
    assert counted.screen(T, True).caption.startswith("Flights (real) · dim = 8 · head = shallow")
    with pytest.raises(UserError, match="not been trained"):
        UserBeat(Wording.of("Mine"), Link.read("/?dim=7")).screen(T, True, found)


def test_a_lecturers_words_stay_text():
    screen = UserBeat(Wording.of("<b>user_id</b>\n{x}")).screen(T, True)
    assert screen.markup(screen.title) == "&lt;b&gt;user_id&lt;/b&gt;<br>{x}"


def test_a_withheld_picture_and_its_caption_wait_for_the_reveal():
    own = UserBeat(Wording.of("Who wins?"), Link.read("/train"), withhold=True)
    before, after = (own.screen(T, shown, found) for shown in own.steps)
    assert "TFNet" in after.figure.sheet().html and after.caption
    assert "TFNet" not in before.figure.sheet().html and not before.caption
