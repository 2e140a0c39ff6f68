"""A line-up: who is in it, where each stands, and what the page says and saves."""

import re
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest

from explorer.analysis.comparison import Comparison, lineup, repeated_values
from explorer.analysis.standing import advice, standing, verdict
from explorer.analysis.verdict import digest, obstacle
from explorer.data import load
from explorer.draw.theme import number
from explorer.models import MODELS, build
from explorer.models.identity import identity
from explorer.models.names import model_name
from explorer.settings import DataSettings, ModelSettings, Settings, TrainSettings
from explorer.text import LANGUAGES, Text, UserError
from explorer.topics.train.charts import curves, looks_of, losses
from explorer.topics.train.sizes import sizes
from explorer.training import baked
from explorer.training.loop import train
from explorer.training.packing import pack_digest, unpack_digest

T, WORLD = Text(), load(DataSettings())
LR, FM, MLP, ALL, EACH, INTERACTION, TFNET = range(7)


@pytest.fixture(scope="module")
def runs():
    return [baked.find(request.key) for request in lineup(WORLD, Settings())]


def with_seeds(run, aucs):
    key = run.key._replace(train=replace(run.key.train, seeds=len(aucs)))
    return replace(run, key=key, test_auc=np.array(aucs), test_logits=run.test_logits[: len(aucs)])


@pytest.mark.parametrize(
    ("entries", "sweep", "values", "names"),
    [
        ("fm,fibinet.no-senet", "ratio", (2, 4, 8), ["FM", "FiBiNet All"]),
        ("fibinet.all.no-w,fibinet.each.no-w,fibinet.interaction.no-w", "none", (), ["FiBiNet"]),
        ("fibinet", "ratio", (3, 4, 5, 8), ["FiBiNet All, r=3", "FiBiNet All, r=5"]),
        ("fibinet.no-senet,fibinet.no-senet.relu", "none", (), ["FiBiNet All"]),
        ("fibinet,fibinet.no-senet", "ratio", (4,), ["FiBiNet All", "FiBiNet All, no SENET"]),
    ],
)
def test_the_same_model_enters_once(entries, sweep, values, names):
    settings = Settings().replace(lineup=entries.split(","), sweep=sweep, sweep_values=values)
    models = [request.model for request in lineup(WORLD, settings)]
    assert [model_name(T, model, models) for model in models] == names


def test_swept_values_that_give_one_model_are_named():
    settings = Settings().replace(lineup=("fm", "fibinet", "fibinet.each"), sweep="ratio")
    assert repeated_values(WORLD, settings.replace(sweep_values=(8, 2, 3, 4, 5, 6))) == [
        (3, 4),
        (5, 6, 8),
    ]
    assert repeated_values(WORLD, settings) == repeated_values(WORLD, Settings()) == []


def test_no_two_lines_of_a_sweep_look_alike():
    values = {"sweep": "dim", "sweep_values": (1, 2, 3, 4, 5, 6)}
    settings = Settings().replace(lineup=("fibinet", "fibinet.relu"), **values)
    models = [request.model for request in lineup(WORLD, settings)]
    looks = looks_of(models)
    assert len(set(looks)) == 12 and len({dash for _, dash in looks[:6]}) == 6


def test_a_swept_value_is_never_changed():
    settings = Settings().replace(lineup=("tfnet",), sweep="slices", sweep_values=(20, 32))
    assert [request.model.slices for request in lineup(WORLD, settings)] == [20, 32]


@pytest.mark.parametrize("name", MODELS)
def test_settings_with_one_identity_build_the_same_shapes(name):
    rng, shapes = np.random.default_rng(0), {}
    options = {"ratio": (1, 3, 4), "sharing": ("all", "each"), "head": ("deep", "shallow")}
    options |= dict.fromkeys(("senet", "bilinear", "shared_w", "senet_bias"), (True, False))
    options["hidden"] = ((2,), (3,))
    for _ in range(100):
        model = ModelSettings(name, **{k: v[rng.integers(len(v))] for k, v in options.items()})
        own = {k: v.shape for k, v in build([2] * 6, model).state_dict().items()}
        assert shapes.setdefault(identity(model, 6), own) == own


def test_the_default_comparison_tells_fm_from_the_best(runs):
    race = Comparison.of(WORLD, runs)
    best = next(iter(race.finished))
    assert race.verdicts[best, FM].decided and race.winner is None
    assert {LR, FM, MLP}.isdisjoint(race.contenders)
    assert verdict(T, race).startswith("Too close to call")
    assert f"{7 - len(race.contenders)} of the 7 models are clearly worse." in verdict(T, race)
    assert verdict(T, Comparison.of(WORLD, [runs[LR], *runs[3:5]])).endswith("Clearly worse: LR.")


def test_two_seeds_still_tell_lr_from_the_rest(runs):
    race = Comparison.of(WORLD, [with_seeds(run, run.test_auc[:2]) for run in runs])
    assert max(one.margin for one in race.verdicts.values()) < 0.1
    assert len(race.beaten_by(LR)) == 6


def test_digests_give_the_verdicts_of_the_whole_runs(runs):
    shipped = [unpack_digest(pack_digest(digest(run, WORLD.test)), run.key) for run in runs]
    whole, short = (Comparison.of(WORLD, one).verdicts for one in (runs, shipped))
    for pair, one in whole.items():
        assert short[pair] == (one.difference, pytest.approx(one.margin, abs=1e-6), one.decided)
    for auc in np.linspace(0.5, 0.54, 9):
        weak = with_seeds(runs[LR], [auc] * 5)
        assert obstacle([digest(weak, WORLD.test)], WORLD.test) == obstacle([weak], WORLD.test)


def three(runs, *rows):
    """The same logits, so that only the seeds make noise."""
    return Comparison.of(WORLD, [with_seeds(runs[FM], row) for row in rows])


def test_beating_the_runner_up_is_not_winning_while_a_third_may_be_best(runs):
    race = three(runs, [0.8] * 5, [0.77] * 5, 0.765 + 0.025 * np.array([-1, -1, 0, 1, 1]))
    assert race.verdicts[0, 1].decided and race.contenders == [0, 2] and race.winner is None
    assert verdict(T, race, names="ABC").startswith("Too close to call: A leads C")


def test_a_model_is_beaten_by_any_rival_and_not_only_by_the_leader(runs):
    race = three(runs, 0.802 + 0.025 * np.array([-1, -1, 0, 1, 1]), [0.8] * 5, [0.768] * 5)
    said = [standing(T, race, n, "ABC") for n in range(3)]
    assert said[0] == "highest mean" and re.fullmatch("too close to call: .* below A", said[1])
    assert re.fullmatch("beaten: 0.0320 ± .* below B", said[2])


def test_a_tie_says_what_would_settle_it_and_who_is_ahead(runs):
    noisy = 0.8 + 0.01 * np.array([-1, -1, 0, 1, 1])
    race = three(runs, noisy + 0.01, [0.8] * 5)
    # 1.4 · t · 0.01 / √n first falls below the gap of 0.01 at n = 11, where t is 2.23.
    assert advice(T, race) == (
        "Most of the ± comes from the seeds. "
        "If the gap is real, about 11 seeds in place of 5 would show it."
    )
    assert "in place of 5 would show it" in curves(T, race).svg(with_font=False)
    assert "比 A 低 0.0100" in standing(Text("zh"), race, 1, "AB")
    small, tiny, won = (advice(T, three(runs, noisy + d, [0.8] * 5)) for d in (0.003, 1e-4, 0.1))
    assert small.endswith("100 seeds in place of 5 would show it. A run takes at most 20 seeds.")
    assert "not practical to settle" in tiny and not won

    steady = [with_seeds(runs[n], [auc] * 5) for n, auc in ((FM, 0.801), (TFNET, 0.8))]
    race = Comparison.of(WORLD, steady)
    rows = 8_000 * (1.4 * race.verdicts[0, 1].margin / 0.001) ** 2
    assert race.remedy == ("rows", 5, pytest.approx(rows, rel=0.1))
    assert f"about {race.remedy.rows:,} test rows in place of 8,000" in advice(T, race)


def test_a_tables_standings_give_each_models_penalty_and_steps(runs):
    chosen = [replace(runs[LR], chosen_l2=30.0), replace(runs[FM], chosen_l2=3.0)]
    table, world = (
        curves(T, Comparison.of(data, chosen)) for data in (replace(WORLD, name="upload"), WORLD)
    )
    saved = {line[:2]: line[3] for line in table.numbers()}
    assert (saved["Penalty (l2)", "LR"], saved["Penalty (l2)", "FM"]) == (30, 3)
    assert "3 · 600 steps" in table.svg(with_font=False)
    assert "600 steps" not in world.svg(with_font=False)


@pytest.mark.parametrize("lang", LANGUAGES)
def test_a_run_that_was_cut_short_is_named_and_nobody_wins(runs, lang):
    t, cut = Text(lang), replace(runs[LR], cut_short=True)
    assert Comparison.of(WORLD, [runs[LR], runs[FM]]).winner == 1
    race = Comparison.of(WORLD, [cut, runs[FM]])
    assert race.winner is None and not race.verdicts[1, 0].decided
    for one in (race, Comparison.of(WORLD, [cut])):
        assert curves(t, one).headline == t("verdict.cut_short", names="LR")
        assert t("verdict.standing.cut_short", steps=600) in curves(t, one).svg(with_font=False)


def test_curves_of_different_lengths_on_a_table_are_explained(runs):
    table, said = replace(WORLD, name="upload"), "Curves end at different steps"
    longer = train(WORLD, ModelSettings("lr"), TrainSettings(steps=700))
    assert said in curves(T, Comparison.of(table, [longer, runs[FM]])).summary
    assert said not in curves(T, Comparison.of(table, [runs[LR], runs[FM]])).summary


def test_a_saved_chart_names_the_sizes_that_its_entries_share(runs):
    origin = curves(T, Comparison.of(WORLD, runs)).origin
    assert origin.startswith("Means over seeds (5)")
    assert origin.endswith("Data: Secret pairs · F = 8, d = 4, r = 2, m = 4")
    swept = [ModelSettings("fm", dim=2), ModelSettings("fm", dim=8)]
    waiting = Comparison(WORLD, swept, TrainSettings(), [None, None], [None, None])
    assert curves(T, waiting).origin == "Data: Secret pairs · F = 8"


def test_a_diverged_entry_is_named(runs):
    whole = Comparison.of(WORLD, runs[:3])
    error = UserError("errors.diverged", model="FM", rate=3)
    race = replace(whole, runs=[runs[LR], None, runs[MLP]], errors={FM: error})
    assert "the training of FM diverged" in curves(T, race).headline
    assert [standing(T, race, n) for n in range(3)] == ["", "diverged", ""]


@pytest.mark.parametrize("draw", [curves, losses, sizes])
def test_the_csv_holds_every_number_shown_under_the_real_seeds(draw):
    settings = TrainSettings(seed=41, seeds=2, steps=30)
    runs = [train(WORLD, ModelSettings(name), settings) for name in ("lr", "fm", "mlp")]
    figure = draw(T, Comparison.of(WORLD, runs))
    lines = figure.numbers()
    saved = {line[:3]: line[3] for line in lines}
    assert len(saved) == len(lines)
    assert {column for *_, column in saved if column.startswith("seed")} == {"seed 41", "seed 42"}
    assert saved["Test AUC", "FM", "seed 42"] == runs[1].test_auc[1]

    texts = ElementTree.fromstring(figure.svg(with_font=False)).iterfind(".//{*}text")
    words = " ".join([figure.summary, *("".join(text.itertext()) for text in texts)])
    shown = set(re.findall(r"0\.\d{4}|(?<=rule\) )0\.\d+|\d+,\d{3}", words))
    written = {number(value, digits) for value in saved.values() for digits in (0, 3, 4)}
    assert len(shown) >= 3 and shown <= written
    if draw is losses:
        assert saved["Step of the kept checkpoint", "MLP", "seed 41"] == runs[2].best_steps[0]
        assert (
            saved["FM: validation loss", "30", "highest"] == runs[1].curves.valid_loss[:, -1].max()
        )
