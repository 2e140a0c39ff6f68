"""A folder for each page: its views.py, its figures, its settings and its words."""

import pkgutil
from importlib import import_module

from explorer.settings import Settings
from explorer.topics.view import View

FRONT = "overview"  # the page of a link that names none
# By page, and then by tab, with the default first. A page without tabs has the tab "".
VIEWS: dict[str, dict[str, View]] = {
    folder.name: import_module(f"{__name__}.{folder.name}.views").VIEWS
    for folder in pkgutil.iter_modules(__path__)
    if folder.ispkg
}


def tabs_of(page: str, settings: Settings) -> list[str]:
    views = VIEWS[page].items()
    return [tab for data in (settings.data.data, None) for tab, v in views if v.only_on == data]


def tab_of(page: str, settings: Settings) -> str:
    """A tab that the page lacks gives the one that these settings open, or else its first."""
    tabs = tabs_of(page, settings)
    if settings.view.tab in tabs:
        return settings.view.tab
    return next((tab for tab in tabs if VIEWS[page][tab].opens(settings)), tabs[0])


def lacks_first_view(page: str, settings: Settings) -> bool:
    """That view is only for other data, and the settings name no tab in its place."""
    tabs = tabs_of(page, settings)
    return next(iter(VIEWS[page])) not in tabs and settings.view.tab not in tabs


def view_of(page: str, settings: Settings) -> View:
    return VIEWS[page][tab_of(page, settings)]
