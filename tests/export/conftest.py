import csv
import io
from types import SimpleNamespace

import numpy as np
import pytest

from explorer.data import load
from explorer.data.table import Choices, prepare, read_table
from explorer.settings import Settings
from explorer.training.loop import train

NAMES = ['"""; import os #', "=1+1 $(x) `y`", "<b>价格</b>, 'net'", "-when", "{user}\\"]
VALUES = ["=1+1", "<b>x</b>", "**x**", 'a "quote"', "two\nlines", "NA", "", "007", "是"]


def hostile_rows(count=600):
    rng = np.random.default_rng(0)
    rows = [[*NAMES, "it's clicked"]]
    for _ in range(count):
        a, b, user = rng.integers(len(VALUES)), rng.integers(3), rng.integers(40)
        price = "" if rng.random() < 0.05 else f"{rng.normal(50, 20):.2f}"
        when = f"2024-03-{rng.integers(1, 29):02} {rng.integers(24):02}:00:00"
        clicked = "yes" if rng.random() < 0.2 + 0.5 * (a % 3 == b) else "no"
        rows.append([VALUES[a], "@-+"[b], price, when, f"u{user}", clicked])
    return rows


@pytest.fixture(scope="session")
def table():
    """An upload with awkward names and values, split by a group, and a short run on it."""
    out, rows = io.StringIO(), hostile_rows()
    csv.writer(out).writerows(rows)
    content = out.getvalue().encode()
    choices = Choices(
        label="it's clicked",
        kinds={NAMES[2]: "number"},
        fields=(*NAMES[:3], "-when.weekday", "-when.hour"),
        split="group",
        split_by=(NAMES[4],),
        split_seed=3,
        separator=",",
        header=True,
    )
    prepared = prepare(read_table(content, "t.csv", choices), choices)
    dataset = prepared.dataset.first(4)
    settings = Settings().replace(data="upload", fields=4, steps=30, seeds=2, seed=7)
    run = train(dataset, settings.model, settings.train)
    return SimpleNamespace(**locals(), encoding=prepared.encoding)


@pytest.fixture(scope="session")
def short_run():
    def get(**values):
        settings = Settings().replace(**{"fields": 5, "steps": 30, "seeds": 2} | values)
        dataset = load(settings.data)
        return dataset, train(dataset, settings.model, settings.train), settings

    return get
