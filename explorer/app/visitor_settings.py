"""What one visitor has chosen. A change alters what it names, and deletes nothing else."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from explorer.settings import GROUP, KIND, PRESETS, SETTINGS, Settings, scoped
from explorer.settings.declaring import key_of
from explorer.text import Text, UserError
from explorer.topics import lacks_first_view, tab_of
from explorer.topics.lessons import LESSONS
from explorer.training.options import consistent, defaults, kind_of

# Each data set keeps its own of these.
OF_DATA = [*(name for name, group in GROUP.items() if group == "data"), *scoped("data")]
SHELVED = [name for name, one in SETTINGS.items() if one.shelved]
CARRIED = ("lang", "tab", *scoped("course"))  # what a visitor brings back from a detour
LEFT_BEHIND = {name: SETTINGS[name].default for name in scoped("page")}


class Refused(UserError):
    """A control was given a value that its setting cannot take."""

    def __init__(self, name: str, kind: Any) -> None:
        super().__init__(f"options.refused.{name}")
        self.name, self.kind = name, kind

    def say(self, t: Text) -> str:
        if self.key in t:
            return t(self.key, kind=self.kind)
        label = f"options.label.{self.name}"
        said = t(label) if label in t else key_of(self.name)
        return t("options.refused.other", label=said, allowed=self.kind.describe(t))


def require(name: str, value: Any, data: str) -> None:
    """A setting takes only what a link could give it."""
    kind = kind_of(name, data)
    if not (SETTINGS[name].default is None if value is None else kind.holds(value)):
        raise Refused(name, kind)


def _of(settings: Settings, names: Iterable[str]) -> dict[str, Any]:
    return {name: settings.get(name) for name in names}


class _Underneath(NamedTuple):
    """All that a visitor had chosen when their detour or their lesson began."""

    wanted: Settings
    kept: dict[str, dict[str, Any]]
    displaced: dict[str, Any]
    tabs: dict[str | None, str]


class VisitorSettings:
    def __init__(self) -> None:
        self._wanted = Settings()  # with what is shelved
        self._kept: dict[str, dict[str, Any]] = {}  # by data set, as the visitor left it
        self._displaced: dict[str, Any] = {}  # by settings that came with the data
        self._page: str | None = None
        self._tabs: dict[str | None, str] = {}  # by page, as the visitor left it
        self._underneath: _Underneath | None = None
        self._picked: str | None = None  # data, even that which everyone starts with
        self.settings = self._wanted  # what is in force

    @property
    def _theirs(self) -> Settings:
        return self._underneath.wanted if self._underneath else self._wanted

    @property
    def lent(self) -> dict[str, Any]:
        """The lesson's values that are in force. One that the visitor has changed is theirs."""
        lesson = LESSONS.get(self.settings.view.lesson)
        if lesson is None or self.settings.view.detour:
            return {}

        def is_lent(name: str) -> bool:
            if name == "data":
                return lesson.data not in (self._picked, self._theirs.data.data)
            if name in OF_DATA:
                return self.settings.data.data == lesson.data
            return self._theirs.get(name) != lesson.values[name]

        return _of(self.settings, filter(is_lent, lesson.held(self.settings)))

    @property
    def displaced_by_lesson(self) -> dict[str, Any]:
        """What the visitor had set, and gets back after the lesson."""
        theirs, usual = self._theirs, defaults(self._theirs.data.data)
        names = (name for name in self.lent if name not in OF_DATA)
        return _of(theirs, (name for name in names if theirs.get(name) != usual.get(name)))

    @property
    def chose_data(self) -> bool:
        theirs = self._theirs if "data" in self.lent else self.settings
        return self._picked is not None or theirs.data != Settings().data

    def _set(self, **values: Any) -> None:
        self._wanted = self._wanted.replace(**values)
        self.settings = consistent(self._wanted)

    def change(self, **values: Any) -> None:
        """A refusal changes nothing."""
        data = values.get("data", self.settings.data.data)
        require("data", data, self.settings.data.data)
        for name, value in values.items():
            require(name, value, data)
        if "data" in values and not self.settings.view.detour:
            self._picked = data
        self._go_to(data)
        if "preset" in values:
            values = PRESETS[values["preset"]] | values
        if "row" in values:
            values = {"change": ()} | values
        for name in filter(values.get, SHELVED):  # but to empty a list is to empty all of it
            shown = self.settings.get(name) or ()
            shelved = [item for item in self._wanted.get(name) or () if item not in shown]
            values[name] = (*values[name], *shelved)[: KIND[name].most]
        self._set(**values)

    def _go_to(self, data: str) -> None:
        if data != self.settings.data.data:
            self._leave()
            self._enter(data)

    def _leave(self) -> None:
        self._kept[self.settings.data.data] = _of(self._wanted, [*OF_DATA, *self._displaced])
        self._set(**self._displaced)

    def _enter(self, data: str) -> None:
        values = _of(defaults(data), OF_DATA) | self._kept.get(data, {})
        self._displaced = _of(self._wanted, values.keys() - OF_DATA)
        self._set(**values)

    def bring(self, data: str, **values: Any) -> None:
        """Start afresh on this data. The values, of any setting, hold only while it is chosen."""
        self._leave()
        self._kept[data] = values
        self._enter(data)

    def open(self, view: Settings) -> None:
        """Show exactly this view, as a link or Back asks, on the page that is visited next.

        A view that names a detour or a lesson lies over the visitor's settings until `come_back`.
        """
        if view.view.lesson != self.settings.view.lesson:
            self._end_lesson()
        self._tabs[self._page], self._page = self.settings.view.tab, None
        if view.view.detour or view.view.lesson:
            self._cover()
        else:
            self.come_back()
            self._picked = self._picked if self._picked == view.data.data else None
        self._go_to(view.data.data)
        view = consistent(view)
        while differing := [n for n in GROUP if view.get(n) != self.settings.get(n)]:
            self._set(**_of(view, differing))  # a larger F may bring back what the view lacks

    def _cover(self) -> None:
        if self._underneath is None:
            kept, tabs = dict(self._kept), dict(self._tabs)
            self._underneath = _Underneath(self._wanted, kept, self._displaced, tabs)

    def _uncover(self) -> None:
        if self._underneath is not None:
            self._wanted, self._kept, self._displaced, self._tabs = self._underneath
            self._underneath = None
            self._set()

    def begin_lesson(self, name: str) -> None:
        """Lay its values over the visitor's settings, or add them to a detour's."""
        lesson = LESSONS[name]
        if self.settings.view.detour == lesson.page:  # it would end there, and take the lesson too
            self.come_back()
        self._end_lesson()
        self.visit(lesson.page)
        differing = lesson.values.keys() - lesson.held(self.settings)
        if differing - {"tab"} and not self.settings.view.detour:
            self._cover()
            self._set(lesson=name)
        self._go_to(lesson.data)
        self._set(**lesson.values)

    def _end_lesson(self) -> None:
        """What it lent goes, and all that the visitor changed meanwhile stays."""
        if not self.settings.view.lesson or self.settings.view.detour:
            return
        lent, now, kept = self.lent, self._wanted, self._kept
        self._uncover()
        self._kept = kept | self._kept
        home = self._wanted.data.data
        self._go_to(now.data.data)
        self._set(**_of(now, GROUP.keys() - lent) | {"lesson": ""})
        if "tab" in lent:
            self._set(tab=self._tabs.get(self._page, ""))
        if "data" in lent:
            self._go_to(home)

    def come_back(self, to_origin: bool = False) -> None:
        """End the detour or the lesson, if any. The page where it began is as it was left."""
        self._end_lesson()
        if self._underneath is not None:
            carried = _of(self.settings, CARRIED) | {"lesson": ""}
            self._uncover()
            self._set(**carried, **({} if to_origin else LEFT_BEHIND))

    def adopt(self) -> None:
        """End the detour or the lesson, and keep its settings as the visitor's."""
        self._underneath = None
        self._set(detour=None, lesson="")

    def follow_menu(self, page: str) -> None:
        """It leaves one lesson, and opens the page's if the visitor has chosen no data."""
        if self._page in (None, page) or self.settings.view.detour:  # None: a link led here
            return
        self._end_lesson()
        if page in LESSONS and not self.chose_data:
            self.begin_lesson(page)

    def reach_first_view(self, page: str) -> None:
        """Where only the lesson's data has it, a visitor who has chosen no data gets the lesson.

        For any other, the link names the tab that stands in, so that it opens the same for all.
        """
        if not lacks_first_view(page, self.settings):
            return
        if self.chose_data:
            self._set(tab=tab_of(page, self.settings))
        else:
            self.begin_lesson(page)

    def visit(self, page: str) -> None:
        """A tab belongs to its page, as do open code, a replay and the map. All else stays."""
        if self._page not in (None, page):
            self._tabs[self._page] = self.settings.view.tab
            self._set(tab=self._tabs.get(page, ""), **LEFT_BEHIND)
        self._page = page
