"""A column in memory: its distinct texts once, and a small code for each row."""

from typing import NamedTuple

import numpy as np
import pandas as pd


class Cells(NamedTuple):
    """Row r holds `texts[codes[r]]`. Every text is held by some row."""

    name: str
    texts: pd.Series
    codes: np.ndarray

    @property
    def counts(self) -> np.ndarray:
        return np.bincount(self.codes, minlength=len(self.texts))

    def take(self, rows: np.ndarray | slice) -> "Cells":
        codes, used = pd.factorize(self.codes[rows])
        small = codes.astype(np.min_scalar_type(codes.max(initial=0)))
        return Cells(self.name, self.texts.take(used).reset_index(drop=True), small)
