"""Which runs `ctr-explorer bake` trains: those of the default views and of the lecture."""

from explorer.analysis.comparison import lineup
from explorer.course.lecture import BEATS
from explorer.data import load
from explorer.settings import Settings
from explorer.training.request import Request


def requests() -> list[Request]:
    default = Settings()
    views = default.replace(lineup=(*default.view.lineup, "fibinet.relu"))
    wanted = [*lineup(load(views.data), views), *(r for beat in BEATS for r in beat.requests())]
    return list({request.key: request for request in wanted}.values())
