"""A view of the app, as a link names it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import cast
from urllib.parse import parse_qsl, urlencode, urlsplit

from explorer.course.settings import OF_COURSE
from explorer.data import UPLOAD, load
from explorer.data.names import Names
from explorer.draw.figure import Figure
from explorer.models.names import model_name
from explorer.settings import GROUP, Settings
from explorer.settings.declaring import key_of
from explorer.text import Text, UserError
from explorer.topics import FRONT, VIEWS, lacks_first_view, view_of
from explorer.topics.lessons import LESSONS
from explorer.topics.moved import MOVED
from explorer.topics.view import View, Viewing
from explorer.training import baked
from explorer.training.options import read_link, write_settings
from explorer.training.request import Request
from explorer.training.run import Digest, Run

UNPICTURED = ("lang", "stage", *OF_COURSE)  # settings that change no view's figure


@dataclass(frozen=True)
class Link:
    page: str
    settings: Settings

    @staticmethod
    def to(page: str, settings: Settings) -> "Link":
        if settings.data.data == UPLOAD:
            raise UserError("decks.error.upload")
        settings = view_of(page, settings).settled(settings)
        settings = settings.replace(**{name: Settings().get(name) for name in UNPICTURED})
        return Link(
            page, settings if settings.view.tab in VIEWS[page] else settings.replace(tab="")
        )

    @staticmethod
    def read(address: str) -> "Link":
        """Whatever its host. Unlike a browser's address, it may hold nothing that is ignored."""
        try:
            parts = urlsplit(address.strip())
        except ValueError:
            raise UserError("decks.error.page", pages=", ".join(VIEWS)) from None
        page = parts.path.rstrip("/").rpartition("/")[2] or FRONT
        if page not in VIEWS:
            raise UserError("decks.error.page", pages=", ".join(VIEWS))
        for key, _ in parse_qsl(parts.query, keep_blank_values=True):
            if key not in map(key_of, GROUP):
                raise UserError("decks.error.setting", name=key[:40])
        settings, problems = read_link(parts.query)
        if problems:
            raise problems[0]
        if moved := MOVED.get((page, settings.view.tab)):
            page, settings = moved[0], settings.replace(tab=moved[1])
        if settings.view.tab not in ("", *VIEWS[page]) and "" not in VIEWS[page]:
            raise UserError("decks.error.tab", tabs=", ".join(VIEWS[page]))
        if lacks_first_view(page, settings) and settings.data == Settings().data:  # as in a browser
            settings = replace(settings, data=LESSONS[page].settings.data)
        return Link.to(page, settings)

    def __str__(self) -> str:
        query = urlencode(write_settings(self.settings), safe=",+")
        return f"/{self.page}?{query}".removesuffix("?")

    @property
    def view(self) -> View:
        return view_of(self.page, self.settings)

    def _needs(self) -> list[Request]:
        return self.view.needs(load(self.settings.data), self.settings)

    def _digest(self, request: Request) -> Digest | None:
        found = baked.find_scores(request.key) if self.view.scores_only else None
        return found if isinstance(found, Digest) else None

    def requests(self) -> list[Request]:
        """Without those whose shipped scores are enough."""
        return [request for request in self._needs() if not self._digest(request)]

    def figure(self, t: Text, runs: Sequence[Run | None]) -> Figure:
        """`runs` are those of `requests`."""
        if not all(runs):
            raise UserError("decks.untrained")
        dataset, needs, given = load(self.settings.data), self._needs(), iter(runs)
        found = [cast(Run, self._digest(request) or next(given)) for request in needs]
        paused = self.view.replay and self.settings.view.frame is not None
        return self.view.draw(Viewing(t, self.settings, dataset, needs, found, paused))

    def caption(self, t: Text, figure: Figure) -> str:
        """A slide has no sidebar, so this names the data and each setting that was changed."""
        if figure.quoted:
            return figure.summary
        said, requests = [t(f"options.data.{self.settings.data.data}")], self._needs()
        if len(requests) == 1:
            said.append(model_name(t, requests[0].model))
        for key, value in write_settings(self.settings).items():
            name = key.replace("-", "_")
            if GROUP[name] != "view" and name not in ("data", "model"):
                said.append(f"{key} = {value}")
        said += [figure.summary] * (figure.summary != figure.headline)
        click = Names(load(self.settings.data), t).click
        return " · ".join(said + [click] * (click not in said[-1]))
