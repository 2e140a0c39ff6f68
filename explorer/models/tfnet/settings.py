"""TFNet's settings."""

from explorer.settings.declaring import Setting
from explorer.settings.kinds import ListOf, Whole

MOST_SLICES = 16
_SLICE = Whole(0, MOST_SLICES - 1)
_COUNTS = {
    "data": "every-pair-differs",
    "lineup": ("tfnet.shallow", "tfnet.deep"),
    "sweep_values": (1, 2, 4, 8),
}

MODEL = {
    "slices": Setting(
        4, Whole(1, MOST_SLICES), symbol="m", term="slice", sweeps={"slices": _COUNTS}
    )
}
VIEW = {
    "slice": Setting(0, _SLICE, fit=lambda k, now: k if k < now.model.slices else 0),  # it is open
    "silence": Setting(
        (),
        ListOf(_SLICE, 0, MOST_SLICES),
        fit=lambda ks, now: tuple(dict.fromkeys(k for k in ks if k < now.model.slices)),
        shelved=True,
    ),
}
