from itertools import product

import numpy as np
import pytest
import torch

from explorer.analysis.value_tables import Cells, traced_tables, true_table
from explorer.data import load
from explorer.data.dataset import Column, all_pairs, encode, split_in_order
from explorer.layers.versions import Versions, as_ids
from explorer.models import build
from explorer.settings import Settings


def uneven(*counts):
    """The last value but one is the commonest, and those before it are ever rarer."""
    rng = np.random.default_rng(0)
    columns = [
        Column(f"f{n}", [f"v{k}" for k in range(count)], count - 1 - rng.zipf(1.3, 9000) % count)
        for n, count in enumerate(counts)
    ]
    return encode("upload", columns, rng.random(9000) < 0.3, split_in_order(np.arange(9000)))


def traced_table(models, cells, around, look):
    """[version, left, right, ...] From whole traces, with the other fields as in `around`."""
    ids = as_ids(cells.impressions(around))
    found = models.each(lambda model: look(model.trace(ids))).numpy()
    return found.reshape(len(found), *cells.shape, *found.shape[2:])


def test_a_field_of_many_values_shows_its_commonest():
    dataset = uneven(300, 3)
    cells = Cells.of(dataset, (0, 1), most=4)
    assert [dataset.fields[0].values[k] for k in cells.left] == ["v295", "v296", "v297", "v298"]
    assert cells.right.tolist() == [0, 1, 2]


def test_each_cell_is_the_trace_of_its_two_values_among_the_others():
    dataset, around = uneven(30, 4, 3), np.array([1, 2, 0])
    model, cells = build(dataset.sizes, Settings().model, 0), Cells.of(dataset, (0, 2), 5)
    [table] = traced_table(Versions(model), cells, around, lambda trace: trace.logit)
    for (r, a), (c, b) in product(enumerate(cells.left), enumerate(cells.right)):
        assert table[r, c] == pytest.approx(model(torch.tensor([[a, 2, b]])).item(), abs=1e-6)


@pytest.mark.parametrize("counts", [(3, 9), (30, 2, 5, 4, 1, 6)])
def test_all_pairs_at_once_are_each_pair_by_itself(counts):
    dataset = uneven(*counts)
    models = Versions(build(dataset.sizes, Settings().model.replace(model="fm"), 0))
    tables = traced_tables(models, dataset, 5, lambda trace: trace.dots)
    for place, pair in enumerate(all_pairs(len(counts))):
        cells, around = Cells.of(dataset, pair, 5), np.zeros(len(counts), int)
        alone = traced_table(models, cells, around, lambda trace: trace.dots)[..., place]
        together = tables[:, place]
        assert together[~np.isnan(together)] == pytest.approx(alone.ravel(), abs=1e-7)


def test_the_true_table_is_what_was_planted_and_real_data_has_none():
    dataset = load(Settings().replace(rows=200).data)
    assert true_table(dataset, Cells.of(dataset, (0, 1))) == pytest.approx(
        dataset.truth.terms[0, 1]
    )
    assert not true_table(dataset, Cells.of(dataset, (0, 2))).any()
    table = uneven(3, 3)
    assert true_table(table, Cells.of(table, (0, 1))) is None
