from dataclasses import replace

import pytest
import torch
from hypothesis import example, given, settings
from hypothesis import strategies as st

from explorer.models import MODELS, build, essential
from explorer.models.counts import PARTS, count, total
from explorer.settings import SHARING, ModelSettings

ANY_SETTINGS = st.builds(
    ModelSettings,
    dim=st.integers(1, 6),
    ratio=st.integers(1, 8),
    slices=st.integers(1, 5),
    sharing=st.sampled_from(SHARING),
    head=st.sampled_from(["deep", "shallow"]),
    hidden=st.lists(st.integers(1, 9), min_size=1, max_size=6).map(tuple),
    gate=st.sampled_from(["sigmoid", "relu"]),
    **dict.fromkeys(["senet_bias", "shared_w", "linear", "senet", "bilinear"], st.booleans()),
)
SIZES = st.lists(st.integers(1, 9), min_size=2, max_size=9)
quick = settings(max_examples=60, derandomize=True, deadline=None, database=None)


@pytest.mark.parametrize("name", MODELS)
@quick
@given(SIZES, ANY_SETTINGS)
@example([1, 1], ModelSettings(dim=1, ratio=8))
def test_formulas_count_what_is_built(name, sizes, chosen):
    chosen = replace(chosen, model=name)
    model = build(sizes, chosen, [0])
    assert total(len(sizes), sum(sizes), chosen) == sum(p.numel() for p in model.parameters())
    assert set(count(len(sizes), sum(sizes), chosen)) <= set(PARTS)


@pytest.mark.parametrize("name", ["fibinet", "tfnet"])
@quick
@given(SIZES, ANY_SETTINGS)
def test_each_part_is_counted_under_its_own_name(name, sizes, chosen):
    chosen, built = replace(chosen, model=name), {}
    for path, parameter in build(sizes, chosen, [0]).named_parameters():
        module = path.partition(".")[0]
        part = {"gated_bilinear": "bilinear", "deep": "head"}.get(module, module)
        built[part] = built.get(part, 0) + parameter.numel()
    assert {part: f.value for part, f in count(len(sizes), sum(sizes), chosen).items()} == built


@pytest.mark.parametrize("name", MODELS)
@settings(quick, max_examples=20)
@given(ANY_SETTINGS)
def test_settings_that_a_model_does_not_read_change_nothing(name, chosen):
    chosen, x = replace(chosen, model=name), torch.tensor([[[0, 1], [2, 0], [1, 1], [0, 2]]])
    assert torch.equal(build([3] * 4, chosen, [0])(x), build([3] * 4, essential(chosen), [0])(x))


def test_a_criteo_sized_model_is_counted_without_being_built():
    criteo = ModelSettings(dim=10, hidden=(400,))
    parts = [count(39, 10**9, replace(criteo, sharing=sharing)) for sharing in SHARING]
    assert [part["bilinear"].value for part in parts] == [100, 3_900, 74_100]
    assert parts[0]["head"].value == 5_928_000 + 400 + 400 + 1
    assert parts[0]["embedding"].value == 10**10
    assert parts[1]["bilinear"] == ("F·d²", "39·10²", 3_900)
