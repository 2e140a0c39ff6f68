import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
import torch

from explorer.analysis.comparison import lineup
from explorer.analysis.pairs import pair_strengths, strongest, true_strengths
from explorer.data import load
from explorer.data.truth import sigmoid
from explorer.export.command import command
from explorer.export.saved import open_run, save_run
from explorer.layers.user_model import seeded
from explorer.layers.user_model.source import Mistake
from explorer.models import MODELS, create
from explorer.models.counts import total, total_for
from explorer.settings import Settings
from explorer.text import Text, UserError
from explorer.topics.parameters.parameters import growth, parts
from explorer.training.loop import train
from explorer.training.metrics import aucs
from explorer.training.options import read_link
from explorer.training.run import RunKey

SETTINGS = Settings().replace(model="mine", lineup=("mine",), seeds=2, steps=60)
DATASET = load(SETTINGS.data)
# What a student's model may well have: whole-number buffers, batch norm, dropout, a frozen and an
# unused parameter, sparse gradients, ids that are written over, and a squeeze with no axis.
UNRULY = (
    "self.offsets = torch.tensor([0, *sizes[:-1]]).cumsum(0)",
    """self.register_buffer("offsets", torch.tensor([4099, *sizes[:-1]]).cumsum(0))
        self.norm, self.drop = nn.BatchNorm1d(len(sizes)), nn.Dropout(0.3)
        self.frozen = nn.Parameter(torch.randn(dim), requires_grad=False)
        self.unused = nn.Linear(2, 3)""",
    "nn.Embedding(sum(sizes), dim)",
    "nn.Embedding(4099 + sum(sizes), dim, sparse=True)",
    "e = self.embedding(ids + self.offsets)",
    """ids += self.offsets
        e = self.drop(self.norm(self.embedding(ids))) * self.frozen""",
    ".sum(dim=(1, 2))",
    ".sum(dim=(1, 2))[:, None].squeeze()",
)


def trained(**values):
    settings = SETTINGS.replace(**values)
    return train(DATASET, settings.model, settings.train)


def test_a_seed_gives_the_same_alone_among_others_and_beside_another_thread(mine):
    mine(*UNRULY)
    before = torch.get_rng_state()
    with ThreadPoolExecutor(2) as pool:
        both, alone = pool.map(lambda values: trained(**values), [{}, {"seed": 1, "seeds": 1}])
    assert np.array_equal(both.curves.valid_loss[1], alone.curves.valid_loss[0])
    assert both.test_auc[0] != both.test_auc[1]
    assert torch.equal(torch.get_rng_state(), before)


def test_the_pages_score_the_model_that_was_trained(mine):
    mine(*UNRULY)
    run, test = trained(), DATASET.test
    assert aucs(run.models().predict(test.x), test.y) == pytest.approx(run.test_auc, abs=1e-6)
    frames, _ = run.replay()
    assert {int(model.net.offsets[0]) for model in frames} == {4099}
    assert frames.trace(test.x[:, :1]).logit[-1, 0] == pytest.approx(
        run.test_logits[0, 0], rel=0.01
    )


def test_an_edit_names_a_new_run_and_leaves_an_old_run_its_code(mine):
    mine()
    (asked,), old = lineup(DATASET, SETTINGS), trained()
    logits = old.models().predict(DATASET.test.x[:, :9])
    mine("return (", "return -(")
    key = RunKey.of(DATASET, SETTINGS.model, SETTINGS.train)
    assert key != old.key and key.name != old.key.name
    assert np.array_equal(old.models().predict(DATASET.test.x[:, :9]), logits)
    assert np.array_equal(train(*asked).test_logits, old.test_logits)  # it was waiting in the queue
    mine()
    assert RunKey.of(DATASET, SETTINGS.model, SETTINGS.train) == old.key


def test_probe_finds_the_planted_pairs_in_it(mine):
    mine()
    learned = pair_strengths(trained(steps=600, seeds=1), DATASET)[0]
    assert set(strongest(learned, 3)) == set(strongest(true_strengths(DATASET.truth, 8)))


def test_it_is_counted_at_any_size(mine):
    mine(*UNRULY)
    built = create("mine", DATASET.sizes)
    assert total(8, 104, SETTINGS.model) == sum(one.numel() for one in built.parameters())
    mine()
    assert total(39, 10**10, SETTINGS.model.replace(dim=10)) == 10**11 + 100
    assert ("parameters", "mine", "Total", 432) in parts(Text(), 8, 104, SETTINGS.model).numbers()


def test_a_count_that_f_and_v_cannot_give_is_not_guessed(mine):
    mine("self.w =", "self.more = nn.Linear(max(sizes), 1, bias=False)\n        self.w =")
    assert total_for([5, 30, 7], SETTINGS.model) == 42 * 4 + 16 + 30
    with pytest.raises(Mistake, match="F and V cannot"):
        total(3, 42, SETTINGS.model)


@pytest.mark.parametrize("chosen", ["mine", "fm"])
def test_parameters_shows_the_other_models_beside_a_mistake(mine, chosen):
    mine("self.w =", "self.w = 1 / 0;")
    model = SETTINGS.model.replace(model=chosen)
    drawn = parts(Text(), 8, 104, model).sheet().html
    assert "ZeroDivisionError" in drawn and "TFNet" in drawn
    growth(Text(), 8, 104, model).sheet()


@pytest.mark.slow
def test_its_export_scores_as_the_app_does_and_its_command_repeats_it(mine, cli):
    mine(*UNRULY)
    line = command(SETTINGS).removeprefix("ctr-explorer ")
    del MODELS["mine"]
    result, run = json.loads(cli(f"{line} --export out --json").out), trained()
    assert result["runs"][0]["test_auc"] == run.test_auc.tolist()
    Path("mine.py").unlink()
    printed = subprocess.check_output([sys.executable, "predict.py", "example.csv"], cwd="out/mine")
    expected = sigmoid(run.models().predict(DATASET.test.x[:, :20])[0])
    assert [*map(float, printed.split()[1:])] == pytest.approx(expected, abs=1e-5)


def test_a_saved_run_holds_no_code_and_opens_only_with_the_same_file(mine):
    mine(*UNRULY)
    content = save_run(DATASET, run := trained(), SETTINGS)
    assert b"forward" not in content and open_run(content).run.key == run.key
    mine()
    with pytest.raises(UserError, match=r"another version of mine\.py"):
        open_run(content)
    mine(*UNRULY)
    del MODELS["mine"]  # the file is still there, in the working folder
    with pytest.raises(UserError, match=r"--model-file mine\.py"):
        open_run(content)
    assert "mine" not in MODELS


def test_a_link_cannot_name_a_file():
    Path("mine.py").write_text("open('ran', 'w')")
    settings, problems = read_link("model=mine&lineup=mine,fm&model-file=mine.py")
    assert settings == Settings() and len(problems) == 2 and not Path("ran").exists()


def test_a_file_as_windows_saves_it_trains_without_being_named_twice(guide, cli):
    Path("My_FM.py").write_bytes(guide.fm.replace("\n", "\r\n").encode("utf-8-sig"))
    (run,) = json.loads(cli("train --model-file My_FM.py --seeds 1 --steps 20 --json").out)["runs"]
    assert (run["entry"], run["parameters"]) == ("my_fm", 416)


def test_a_call_that_never_ends_gives_other_pages_a_message_and_not_a_hang(mine, monkeypatch):
    mine()
    monkeypatch.setattr(seeded, "PATIENCE", 0.01)
    with ThreadPoolExecutor(1) as pool, seeded.Stream(0).in_use():
        with pytest.raises(UserError, match="endless loop"):
            pool.submit(create, "mine", [3, 4]).result()
        assert pool.submit(create, "fm", [3, 4]).result()
