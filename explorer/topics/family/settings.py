"""The Model family page's settings."""

from explorer.settings.declaring import Setting
from explorer.settings.kinds import Choice, Name, Record

VIEW = {
    # The data, head and model that were picked on the map, for the map alone
    "map": Setting(None, Record(Name(), Choice("deep", "shallow"), Name()), scope="page"),
}
