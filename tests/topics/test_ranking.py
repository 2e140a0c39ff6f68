from functools import cache

import numpy as np
import pytest

from explorer.app.clicks import values_of
from explorer.app.visitor_settings import VisitorSettings
from explorer.course.decks.links import Link
from explorer.data import UPLOAD, load, market
from explorer.data.dataset import Column, encode, split_in_order
from explorer.draw.lettering import html_terms
from explorer.draw.scene.actions import edit
from explorer.draw.terms import Finder
from explorer.text import LANGUAGES, Text
from explorer.topics import tabs_of, view_of
from explorer.topics.ranking.auction import Auction
from explorer.topics.relevance import matters
from explorer.topics.view import Viewing
from explorer.training import baked
from explorer.training.loop import train
from explorer.training.options import on, read_link
from tests.draw.measure import faults

T = Text()
EVERYWHERE = [
    *({"tab": "auc", "auc_as": way, "drawn": 1_011} for way in ("pairs", "threshold", "users")),
    *({"tab": "calibration", "trained_on": way} for way in ("all", "thinned", "corrected")),
    {"tab": "rare"},
]


@cache
def run_of(request):
    return baked.find(request.key) or train(*request)


def viewing(data=market.NAME, lang="en", dataset=None, **values):
    settings = on(data, **values)
    dataset = dataset or load(settings.data)
    requests = view_of("ranking", settings).needs(dataset, settings)
    return Viewing(Text(lang), settings, dataset, requests, [*map(run_of, requests)])


def drawn(*given, **values):
    now = viewing(*given, **values)
    return view_of("ranking", now.settings).draw(now)


@cache
def table(grouped):
    """Its columns' names and values are markup."""
    rng, rows = np.random.default_rng(0), 6_000
    users, ads = (rng.zipf(1.3, rows) - 1) % 900, rng.integers(8, size=rows)
    columns = [
        Column("user_id", [f"<b>{k}" for k in range(900)], users),
        Column("<i>ad", [f"a{k}" for k in range(8)], ads),
    ]
    clicks, split = rng.random(rows) < (1 + ads) / 20, split_in_order(np.arange(rows))
    return encode(UPLOAD, columns, clicks, split, users if grouped else None, 2, private=True)


@pytest.mark.parametrize("lang", LANGUAGES)
@pytest.mark.parametrize("values", [{"tab": "auction"}, *EVERYWHERE], ids=str)
def test_each_view_fits_every_width_and_says_that_the_market_is_made_up(values, lang):
    figure = drawn(lang=lang, **values)
    assert figure.headline and Text(lang)("ranking.made_up.market") in figure.summary
    assert Text(lang)("ranking.made_up.market") in figure.svg(with_font=False)
    for width in (980, 700, 358, 280):
        assert not faults(figure.sheet(width).html), width


@pytest.mark.parametrize("grouped", [False, True])
@pytest.mark.parametrize("values", EVERYWHERE, ids=str)
def test_the_last_three_work_on_a_table_whose_text_stays_text(values, grouped):
    quick = {"fields": 2, "model": "fm", "steps": 30, "l2": 1.0}
    figure = drawn(UPLOAD, dataset=table(grouped), **quick, **values)
    html = figure.sheet().html
    assert "made up" not in figure.summary and "<b>" not in html and "<i>" not in html
    assert any("AUC" in f"{line}" for line in figure.numbers()) and not faults(html)


@pytest.mark.parametrize("values", [{"tab": "auction"}, *EVERYWHERE], ids=str)
def test_nothing_is_claimed_before_training_ends(values):
    now = viewing(**values)
    waiting = Viewing(T, now.settings, now.dataset, now.requests, [None] * len(now.runs))
    figure = view_of("ranking", now.settings).draw(waiting)
    assert figure.caveat and not figure.headline and "AUC" not in figure.sheet().html


def test_the_first_auction_needs_both_the_bid_and_the_chance_and_lr_gets_it_wrong():
    one = Auction(viewing())
    shown = one.order[0]
    assert shown == one.true_worths.argmax() not in (one.bids.argmax(), one.chances.argmax())
    assert one.worths == pytest.approx(1_000 * one.bids * one.chances)
    assert "bids less than another" in one.outcome
    assert "would have earned" in Auction(viewing(model="lr")).outcome


def test_a_higher_bid_wins_the_auction_and_leaves_the_chances():
    before = Auction(viewing())
    second = before.order[1]
    after = Auction(viewing(**values_of(edit("bids", "put", second, 3.0), on(market.NAME))))
    assert after.order[:2] == [second, before.order[0]] and after.ad(second) in after.outcome
    assert np.array_equal(after.chances, before.chances)


def test_the_captions_follow_the_runs():
    thinned = viewing(tab="calibration", trained_on="thinned")
    said = drawn(tab="calibration", trained_on="thinned").headline
    assert f"{thinned.runs[1].calibration[0]:.1f} times too high" in said and "Profit goes" in said
    assert "about right" in drawn(tab="calibration", trained_on="corrected").headline
    assert "raise the error" in drawn(tab="rare").headline
    assert "penalty brings it down" in drawn(tab="rare").headline
    assert "no rare ids" in drawn(tab="rare", ids=market.TOPIC).headline
    assert drawn("secret-pairs", tab="auc", auc_as="users").headline == T("ranking.users.none")


@pytest.mark.parametrize("values", EVERYWHERE[:3], ids=str)
def test_a_pair_of_rows_is_not_explained_as_a_pair_of_fields(values):
    figure = drawn(**values)
    html = figure.sheet(find=Finder(T)).html + html_terms(figure.summary, Finder(T))
    assert 'data-term="pair"' not in html


def test_a_link_that_thins_opens_calibration_at_that_stage():
    requests = viewing(tab="calibration", non_clicks=0.25, correct=False, steps=10).requests
    assert [(one.train.non_clicks, one.train.correct) for one in requests] == [(1, 1), (0.25, 0)]


def test_the_sidebar_leaves_out_what_a_view_sets_itself():
    def shown(**values):
        settings = on(market.NAME, **values)
        test = matters(view_of("ranking", settings), lambda: load(settings.data), settings)
        return set(filter(test, ("steps", "l2", "non_clicks", "correct")))

    assert shown(tab="auc") == {"steps", "l2", "non_clicks"}
    assert shown(tab="rare", non_clicks=0.5) == {"non_clicks", "correct"}


def arrived(query):
    visitor = VisitorSettings()
    visitor.open(read_link(query)[0])
    visitor.visit("ranking")
    visitor.reach_first_view("ranking")
    return visitor


def test_a_bare_link_opens_the_auction_and_borrows_the_market():
    visitor = arrived("")
    assert tabs_of("ranking", visitor.settings)[0] == visitor.settings.view.tab == "auction"
    visitor.follow_menu("overview")
    assert visitor.settings.data.data == "secret-pairs"


def test_chosen_data_is_kept_and_its_link_names_the_tab():
    assert arrived("data=flights").settings.view.tab == "auc"
    visitor = arrived("")
    visitor.change(data="secret-pairs")
    visitor.reach_first_view("ranking")
    assert (visitor.settings.data.data, visitor.settings.view.tab) == ("secret-pairs", "auc")
    assert arrived("tab=auc").settings.data.data == "secret-pairs"


def test_a_deck_reads_a_bare_link_as_a_browser_does():
    assert str(Link.read("/ranking")) == "/ranking?data=market"
    assert str(Link.read("/ranking?tab=auc")) == "/ranking?tab=auc"
