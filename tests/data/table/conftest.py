"""A small click log that the tests save in many ways, and the real files where they are at hand."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from explorer.data.table import read_table
from explorer.settings.limits import VARIABLE

REAL = Path(__file__).resolve().parents[4] / "shared" / "data"


@pytest.fixture(autouse=True)
def shared_host(monkeypatch):
    monkeypatch.delenv(VARIABLE, raising=False)


@pytest.fixture
def real_file():
    def read(name):
        if not (REAL / name).exists():
            pytest.skip(f"the public file {name} is not in {REAL}")
        return (REAL / name).read_bytes()

    return read


@pytest.fixture
def log(clean_log):
    return clean_log.copy()


@pytest.fixture(scope="session")
def clean_log():
    """400 rows. Phones click far more often than the rest."""
    random, rows = np.random.default_rng(0), 400
    device = random.choice(["phone", "tablet", "pc", ""], rows)
    minutes = pd.to_timedelta(random.integers(0, 200_000, rows), unit="min")
    return pd.DataFrame(
        {
            "row": np.arange(rows) + 1,
            "user_id": random.integers(1000, 1040, rows),
            "city": random.choice(["Zürich", "São Paulo", "New York, NY", "Köln"], rows),
            "device": device,
            "price": random.uniform(1, 3000, rows).round(2),
            "when": pd.Timestamp("2024-01-01") + minutes,
            "clicked": (random.random(rows) < np.where(device == "phone", 0.8, 0.2)).astype(int),
        }
    )


@pytest.fixture(scope="session")
def table_of():
    return lambda frame, **how: read_table(frame.to_csv(index=False, **how).encode(), "log.csv")
