"""A change alters what it names, and deletes nothing."""

import pytest

from explorer.app.clicks import values_of
from explorer.app.visitor_settings import Refused, VisitorSettings
from explorer.draw.scene.actions import NEXT_ROW, edit
from explorer.settings import Settings
from explorer.text import LANGUAGES, Text
from explorer.training.options import read_link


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
