"""The Probe page's settings."""

from explorer.settings.declaring import Setting
from explorer.settings.fields import FIELD, PAIR, is_pair, one_per_field
from explorer.settings.kinds import ListOf, Name, Real, Record

VIEW = {
    "versus": Setting("tfnet", Name()),  # the model that Pairs shows beside the chosen one
    # (field, value) for each SENET gate that is pinned
    "pin": Setting(
        (), ListOf(Record(FIELD, Real(0, 2)), 0, 8), fit=one_per_field, scope="data", shelved=True
    ),
    "close": Setting(
        (),
        ListOf(PAIR, 0, 12),
        fit=lambda pairs, now: tuple(dict.fromkeys(one for one in pairs if is_pair(one, now))),
        scope="data",
        shelved=True,
    ),
}
