"""The Bilinear page's settings."""

from math import sqrt

from explorer.settings.declaring import Setting
from explorer.settings.kinds import ListOf, Real, Switch, Whole

MOST_TYPED = 4  # the largest d of the calculator
EXAMPLE = (1, 2, 3, -1, 1, 2, 3, 4)

VIEW = {
    # The calculator's e_i, then e_j, then W by rows: d + d + d² numbers
    "typed": Setting(
        EXAMPLE,
        ListOf(Real(-99, 99), 3, MOST_TYPED * (MOST_TYPED + 2)),
        fit=lambda typed, _: typed if sqrt(len(typed) + 1).is_integer() else EXAMPLE,
    ),
    "in_values": Setting(False, Switch()),  # Matrices shows each pair as a table of its values
    "turned": Setting(True, Switch()),  # Why W? draws the first field's points after W
    "followed": Setting(0, Whole(0, 11), scope="data"),  # which of those points has the arrow
}
