"""Which runs `ctr-explorer bake` trains: those of the default views and of the decks."""

from explorer.analysis import textbook
from explorer.analysis.comparison import requests_of
from explorer.course import family, gain
from explorer.course.lecture import NUMBERED
from explorer.course.start import STEPS
from explorer.settings import Settings
from explorer.training.request import Request


def requests() -> list[Request]:
    default = Settings()
    views = default.replace(lineup=(*default.view.lineup, "fibinet.relu"))
    wanted = [
        *requests_of(views),
        *(r for beat in (*NUMBERED.values(), *STEPS) for r in beat.requests()),
    ]
    wanted += [request for own in gain.requests().values() for request in own]
    wanted += family.every_request()
    wanted += textbook.requests()
    return list({request.key: request for request in wanted}.values())
