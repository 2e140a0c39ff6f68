"""The Parameters page's settings."""

from typing import Any

from explorer.settings.declaring import Setting
from explorer.settings.kinds import Switch, Whole

# The size of FiBiNet's paper's model for Criteo's click log. V is round: it depends on pooling.
CRITEO: dict[str, Any] = {"fields": 39, "dim": 10, "hidden": (400, 400, 400), "values": 1_000_000}

VIEW = {
    "values": Setting(None, Whole(1, 10**10)),  # V to count with; None: the data's
    "criteo": Setting(False, Switch()),  # count at CRITEO's sizes
    "formulas": Setting(False, Switch()),  # the chosen model's, in place of the table
}
