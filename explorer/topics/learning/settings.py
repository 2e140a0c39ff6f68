"""The settings of How it learns. The step on screen is `frame`."""

from explorer.settings.declaring import Setting
from explorer.settings.kinds import Real, Whole

VIEW = {
    "sgd_rate": Setting(0.2, Real(0.01, 2.0)),
    # Which of the impression's four numbers has its push worked out
    "sgd_number": Setting(0, Whole(0, 3)),
}
