"""FiBiNet's settings. The preset `paper` follows its authors' code."""

from explorer.settings.declaring import Setting
from explorer.settings.kinds import Choice, Real, Switch, Whole

SHARING = ("all", "each", "interaction")
_RATIOS = {
    "data": "switch",
    "head": "shallow",
    "lineup": ("fibinet", "fibinet.no-senet"),
    "sweep_values": (1, 2, 4, 8),
}
# With the deep head the modes tie on few rows, since the head overfits first.
_MODES = {
    "head": "shallow",
    "lineup": tuple(f"fibinet.{mode}" for mode in SHARING),
    "sweep": "rows",
    "sweep_rows": (2_000, 8_000, 28_000),
}

MODEL = {
    "ratio": Setting(2, Whole(1, 8), symbol="r", presets={"paper": 3}, sweeps={"ratio": _RATIOS}),
    "sharing": Setting(
        "all",
        Choice(*SHARING),
        mode=True,
        sweeps={
            "sharing-helps": _MODES | {"data": "one-shared-rule"},
            "sharing-hurts": _MODES | {"data": "every-pair-differs"},
        },
    ),
    "senet": Setting(True, Switch(), variants={"no-senet": False}),
    # Which paths learn W: both, only the gated one, or neither. The others keep the identity.
    "bilinear": Setting(True, Switch("gated"), variants={"no-w": False, "gated-w": "gated"}),
    "gate": Setting(
        "sigmoid",
        Choice("sigmoid", "relu"),
        term="relu",
        variants={"sigmoid": "sigmoid", "relu": "relu"},
        presets={"paper": "relu"},
    ),
    "senet_bias": Setting(True, Switch(), presets={"paper": False}),
    "senet_start": Setting(0.5, Real(0.0, 2.0), in_sidebar=False),  # of SENET's hidden biases
    "shared_w": Setting(True, Switch(), presets={"paper": False}),  # for the plain and gated paths
    "linear": Setting(False, Switch(), presets={"paper": True}),
}
