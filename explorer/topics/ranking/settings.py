"""The Ranking page's settings."""

from explorer.settings.declaring import Setting
from explorer.settings.fields import FIELD, if_present
from explorer.settings.kinds import Choice, ListOf, Real, Record, Whole

TRAININGS = ("all", "thinned", "corrected")

VIEW = {
    # Which auction is shown. In the default market, this one's best ad has neither the highest
    # bid nor the highest chance.
    "visitor": Setting(892, Whole(0, 4_999), scope="data"),
    # (place among the five ads, dollars) written over that auction's bids
    "bids": Setting((), ListOf(Record(Whole(0, 4), Real(0.1, 100.0)), 0, 5), scope="data"),
    "auc_as": Setting("pairs", Choice("pairs", "threshold", "users")),
    "drawn": Setting(1, Whole(0, 999_999), scope="page"),  # pairs
    "threshold": Setting(24, Whole(0, 40), scope="page"),  # an edge of the heaps' bins
    # The field that tells users apart. None: the split's groups, or a field that is named so
    "users": Setting(None, FIELD, fit=if_present, scope="data"),
    # How far the story of thinning has gone. None: as the training settings say
    "trained_on": Setting(None, Choice(*TRAININGS), scope="page"),
    "ids": Setting(None, FIELD, fit=if_present, scope="data"),  # None: the field with the most
    "passes": Setting(5, Whole(2, 20)),
    "penalty": Setting(30, Whole(1, 1_000)),
}
