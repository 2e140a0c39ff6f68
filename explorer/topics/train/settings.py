"""Train's settings."""

from explorer.settings.declaring import Setting
from explorer.settings.kinds import Choice

COSTS = ("parameters", "multiply-adds", "megabytes")

VIEW = {"against": Setting(COSTS[0], Choice(*COSTS))}  # the cost on the Size chart's axis
