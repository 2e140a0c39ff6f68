import numpy as np
import pytest

from explorer.layers.backprop import product


@pytest.mark.parametrize(
    ("outputs", "inputs", "batch"),
    [(32, 224, 256), (224, 32, 512), (32, 896, 256), (32, 224, 200), (4, 8, 256), (512, 4096, 3)],
)
def test_a_product_in_blocks_is_the_whole_product(outputs, inputs, batch):
    random = np.random.default_rng(0)
    w, x = random.normal(size=(2, inputs, outputs)).mT, random.normal(size=(2, inputs, batch))
    np.testing.assert_allclose(product(w, x), w @ x, atol=1e-9)
