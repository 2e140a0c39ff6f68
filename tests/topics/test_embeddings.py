import json
import re
from functools import cache
from xml.etree import ElementTree

import numpy as np
import pytest

from explorer.analysis import embeddings as analysis
from explorer.course.decks.links import Link
from explorer.data import UPLOAD, load
from explorer.data.dataset import Column, encode, split_in_order
from explorer.data.names import Names
from explorer.draw.scene.of_run import scene_of
from explorer.layers.versions import Versions
from explorer.models import MODELS, build
from explorer.settings import ModelSettings
from explorer.text import LANGUAGES, Text, UserError
from explorer.topics.embeddings.embeddings import embeddings
from explorer.topics.embeddings.views import LESSON
from explorer.training.loop import train
from explorer.training.options import defaults
from tests.draw.measure import faults

T, HUES = Text(), np.arange(12)
CIRCLE = np.stack([np.cos(HUES * np.pi / 6), np.sin(HUES * np.pi / 6)], axis=1)


def lesson(**values):
    values = LESSON | {"seeds": 1} | values
    return defaults(values["data"]).replace(**values)


@cache
def trained(data, model, settings):
    return train(load(data), model, settings)


def run_of(settings):
    return trained(settings.data, settings.model, settings.train)


def figure(lang="en", **values):
    settings = lesson(**values)
    return embeddings(scene_of(Text(lang), settings, load(settings.data), run_of(settings), True))


def recorded(drawn, what):
    return {
        line[1:3]: line[3] for line in drawn.numbers() if line[0] == T(f"embeddings.csv.{what}")
    }


def rings(run):
    return [analysis.is_ring(analysis.vectors(run.models(), i, HUES)[0]) for i in range(3)]


@pytest.mark.slow
def test_in_nine_fresh_wheels_of_ten_w_finds_the_ring_and_beats_fm():
    good = 0
    for seed in range(7_301, 7_311):
        with_w = run_of(lesson(data_seed=seed, seed=seed + 50))
        fm = run_of(lesson(data_seed=seed, seed=seed + 50, model="fm", steps=None))
        good += all(rings(with_w)) and with_w.test_auc[0] >= fm.test_auc[0] + 0.05
    assert good >= 9


def test_a_ring_may_be_turned_mirrored_and_stretched_but_not_shuffled_flat_or_dented():
    assert analysis.is_ring(CIRCLE @ [[0.3, 1], [0.6, -0.2]] + 5)
    swapped, dented = CIRCLE[[1, 0, *HUES[2:]]], CIRCLE * np.where(HUES == 3, 0.1, 1)[:, None]
    for other in (swapped, dented, CIRCLE[HUES * 5 % 12], CIRCLE * [1, 0.1], CIRCLE * 0):
        assert not analysis.is_ring(other)


def test_the_lessons_replay_goes_from_a_heap_to_a_ring_and_claims_it_only_then():
    _, steps = run_of(lesson()).replay()
    said = [figure(frame=step).headline for step in steps]
    assert said[0] == T("embeddings.found.random")
    assert set(said[1:4]) == {T("embeddings.found.no_ring")}
    assert said[-1] == T("embeddings.found.ring")
    assert figure(dim=1).headline == T("embeddings.found.no_ring")


def test_the_headline_tells_a_field_that_matters_from_noise():
    assert figure(field=4).headline == T("embeddings.found.no_difference")
    planted = figure(data="secret-pairs", dim=4)
    assert planted.headline.startswith("Closer values tend to be clicked more alike")
    assert figure(data="secret-pairs", dim=4, rates_by=6).headline.startswith(
        "Closer values are not"
    )


def test_the_headline_names_a_value_whose_own_gaps_go_against_it():
    exceptions = set()
    for value in range(1, 9):
        drawn = figure(
            data="market",
            dim=4,
            head="deep",
            sharing="all",
            senet=True,
            steps=None,
            point=(0, value),
        )
        _, nearest, *_, farthest = recorded(drawn, "gap").values()
        assert drawn.headline.endswith("is an exception.") == (nearest >= farthest)
        exceptions.add(nearest >= farthest)
    assert exceptions == {False, True}


@pytest.mark.parametrize("name", [name for name in MODELS if name != "lr"])
def test_the_points_are_the_embeddings_that_the_model_traces(name):
    models = Versions(build((3, 5, 4), ModelSettings(name), 1))
    trace = models.trace(np.array([[0, 2], [4, 1], [3, 3]]))
    traced = getattr(trace, "fm", trace).embeddings[:, :, 1].numpy()
    assert analysis.has_embeddings(name)
    assert np.array_equal(analysis.vectors(models, 1, np.array([4, 1])), traced)


def test_lr_is_refused_in_plain_words():
    with pytest.raises(UserError) as refusal:
        Link.read("/embeddings?model=lr").requests()
    assert refusal.value.say(T).startswith("LR has no embeddings")


def test_a_tap_shows_the_neighbouring_hues_with_their_counted_click_rates():
    drawn, rows = figure(point=(0, 1)), load(lesson().data).train
    gaps = {name: gap for (name, _), gap in recorded(drawn, "gap").items()}
    chosen, *near, farthest = gaps
    assert (chosen, set(near)) == ("orange", {"red", "yellow"})
    assert gaps[farthest] > 2 * max(gaps[name] for name in near)
    counted = rows.y[(rows.x[0] == 2) & (rows.x[1] == 8)].mean()
    assert recorded(drawn, "rate")["yellow", "blue"] == pytest.approx(counted)


def test_above_two_dimensions_one_plane_serves_every_frame_and_says_what_it_leaves_out():
    def arrays(drawn):
        return (
            np.reshape([*recorded(drawn, n).values()], (12, -1)) for n in ("embedding", "place")
        )

    last, early = (figure(data="secret-pairs", dim=4, frame=frame) for frame in (None, 10))
    whole, flat = map(np.vstack, zip(arrays(last), arrays(early), strict=True))
    _, residuals, *_ = np.linalg.lstsq(np.c_[whole, np.ones(24)], flat)
    assert residuals == pytest.approx([0, 0], abs=1e-12)
    spread = np.linalg.svd(whole[:12] - whole[:12].mean(axis=0)).S ** 2
    assert recorded(last, "left_out")["1", "1"] == pytest.approx(spread[2:].sum() / spread.sum())


def test_in_the_browser_each_point_passes_through_the_places_that_a_pause_draws():
    def moving(drawn):
        html = drawn.sheet().html.partition("<foreignObject")[0]
        root = ElementTree.fromstring(f"<div>{html}</svg></div>")
        groups = [one for one in root.iterfind(".//g[@class='moves']") if one.findall("g/circle")]
        return {one.findtext("g/title"): (one, one.find("g/circle")) for one in groups}

    last, paused = moving(figure()), moving(figure(frame=run_of(lesson()).replay()[1][3]))
    assert len(last) == 12
    for name, (group, dot) in last.items():
        shift = json.loads(group.get("data-frames"))["style"][3]
        moves = map(float, shift.partition("(")[2].rstrip(")").replace("px", "").split(","))
        for axis, move in zip(("cx", "cy"), moves, strict=True):
            there = float(paused[name][1].get(axis))
            assert float(dot.get(axis)) + move == pytest.approx(there, abs=0.1)


def test_a_slide_is_the_pages_picture():
    link = Link.read(str(Link.to("embeddings", lesson(point=(0, 4)))))
    slide, page = (
        re.sub("<line .*?</line>", "", one.svg())  # those that other frames need have no length
        for one in (link.figure(T, [run_of(lesson())]), figure(point=(0, 4)))
    )
    assert slide == page


@pytest.fixture(scope="module")
def table():
    rng, rows = np.random.default_rng(5), 12_000
    users = (3_000 * rng.random(rows) ** 3).astype(int)
    columns = [
        Column("<b>user</b>", [f"<i>a very long name & number {n}" for n in range(3_000)], users),
        Column("constant", ["same"], np.zeros(rows, int)),
    ]
    clicks = rng.random(rows) < 0.05
    return encode(UPLOAD, columns, clicks, split_in_order(np.arange(rows)), private=True)


def test_a_field_of_thousands_shows_its_commonest_and_whichever_is_found(table):
    names, seen = Names(table, T).values(0), analysis.by_frequency(table, 0)
    rare = int(seen[-1])
    assert analysis.find(names, seen, names[rare].upper()) == rare
    assert analysis.find(names, seen, " Number ") == seen[0]
    assert analysis.find(names, seen, "nobody") is None
    settings = lesson(data=UPLOAD, fields=2, point=(0, rare))
    drawn = embeddings(scene_of(T, settings, table, None))
    assert {row for row, _ in recorded(drawn, "embedding")} == {
        names[k] for k in (*seen[:32], rare)
    }
    assert f"32 commonest of {len(seen):,}" in drawn.svg(with_font=False)
    assert "<i>" not in drawn.sheet().html and not faults(drawn.sheet(358).html)
    alone = embeddings(scene_of(T, settings.replace(field=1, dim=3), table, None))
    assert alone.summary == T("embeddings.alone", value="same") and "nan" not in alone.sheet().html


@pytest.mark.parametrize("lang", LANGUAGES)
def test_no_name_overlaps_another_even_in_a_heap_or_on_a_line(lang):
    for values in ({}, {"frame": 0}, {"dim": 1}, {"data": "secret-pairs", "dim": 4}):
        drawn = figure(lang, **values)
        assert [faults(drawn.sheet(width).html) for width in (280, 358, 700, 980)] == [[]] * 4
