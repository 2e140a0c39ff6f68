import numpy as np
import pytest

from explorer.topics.family.morph import morph, stops


def test_the_worked_numbers():
    found = stops(np.array([1.0, 2]), np.array([3.0, -1]), np.array([[1.0, 2], [3, 4]]))
    assert [(s.name, s.output.tolist(), s.parameters.value) for s in found] == [
        ("dot", [1], 0),
        ("identity", [3, -2], 0),
        ("between", [12, -6], 4),
        ("learned", [21, -10], 4),
        ("slice", [11], 4),
        ("slices", [21, -10], 8),
    ]
    assert found[-1].matrices.tolist() == [[[1, 0], [3, 0]], [[0, 2], [0, 4]]]


@pytest.mark.parametrize(
    "options",
    [{}, {"sharing": "each", "dim": 1}, {"sharing": "interaction", "dim": 5}, {"bilinear": "off"}],
)
def test_the_stops_meet_the_trained_layer(trained, options):
    run, dataset = trained(fields=4, steps=20, slices=2, seeds=2, **options)
    row = dataset.test.x[:, 5]
    left, right, found = morph(run.models()[0], run.key.model, row, (1, 3), blends=(0.25, 0.75))
    dot, identity, quarter, _, learned, one, many = (stop.output for stop in found)
    real = run.models().trace(row[:, None]).plain.pairs[0, 0, 4].numpy()
    for output, expected in [
        (dot, [left @ right]),
        (identity, left * right),
        (quarter, 0.75 * left * right + 0.25 * real),
        (learned, real),
        (one, [real.sum()]),
        (many, real),
    ]:
        assert output == pytest.approx(np.array(expected), abs=1e-6)
