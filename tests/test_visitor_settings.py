"""A change alters what it names, and deletes nothing."""

import pytest

from explorer.app.clicks import values_of
from explorer.app.entry import PAGES
from explorer.app.visitor_settings import Refused, VisitorSettings
from explorer.draw.scene.actions import NEXT_ROW, edit
from explorer.settings import Settings
from explorer.text import LANGUAGES, Text
from explorer.topics.lessons import LESSONS
from explorer.training.options import read_link, write_settings


def chosen_with(**values):
    chosen = VisitorSettings()
    chosen.change(**values)
    return chosen


def test_new_data_brings_its_own_fields_and_keeps_the_model():
    chosen = chosen_with(fields=30, dim=9, pair=(20, 29))
    chosen.change(data="flights")
    after = chosen.settings
    assert (after.data.fields, after.model.dim, after.view.pair) == (7, 9, (0, 1))


def test_data_is_found_as_it_was_left():
    chosen = chosen_with(fields=12, plant=((0, 11, 1.5),), noise=2.0, close=((1, 2),))
    before = chosen.settings
    chosen.change(data="flights", fields=3)
    chosen.change(data="secret-pairs")
    assert chosen.settings == before


def test_fewer_fields_only_put_the_others_out_of_sight():
    chosen = chosen_with(pair=(2, 7), pin=((7, 1.0), (1, 0.5)), plant=((0, 7, 1.0),))
    chosen.change(fields=4)
    few = chosen.settings
    assert (few.view.pair, few.view.pin, few.data.plant) == ((0, 1), ((1, 0.5),), ())
    chosen.change(plant=((1, 2, 2.0),))
    chosen.change(fields=8)
    assert set(chosen.settings.data.plant) == {(0, 7, 1.0), (1, 2, 2.0)}
    assert chosen.settings.view.pair == (2, 7)


def test_a_sweep_holds_only_values_that_it_can_run():
    chosen = chosen_with(sweep="dim", sweep_values=(4, 16, 32))
    chosen.change(sweep="ratio")
    assert chosen.settings.view.sweep_values == (4,)
    chosen.change(sweep="dim")
    assert chosen.settings.view.sweep_values == (4, 16, 32)


def test_what_came_with_a_saved_run_goes_with_it():
    chosen = chosen_with(dim=9)
    chosen.bring("upload", fields=3, dim=2, lineup=("fm",))
    run = chosen.settings
    chosen.change(data="secret-pairs")
    assert chosen.settings == Settings().replace(dim=9)
    chosen.change(data="upload")
    assert chosen.settings == run
    chosen.bring("upload", fields=5)
    assert chosen.settings == Settings().replace(data="upload", fields=5, dim=9)


def test_a_link_gives_its_own_view_whatever_was_out_of_sight():
    chosen = chosen_with(close=((0, 7),))
    chosen.change(fields=4)
    chosen.open(Settings())
    assert chosen.settings == Settings()


@pytest.mark.parametrize("values", [{"sweep": None}, {"dim": 0}, {"dim": 5, "seeds": 21}])
def test_a_refused_change_changes_nothing(values):
    chosen = VisitorSettings()
    with pytest.raises(Refused):
        chosen.change(**values)
    assert chosen.settings == Settings()


def test_edits_from_a_stale_figure_add_up():
    chosen = VisitorSettings()
    cells = edit("typed", "cell", 0, 5), edit("typed", "matrix", "identity")
    for action in (*cells, NEXT_ROW, NEXT_ROW, *(edit("close", "toggle", 0, j) for j in (1, 2))):
        chosen.change(**values_of(action, chosen.settings))
    view = chosen.settings.view
    assert view.typed == (5, 2, 3, -1, 1, 0, 0, 1)
    assert (view.row, view.close) == (Settings().view.row + 2, ((0, 1), (0, 2)))


@pytest.mark.parametrize("lang", LANGUAGES)
@pytest.mark.parametrize(
    ("action", "limit"),
    [(edit("typed", "cell", 0, 100), "99"), (edit("close", "toggle", 5, 6), "12")],
)
def test_a_refusal_names_the_limit_and_no_link_syntax(action, limit, lang):
    full = Settings().replace(close=tuple((i, j) for i in (0, 1) for j in range(2, 8)))
    with pytest.raises(Refused) as refusal:
        values_of(action, full)
    said = refusal.value.say(Text(lang))
    assert limit in said and "_" not in said and "typed" not in said


def test_a_plus_in_a_link_is_a_plus():
    settings, problems = read_link("model=fibinet++&lineup=fm,fibinet++")
    assert (settings.model.model, settings.view.lineup[1], problems) == ("fibinet++",) * 2 + ([],)


def test_a_detour_lies_over_all_that_the_visitor_had():
    chosen = chosen_with(plant=((0, 7, 1.5),), dim=9)
    chosen.change(fields=4)
    chosen.change(data="flights", fields=3)
    chosen.visit("probe")
    chosen.change(tab="gates")
    chosen.visit("start")
    mine = chosen.settings
    chosen.open(view := Settings().replace(fields=2, dim=2, tab="table", detour="start"))
    chosen.visit("probe")
    assert chosen.settings == view
    chosen.change(lang="zh", ratio=5)
    chosen.open(chosen.settings)  # as a reload does
    chosen.visit("probe")
    chosen.visit("start")
    chosen.come_back()
    assert chosen.settings == mine.replace(lang="zh")
    chosen.change(data="secret-pairs", fields=8)
    chosen.visit("probe")
    assert (chosen.settings.data.plant, chosen.settings.view.tab) == (((0, 7, 1.5),), "gates")


def by_menu(chosen, *pages):
    """The link at the last of these pages."""
    for page in pages:
        chosen.follow_menu(page)
        chosen.visit(page)
    return write_settings(chosen.settings)


def on_the_front_page(**values):
    chosen = chosen_with(**values)
    chosen.visit("overview")
    return chosen


SENET = {"data": "switch", "head": "shallow", "lesson": "senet"}


@pytest.mark.parametrize("page", [name for name, lesson in LESSONS.items() if name == lesson.page])
def test_the_menu_opens_a_lesson_and_leaves_nothing_of_it_behind(page):
    chosen = on_the_front_page(dim=8)
    mine = chosen.settings
    by_menu(
        chosen, "senet", "overview", *(name for name in LESSONS if name in PAGES), "train", page
    )
    assert LESSONS[page].held(chosen.settings) == list(LESSONS[page].values)
    assert chosen.displaced_by_lesson == ({"dim": 8} if "dim" in LESSONS[page].values else {})
    by_menu(chosen, "overview")
    chosen.visit(page)  # by a click in the diagram
    assert chosen.settings == mine


@pytest.mark.parametrize("values", [{"data": "flights"}, {"data": "secret-pairs"}, {"fields": 5}])
def test_the_menu_keeps_to_data_that_the_visitor_chose(values):
    chosen = on_the_front_page(**values)
    link = write_settings(chosen.settings)
    assert by_menu(chosen, "senet") == link


def test_a_link_opens_no_lesson_that_it_does_not_name():
    chosen = on_the_front_page()
    chosen.open(Settings())
    assert by_menu(chosen, "senet") == {}
    chosen.open(Settings().replace(detour="start"))
    assert by_menu(chosen, "overview", "senet") == {"detour": "start"}


def test_what_is_changed_in_a_lesson_is_the_visitors():
    chosen = on_the_front_page()
    by_menu(chosen, "senet")
    chosen.change(ratio=4, fields=6)
    assert by_menu(chosen, "train") == {"ratio": "4"}
    assert by_menu(chosen, "senet") == SENET | {"ratio": "4", "fields": "6"}
    chosen.change(data="flights")
    assert chosen.lent == {"head": "shallow"}
    chosen.change(data="switch")
    assert by_menu(chosen, "train") == {"data": "switch", "fields": "6", "ratio": "4"}


def test_back_a_reload_and_a_shared_link_show_the_lesson_and_still_leave_it():
    chosen = on_the_front_page(dim=8)
    by_menu(chosen, "senet")
    view = chosen.settings
    by_menu(chosen, "train")
    for visitor in (chosen, chosen, friend := VisitorSettings()):
        visitor.open(view)
        by_menu(visitor, "senet")
        assert visitor.settings == view
    assert by_menu(chosen, "overview") == by_menu(friend, "overview") == {"dim": "8"}


def test_a_lesson_can_be_kept():
    chosen = on_the_front_page()
    by_menu(chosen, "senet")
    chosen.adopt()
    assert by_menu(chosen, "train") == {"data": "switch", "head": "shallow"}


def test_chosen_data_stays_after_its_lesson():
    chosen = on_the_front_page(data="one-shared-rule", lineup=("fm",))
    chosen.begin_lesson("one-shared-rule")
    assert (chosen.settings.model.head, len(chosen.settings.view.lineup)) == ("shallow", 3)
    assert by_menu(chosen, "overview") == {"data": "one-shared-rule", "lineup": "fm"}


@pytest.mark.parametrize(
    ("typed", "read"),
    [("1,5", 1.5), ("−3", -3), ("－１。５", -1.5), ("0,025", 0.025), (" 2e1 ", 20), (",5", 0.5)],
)
def test_the_calculator_reads_a_number_as_people_type_it(typed, read):
    assert values_of(edit("typed", "cell", 0, typed), Settings())["typed"][0] == read


@pytest.mark.parametrize("typed", ["1,500", "1_5", "1 5", "1,2,3", "nan", ""])
def test_a_number_that_could_be_misread_is_refused(typed):
    with pytest.raises(Refused):
        values_of(edit("typed", "cell", 0, typed), Settings())
    assert read_link(f"l2={typed}")[1]
