import pytest
from hypothesis import given
from hypothesis import settings as configured
from hypothesis import strategies as st

from explorer.settings import GROUP, Settings
from explorer.settings.declaring import key_of
from explorer.text import LANGUAGES, Text
from explorer.training.options import defaults, read_settings, write_settings

AWKWARD = ["", "0", "1", "2", "-1", "40", "1e9", "nan", "inf", "on", "none", "each", "0_1", "7_3"]
AWKWARD += ["0_1_2", "1,2,3", "1,,", "paper", "flights", "tfnet", "fibinet.each.no-w", "<b>", "٣"]
QUERIES = st.dictionaries(
    st.sampled_from([key_of(name) for name in GROUP]), st.sampled_from(AWKWARD) | st.text()
)


@configured(derandomize=True, max_examples=300, deadline=None)
@given(QUERIES)
def test_any_query_gives_settings_that_survive_their_own_url(query):
    settings, problems = read_settings(query)
    assert read_settings(write_settings(settings)) == (settings, [])
    assert all(problem.say(Text(lang)) for problem in problems for lang in LANGUAGES)


def test_a_comma_between_thousands_is_read_in_a_number_and_refused_in_a_list():
    assert read_settings({"rows": "1,000"}) == (Settings().replace(rows=1000), [])
    assert read_settings({"hidden": "64,128"})[0].model.hidden == (64, 128)
    for query in ({"rows": "100,0"}, {"steps": "0,500"}, {"hidden": "1,024"}):
        settings, problems = read_settings(query)
        assert (settings, len(problems)) == (Settings(), 1)


def test_the_defaults_need_no_query():
    assert read_settings({}) == (Settings(), [])
    assert write_settings(Settings()) == {}


@pytest.mark.parametrize(
    "query", [{"dim": "33"}, {"sharing": "some"}, {"data": "flights", "fields": "8"}]
)
def test_a_bad_value_takes_its_default_and_is_named(query):
    settings, (problem,) = read_settings(query)
    assert settings == defaults(query.get("data", "secret-pairs"), "classroom")
    assert list(query)[-1] in str(problem)


def test_an_option_overrides_the_preset_and_the_data_sets_default():
    settings, _ = read_settings({"preset": "paper", "ratio": "5", "data": "chequerboard"})
    assert (settings.model.gate, settings.model.ratio, settings.data.fields) == ("relu", 5, 4)
