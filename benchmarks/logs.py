"""Made-up click logs with big id fields, as a user would bring them."""

import numpy as np

from explorer.data import UPLOAD
from explorer.data.dataset import Column, Dataset, encode, split_in_order


def click_log(rows: int, ids: int, alone: float, together: float, seed: int = 0) -> Dataset:
    """A user and an item, each one of `ids`, and four small fields.

    `alone` is the standard deviation, in logits, of each id's own effect. `together` is that of
    each of two pairs, user × topic and item × device.
    """
    rng = np.random.default_rng(seed)
    sizes = {"user": ids, "item": ids, "topic": 12, "device": 6, "hour": 24, "site": 30}
    x = {name: rng.integers(size, size=rows) for name, size in sizes.items()}
    logit = np.full(rows, -1.2)
    for name, size in sizes.items():
        logit += rng.normal(0, alone if size == ids else 0.2, size)[x[name]]
    for pair in ("user", "topic"), ("item", "device"):
        left, right = (rng.normal(size=(sizes[name], 2))[x[name]] for name in pair)
        logit += together * (left * right).sum(axis=1) / 2**0.5
    clicks = rng.random(rows) < 1 / (1 + np.exp(-logit))
    columns = [Column(name, [str(k) for k in range(sizes[name])], x[name]) for name in sizes]
    return encode(UPLOAD, columns, clicks, split_in_order(np.arange(rows)), private=True)
