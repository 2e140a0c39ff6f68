"""The Embeddings page's settings."""

from explorer.settings.declaring import Setting
from explorer.settings.fields import FIELD, if_present
from explorer.settings.kinds import Record, Whole

VIEW = {
    # Whose values are the points
    "field": Setting(0, FIELD, fit=lambda i, now: if_present(i, now) or 0, scope="data"),
    # (field, id) of the one that is compared with its neighbours
    "point": Setting(
        None,
        Record(FIELD, Whole(0, 32_767)),
        fit=lambda point, now: point if point and point[0] < now.data.fields else None,
        scope="data",
    ),
    # The field by which their click rates are split. None: the one that best tells them apart
    "rates_by": Setting(None, FIELD, fit=if_present, scope="data"),
}
