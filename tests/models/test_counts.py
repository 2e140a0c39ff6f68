from dataclasses import replace

import pytest
from hypothesis import given

from explorer.models import build
from explorer.models.counts import count
from explorer.models.fibinet.settings import SHARING
from explorer.settings import ModelSettings
from tests.models.test_common import ANY_SETTINGS, SIZES, quick


@pytest.mark.parametrize("name", ["fibinet", "tfnet"])
@quick
@given(SIZES, ANY_SETTINGS)
def test_each_part_is_counted_under_its_own_name(name, sizes, chosen):
    chosen, built = replace(chosen, model=name), {}
    for path, parameter in build(sizes, chosen).named_parameters():
        module = path.partition(".")[0]
        part = {"gated_bilinear": "bilinear", "deep": "head"}.get(module, module)
        built[part] = built.get(part, 0) + parameter.numel()
    assert {part: f.value for part, f in count(len(sizes), sum(sizes), chosen).items()} == built


def test_a_criteo_sized_model_is_counted_without_being_built():
    criteo = ModelSettings(dim=10, hidden=(400,))
    parts = [count(39, 10**9, replace(criteo, sharing=sharing)) for sharing in SHARING]
    assert [part["bilinear"].value for part in parts] == [100, 3_900, 74_100]
    assert parts[0]["head"].value == 5_928_000 + 400 + 400 + 1
    assert parts[0]["embedding"].value == 10**10
    assert parts[1]["bilinear"] == ("F·d²", "39·10²", 3_900)
