"""The Overview's settings."""

from explorer.settings.declaring import Setting
from explorer.settings.kinds import Switch

VIEW = {
    # The diagram's numbers and its ways to the code. None: see draw/scene/overview.py
    "arithmetic": Setting(None, Switch(), scope="page"),
}
