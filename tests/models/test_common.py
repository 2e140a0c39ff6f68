"""What must hold for every model that is found in explorer/models.

tests/training, tests/export and tests/test_text.py also run on each of them: a seed alone and among
others, the export against the app, saving and opening, and both languages.
"""

import tomllib
from dataclasses import fields, replace

import numpy as np
import pytest
import torch
from hypothesis import example, given, settings
from hypothesis import strategies as st
from torch.testing import assert_close

from explorer.data import load
from explorer.layers.base import Edits
from explorer.layers.stacked import plain_layout
from explorer.models import MODELS, build, create
from explorer.models.counts import PARTS, count, total
from explorer.options import read_link, write_settings
from explorer.paths import MODEL_FOLDERS
from explorer.scene.versions import Versions
from explorer.settings import (
    OWN,
    SHARING,
    DataSettings,
    ModelSettings,
    Settings,
    TrainSettings,
    ViewSettings,
    key_of,
)
from explorer.text import LANGUAGES, Text
from explorer.training.loop import train
from explorer.training.run import RunKey
from explorer.training.trainable import trainable

ANY_SETTINGS = st.builds(
    ModelSettings().replace,
    **{name: st.integers(own.low, own.high) for name, own in OWN.items()},
    dim=st.integers(1, 6),
    ratio=st.integers(1, 8),
    slices=st.integers(1, 5),
    sharing=st.sampled_from(SHARING),
    head=st.sampled_from(["deep", "shallow"]),
    hidden=st.lists(st.integers(1, 9), min_size=1, max_size=6).map(tuple),
    dropout=st.just(0.0),
    gate=st.sampled_from(["sigmoid", "relu"]),
    **dict.fromkeys(["senet_bias", "shared_w", "linear", "senet", "bilinear"], st.booleans()),
)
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
@example([3, 4, 2], ModelSettings(dim=8, slices=3, dropout=0.0), True)
def test_the_fast_twin_has_the_plain_models_logits_and_gradients(name, sizes, chosen, training):
    chosen, rng = replace(chosen, model=name), np.random.default_rng(0)
    fast = trainable(sizes, chosen, SEEDS).double().train(training)
    for key, array in fast.state().items():  # no zero bias or unit gate is left to hide a fault
        array[:] = rng.uniform(0.2 if "variance" in key else -1, 1, array.shape)
    before = {key: array.copy() for key, array in fast.state().items()}
    x = torch.tensor(np.stack([rng.integers(n, size=(len(SEEDS), ROWS)) for n in sizes], axis=1))
    logits = stepped(fast, x)
    gradients = plain_layout({key: p.grad.numpy() for key, p in fast.named_parameters()})
    after = fast.state()

    for k in range(len(SEEDS)):
        plain = build(sizes, chosen).double().train(training)
        plain.load_state_dict({key: torch.tensor(array[k]) for key, array in before.items()})
        assert_close(stepped(plain, x[k].T), logits[k])
        for key, parameter in plain.named_parameters():
            assert_close(parameter.grad.numpy(), gradients[key][k], rtol=1e-6, atol=1e-6)
        for key, tensor in plain.state_dict().items():
            assert_close(tensor.numpy(), after[key][k])


def stepped(model, ids):
    """The logits, after all that a step of training asks of a model."""
    for module in model.modules():  # a fixed identity is no parameter, so `double` passes it by
        if isinstance(weight := vars(module).get("weight"), torch.Tensor):
            module.weight = weight.double()
    logits = model(ids)
    (logits.sin().sum() + (model.penalty(0.3) or 0)).backward()
    model.constrain()
    return logits.detach()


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
    keys = [f"terms.{term}.{part}" for term in card.terms for part in ("name", "means")]
    for part in card.formulas(ModelSettings(name)):
        keys += [f"parameters.part.{part}", f"cli.part.{part}"]
    for setting in card.own_settings:
        keys += [
            f"options.sweep.{setting}",
            f"options.label.{setting}",
            f"cli.option.{key_of(setting)}",
        ]
        keys.append(f"parameters.symbol.{OWN[setting].symbol}")
    assert [key for key in keys if key not in Text(lang)] == []


@every_model
def test_a_model_honours_the_edits_that_its_card_offers_and_no_others(name):
    model, ids = create(name, [3] * 4), torch.tensor([[0, 1, 2, 0]])
    edits = {"gates": ((0, 2.0),), "pairs": (0,), "slices": (0,)}
    felt = {kind for kind, one in edits.items() if model(ids, Edits(**{kind: one})) != model(ids)}
    assert felt == set(MODELS[name].edits)


@pytest.mark.parametrize("setting", OWN)
def test_a_models_own_setting_reaches_the_link_and_renames_only_its_runs(setting):
    dataset, own, key = load(DataSettings(rows=200)), OWN[setting], key_of(setting)
    chosen, problems = read_link(f"{key}={own.high}")
    assert (chosen.get(setting), problems) == (own.high, [])
    assert write_settings(chosen) == {key: str(own.high)}
    assert chosen.replace(**{setting: own.default}) == Settings()
    assert read_link(f"{key}={own.high + 1}")[1]
    for name, card in MODELS.items():
        models = chosen.model.replace(model=name), ModelSettings(name)
        names = {RunKey.of(dataset, model, TrainSettings()).name for model in models}
        assert len(names) == 1 + (setting in card.reads)


def test_no_two_models_look_alike_or_share_a_place():
    looks = [look for card in MODELS.values() for look in card.mode_looks.values() or [card.look]]
    assert len(set(looks)) == len(looks)
    assert len({card.place for card in MODELS.values()}) == len(MODELS)


def test_no_two_folders_bring_the_same_setting():
    files = MODEL_FOLDERS.glob("*/settings.toml")
    names = [name for path in files for name in tomllib.loads(path.read_text("utf-8"))]
    groups = (DataSettings, ModelSettings, TrainSettings, ViewSettings)
    names += [one.name for group in groups for one in fields(group)]
    assert len(names) == len(set(names))
