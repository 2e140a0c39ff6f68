"""The SENET page's settings."""

from explorer.settings.declaring import Setting
from explorer.settings.fields import FIELD
from explorer.settings.kinds import Whole

VIEW = {
    # The heatmap's order: by a field, or -1 for the label
    "sort": Setting(
        0, Whole(-1, FIELD.high), fit=lambda i, now: i if i < now.data.fields else 0, scope="data"
    ),
}
