import re

import pytest

from explorer.text import Text
from explorer.topics.bilinear.calculator import calculator


@pytest.mark.parametrize(
    ("numbers", "result"),
    [
        ((99, 97, 93, 1, 98, 0, 99, 0), "1795365"),
        ((0.01, 0, 0.01, 1, 0.02, 0, 0, 0), "2e−6"),
        ((0.1, 0.3, 5, 1, 3, 0, -1, 0), "0"),
    ],
)
def test_a_result_is_printed_whole_however_large_or_small(numbers, result):
    figure = calculator(Text(), numbers, None)
    assert re.findall('data-name="p_ij">([^<]*)', figure.sheet().html)[0] == result
    assert f"({result}, " in figure.summary
