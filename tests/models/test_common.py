"""What must hold for every model that is found in explorer/models.

tests/training, tests/export and tests/test_text.py also run on each of them: a seed alone and among
others, the export against the app, saving and opening, and both languages.
"""

from dataclasses import replace
from itertools import product
from unittest.mock import patch

import numpy as np
import pytest
import torch
from hypothesis import example, given, settings
from hypothesis import strategies as st
from torch.testing import assert_close

from explorer.data import load
from explorer.draw.scene.pictures import pictures
from explorer.layers.backprop import FEW_OUTPUTS, Backprop
from explorer.layers.base import Edits
from explorer.layers.randomness import Rng
from explorer.layers.stacked import Rngs, plain_layout
from explorer.layers.versions import Versions
from explorer.models import MODELS, build, create
from explorer.models.counts import PARTS, count, total
from explorer.models.fibinet.settings import SHARING
from explorer.settings import (
    KIND,
    SETTINGS,
    SYMBOLS,
    DataSettings,
    ModelSettings,
    Settings,
    TrainSettings,
)
from explorer.settings.declaring import key_of, word_keys
from explorer.settings.kinds import Choice, Real, Whole
from explorer.text import LANGUAGES, Text
from explorer.training.loop import train
from explorer.training.options import read_link, write_settings
from explorer.training.run import RunKey
from explorer.training.trainable import trainable


def any_value(kind):
    """Of a model's setting, at a size that is quick to build."""
    match kind:
        case Choice():
            return st.sampled_from(kind.options).map(kind.read)
        case Whole():
            return st.integers(kind.low, min(kind.high, kind.low + 7))
        case Real():
            return st.sampled_from([kind.low, (2 * kind.low + kind.high) / 3])
    return st.lists(any_value(kind.item), min_size=kind.least, max_size=kind.most).map(tuple)


def every_mix(*names):
    positions = (map(KIND[name].read, KIND[name].options) for name in names)
    return [dict(zip(names, values, strict=True)) for values in product(*positions)]


SWITCHES = every_mix("senet_bias", "shared_w", "linear", "senet", "bilinear")
OF_MODELS = [name for name in ModelSettings().as_dict() if name != "model"]
ANY_SETTINGS = st.builds(ModelSettings, **{name: any_value(KIND[name]) for name in OF_MODELS})
SIZES = st.lists(st.integers(1, 9), min_size=2, max_size=9)
SEEDS, ROWS = (3, 8), 7
quick = settings(max_examples=40, derandomize=True, deadline=None, database=None)
every_model = pytest.mark.parametrize("name", MODELS)
every_twin = pytest.mark.parametrize("name", [name for name in MODELS if MODELS[name].fast])


@every_model
@quick
@given(SIZES, ANY_SETTINGS)
@example([1, 1], ModelSettings(dim=1, ratio=8))
def test_formulas_count_what_is_built(name, sizes, chosen):
    chosen = replace(chosen, model=name)
    built = sum(p.numel() for p in build(sizes, chosen).parameters())
    assert total(len(sizes), sum(sizes), chosen) == built
    assert set(count(len(sizes), sum(sizes), chosen)) <= set(PARTS)


@every_twin
@quick
@given(SIZES, ANY_SETTINGS)
def test_the_fast_twin_starts_from_the_plain_models_weights(name, sizes, chosen):
    chosen = replace(chosen, model=name)
    fast = trainable(sizes, chosen, SEEDS).state()
    for k, seed in enumerate(SEEDS):
        own = {key: torch.tensor(array[k]) for key, array in fast.items()}
        assert_close(own, dict(build(sizes, chosen, seed).state_dict()), rtol=0, atol=0)


@every_twin
@quick
@given(SIZES, ANY_SETTINGS, st.booleans())
@example([3, 4, 2], ModelSettings(dim=8, slices=3), True)
@example([3, 4, 2], ModelSettings(hidden=(FEW_OUTPUTS + 1,)), True)
def test_the_fast_twin_has_the_plain_models_logits_and_gradients(name, sizes, chosen, training):
    assert_twins_agree(sizes, replace(chosen, model=name), training)


@pytest.mark.parametrize("sharing", SHARING)
@pytest.mark.parametrize("head", ["deep", "shallow"])
@pytest.mark.parametrize("gate", ["sigmoid", "relu"])
def test_fibinets_backward_pass_holds_for_every_mix_of_its_switches(sharing, head, gate):
    chosen = ModelSettings(sharing=sharing, head=head, gate=gate, dim=3, hidden=(6, 5), ratio=1)
    for switches in SWITCHES:
        assert_twins_agree([3, 4, 2, 5], replace(chosen, **switches), training=True)


def assert_twins_agree(sizes, chosen, training):
    rng, masks, kept = np.random.default_rng(0), [], Rngs.kept
    fast = trainable(sizes, chosen, SEEDS).double().train(training)
    for key, array in fast.state().items():  # no zero bias or unit gate is left to hide a fault
        array[:] = rng.uniform(0.2 if "variance" in key else -1, 1, array.shape)
    before = {key: array.copy() for key, array in fast.state().items()}
    x = torch.tensor(np.stack([rng.integers(n, size=(len(SEEDS), ROWS)) for n in sizes], axis=1))
    with patch.object(Rngs, "kept", lambda *given: masks.append(kept(*given)) or masks[-1]):
        logits, gradients = stepped(fast, x)
    gradients, after = plain_layout(gradients), fast.state()

    for k in range(len(SEEDS)):
        plain = build(sizes, chosen).double().train(training)
        plain.load_state_dict({key: torch.tensor(array[k]) for key, array in before.items()})
        with dropping([torch.tensor(mask[k].T) for mask in masks]):
            own_logits, own_gradients = stepped(plain, x[k].T)
        assert_close(own_logits, logits[k])
        of_seed = {key: array[k] for key, array in gradients.items()}
        assert_close(own_gradients, of_seed, rtol=1e-6, atol=1e-6)
        for key, tensor in plain.state_dict().items():
            assert_close(tensor.numpy(), after[key][k])


def dropping(masks):
    """A plain model draws its dropout otherwise than its twin, so it is given the twin's."""
    return patch.object(Rng, "dropout", lambda _, x, rate: x * masks.pop(0) / (1 - rate))


def stepped(model, ids):
    """The logits and the gradients, after all that a step of training asks of a model."""
    for module in model.modules():  # a fixed identity is no parameter, so `double` passes it by
        if isinstance(weight := vars(module).get("weight"), torch.Tensor):
            module.weight = weight.double()
    if isinstance(model, Backprop):
        seen = []
        gradients = model.backprop(ids.numpy(), lambda z: seen.append(z.copy()) or np.cos(z), 0.3)
        logits = torch.tensor(seen[0])
    else:
        logits = model(ids)
        (logits.sin().sum() + (model.penalty(0.3) or 0)).backward()
        gradients = {key: p.grad.numpy() for key, p in model.named_parameters()}
    model.constrain()
    return logits.detach(), gradients


@every_model
def test_a_model_without_a_twin_trains_to_the_same_curves(name, monkeypatch):
    dataset = load(DataSettings(fields=4, rows=500))
    request = dataset, ModelSettings(name, dropout=0.0), TrainSettings(seeds=2, steps=12, l2=20.0)
    fast = train(*request)
    monkeypatch.setitem(MODELS, name, replace(MODELS[name], fast=None))
    plain = train(*request)
    np.testing.assert_allclose(plain.curves.valid_loss, fast.curves.valid_loss, atol=2e-3)
    x = dataset.test.x[:, :50]
    np.testing.assert_allclose(plain.models().predict(x), plain.test_logits[:, :50], atol=0.01)


@every_model
def test_create_gives_an_ordinary_module_whose_rows_do_not_meet(name):
    model, ids = create(name, sizes=[12, 7, 30], seed=1), torch.tensor([[11, 6, 29], [0, 1, 2]])
    logits = model(ids)
    assert isinstance(model, torch.nn.Module) and logits.shape == (2,)
    assert model.trace(ids)._fields[-1] == "logit"
    assert_close(model(ids[1:]), logits[1:])
    assert_close(create(name, [12, 7, 30], seed=1)(ids), logits)
    assert not torch.equal(create(name, [12, 7, 30], seed=2)(ids), logits)


@every_model
def test_no_model_touches_pytorchs_global_generator(name):
    before = torch.get_rng_state()
    create(name, [3, 3]).train()(torch.tensor([[0, 1], [2, 0]]))
    assert torch.equal(torch.get_rng_state(), before)


@pytest.mark.parametrize(
    ("model", "options", "cause"),
    [
        ("svm", {}, "fibinet"),
        ("fibinet", {"sharing": "some"}, "sharing"),
        ("fibinet", {"head": "Wide"}, "head"),
        ("fm", {"dim": 0}, "dim"),
        ("fm", {"size": 4}, "size"),
    ],
)
def test_create_names_what_is_wrong(model, options, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        create(model, [3, 3], **options)


def test_each_version_keeps_its_own_weights_in_a_trace():
    chosen = ModelSettings("tfnet")
    weights = trainable([3] * 3, chosen, SEEDS).state()
    weights["tensor.control"][1] = 0.5
    trace = Versions(build([3] * 3, chosen), weights).trace(np.zeros((3, 4), int))
    assert trace.tensor.control.tolist() == [[1] * 3, [0.5] * 3]
    assert trace.tensor.scores.shape == (2, 4, 3, chosen.slices)


@every_model
@pytest.mark.parametrize("lang", LANGUAGES)
def test_all_that_a_card_names_has_its_words(name, lang):
    card = MODELS[name]
    keys = [f"terms.{term}.{part}" for term in pictures(name).terms for part in ("name", "means")]
    for part in card.formulas(ModelSettings(name)):
        keys += [f"parameters.part.{part}", f"cli.part.{part}"]
    keys += [key for setting in card.reads for key in word_keys(setting, SETTINGS[setting])]
    if card.lineage:
        parts = ("about", "idea", "differs") if card.lineage.parent else ("about",)
        keys += [f"family.model.{name}.{part}" for part in parts]
    assert [key for key in keys if key not in Text(lang)] == []


@every_model
def test_a_model_honours_the_edits_that_its_card_offers_and_no_others(name):
    model, ids = create(name, [3] * 4), torch.tensor([[0, 1, 2, 0]])
    edits = {"gates": ((0, 2.0),), "pairs": (0,), "slices": (0,)}
    felt = {kind for kind, one in edits.items() if model(ids, Edits(**{kind: one})) != model(ids)}
    assert felt == set(MODELS[name].edits)


@pytest.mark.parametrize("setting", SYMBOLS)
def test_a_models_size_reaches_the_link_and_renames_only_its_runs(setting):
    dataset, kind, key = load(DataSettings(rows=200)), KIND[setting], key_of(setting)
    chosen, problems = read_link(f"{key}={kind.high}")
    assert (chosen.get(setting), problems) == (kind.high, [])
    assert write_settings(chosen) == {key: str(kind.high)}
    assert chosen.replace(**{setting: SETTINGS[setting].default}) == Settings()
    assert read_link(f"{key}={kind.high + 1}")[1]
    for name, card in MODELS.items():
        models = chosen.model.replace(model=name), ModelSettings(name)
        names = {RunKey.of(dataset, model, TrainSettings()).name for model in models}
        assert len(names) == 1 + (setting in card.reads)


def test_no_two_models_look_alike_or_share_a_place():
    looks = [
        look for one in map(pictures, MODELS) for look in one.mode_looks.values() or [one.look]
    ]
    assert len(set(looks)) == len(looks)
    assert len({card.place for card in MODELS.values()}) == len(MODELS)
