"""The ways into a lesson, and the words that say which settings it has brought."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import streamlit as st

from explorer.app import controls, session
from explorer.draw.lettering import plain
from explorer.models import MODELS
from explorer.settings import GROUP, KIND, MODES, SYMBOLS
from explorer.text import Text
from explorer.topics import VIEWS, view_of
from explorer.topics.lessons import LESSONS
from explorer.topics.train.examples import EXAMPLES


def begin(name: str) -> None:
    session.work().settings.begin_lesson(name)
    session.go_to(LESSONS[name].page)


def _on_screen(name: str) -> bool:
    lesson, settings = LESSONS[name], session.settings()
    if (session.state().page, settings.data.data) != (lesson.page, lesson.data):
        return False
    alike = lesson.values.keys() - lesson.held(settings) <= {"tab"}
    same_view = view_of(lesson.page, settings) is view_of(lesson.page, lesson.settings)
    return settings.view.lesson == name or (alike and same_view)


def offer() -> None:
    """A button for this page's lesson, and for each lesson on the data that the visitor chose."""
    t, settings = session.text(), session.settings()
    chosen = settings.data.data if session.work().settings.chose_data else None
    for name, lesson in LESSONS.items():
        if name in EXAMPLES:  # a setting's ? leads to it
            continue
        if (name != session.state().page and lesson.data != chosen) or _on_screen(name):
            continue
        if name not in VIEWS:
            said = t(f"app.lesson.to.{name}")
        elif lesson.data == settings.data.data:
            said = t("app.lesson.of_data", page=t(f"app.page.{name}"))
        else:
            said = t("app.lesson.on_data", data=t(f"options.data.{lesson.data}"))
        controls.button(f"lesson-{name}", said, partial(begin, name), width="stretch")


def _worded(t: Text, name: str, value: Any) -> str:
    written = KIND[name].write(value)
    if name in SYMBOLS:
        return f"{SYMBOLS[name]} = {written}"
    if name == "model":
        return MODELS[value].title
    keys = (f"options.{name}.{written}", f"app.lesson.{written}")
    said = next((t(key) for key in keys if key in t), written)
    if name in ("data", *MODES):
        return said
    return t("app.lesson.setting", label=t(f"options.label.{name}"), value=said)


def _listed(t: Text, values: Mapping[str, Any]) -> str:
    """Those on which a result depends, and that have a name on screen."""
    names = (
        n for n in values if GROUP[n] != "view" and (n == "model" or f"options.label.{n}" in t)
    )
    worded = (_worded(t, n, values[n]) for n in names if values[n] is not None)
    return " · ".join(one.replace(" ", "\N{NO-BREAK SPACE}") for one in worded)


def _yours(t: Text) -> str:
    displaced = _listed(t, session.work().settings.displaced_by_lesson)
    return displaced and t("app.lesson.yours", settings=displaced)


def borrowed() -> None:
    """In the sidebar, the settings that are the lesson's and not the visitor's."""
    t, visitor = session.text(), session.work().settings
    lesson = LESSONS.get(session.settings().view.lesson)
    said = {n: value for n, value in visitor.lent.items() if lesson and n not in lesson.unsaid}
    if lines := "<br>".join(map(plain, filter(None, (_listed(t, said), _yours(t))))):
        with st.container(key="detour"):
            heading, carried = (plain(t(f"app.lesson.{key}")) for key in ("borrowed", "carried"))
            st.html(f"<p><b>{heading}</b><br>{lines}<br>{carried}</p>")
            controls.button("adopt", t("app.lesson.keep"), visitor.adopt, type="tertiary")


def conditions(page: str) -> str:
    """As HTML, the settings that the lesson turns on. It shows while the sidebar is closed."""
    t, settings = session.text(), session.settings()
    lesson = LESSONS.get(settings.view.lesson or page)
    if lesson is None or not (settings.view.lesson or lesson.data == settings.data.data):
        return ""
    names = (name for name in lesson.values if name != "model" and GROUP[name] != "train")
    now = _listed(t, {name: settings.get(name) for name in names if name not in lesson.unsaid})
    return (
        f'<span class="conditions">{"<br>".join(map(plain, filter(None, (now, _yours(t)))))}</span>'
    )
