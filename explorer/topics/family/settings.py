"""The Model family page's settings."""

from explorer.settings.declaring import Setting
from explorer.settings.kinds import Choice, Name, Record, Whole

VIEW = {
    # The data, head and model that were picked on the map, for the map alone
    "map": Setting(None, Record(Name(), Choice("deep", "shallow"), Name()), scope="page"),
    # A table of assets/published.toml
    "published": Setting("bars", Choice("bars", "rivals", "sharing", "paths", "ablation", "sizes")),
    "stop": Setting(0, Whole(0, 5)),  # of the morph from FM to TFNet
}
