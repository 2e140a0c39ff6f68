"""What every page is made of: a question, a line or two of help, its words and its source."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from types import ModuleType
from typing import Any, NamedTuple

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from explorer.app import code, controls, lessons, session
from explorer.app.visitor_settings import Refused
from explorer.data import UPLOAD
from explorer.draw.lettering import html_maths, html_terms, plain
from explorer.draw.terms import Finder
from explorer.text import UserError
from explorer.topics import hints


class Header(NamedTuple):
    tab: str
    status: DeltaGenerator  # for the state of training


def hint(key: str) -> str:
    return hints.hint(session.text(), key, session.settings())


def question(page: str, tab: str) -> str:
    """The tab's title if it has one, or else the page's."""
    t, of_tab = session.text(), f"{page}.tab.{tab}.title"
    return hint(of_tab if of_tab in t else f"{page}.title")


def header(
    page: str,
    tabs: Sequence[str] | Mapping[str, str] = (),
    setting: str = "tab",
    offer: Callable[[], None] = lambda: None,
    attempt: str = "",
    usual: str = "",  # the tab of a link that names none, if that is not the first
) -> Header:
    """Reads `title`, `look` and `try` from `<page>.tab.<tab>`, or else from `<page>`.

    Each may have alternatives for other settings: see topics/hints.py.
    `offer` may draw a button beside the title, and `attempt` takes the place of `try`.
    """
    t, chosen = session.text(), session.settings().get(setting)
    tab = chosen if chosen in tabs else usual or next(iter(tabs), "")
    labels = (
        tabs if isinstance(tabs, Mapping) else {name: t(f"{page}.tab.{name}.name") for name in tabs}
    )
    with st.container(horizontal=True, vertical_alignment="center", key="title"):
        st.html(f"<h1>{plain(question(page, tab))}</h1>")
        offer()
        if tabs:
            choose = (
                controls.segments if setting == "tab" else partial(controls.dropdown, width=170)
            )
            choose(
                f"{page}-{setting}",
                t(f"app.{setting}"),
                tab,
                lambda new: session.change(**{setting: new}),
                labels,
                label_visibility="collapsed",
            )
    words = f"{page}.tab.{tab}" if f"{page}.tab.{tab}.look" in t else page
    with st.container(horizontal=True, vertical_alignment="center", key="lead"):
        find = Finder(t)
        look = html_terms(hint(f"{words}.look"), find)
        invitation = (
            f"<b>{plain(t('app.try'))}</b> {html_terms(attempt or hint(f'{words}.try'), find)}"
        )
        st.html(f'<p class="lead">{look}<br>{invitation}{lessons.conditions(page)}</p>')
        status = st.container(
            horizontal=True, vertical_alignment="center", width="content", key="status"
        )
    if origin := session.settings().view.detour:
        with status:
            said = t("app.back_to", page=t(f"app.page.{origin}"))
            controls.button("come-back", said, partial(session.go_to, origin))
    st.session_state["aside"] = st.empty()
    return Header(tab, status)


def explained(text: str) -> str:
    """The app's own words as HTML, in which each term opens its meaning."""
    return html_terms(text, Finder(session.text()))


def message(text: str, kind: str = "problem", where: Any = st) -> None:
    """Plain text in a box. Streamlit's own boxes would read users' text as Markdown."""
    role = "alert" if kind == "problem" else "note"
    said = html_terms(text, Finder(session.text()) if kind == "note" else None, plain)
    where.html(f'<div class="message {kind}" role="{role}">{said}</div>')


def aside(text: str) -> None:
    """A problem, told just under the header."""
    message(text, where=st.session_state["aside"])


def notices(problems: Sequence[UserError]) -> None:
    place = st.empty()  # always there, so that the page below keeps its place and is not redrawn
    if problems:
        t = session.text()
        said = " ".join(problem.say(t) for problem in problems[:4])
        typed = any(isinstance(problem, Refused) for problem in problems)
        message(said, where=place.container(key="refused" if typed else "notices"))


def footer(terms: Sequence[str], *sources: ModuleType, about_data: bool = True) -> None:
    """A caution about the data if it needs one, the page's words, and the code behind it."""
    t = session.text()
    data, uploaded = session.settings().data.data, session.work().uploaded
    about = f"options.about.{uploaded.name if uploaded and data == UPLOAD else data}"
    entries = [(t("app.this_data"), t(about))] if about_data and about in t else []
    entries += [(t(f"terms.{term}.name"), t(f"terms.{term}.means")) for term in terms]
    items = "".join(
        f"<div><dt>{html_maths(a)}</dt><dd>{html_maths(b)}</dd></div>" for a, b in entries
    )
    st.html(f'<h2 class="words">{plain(t("app.words"))}</h2><dl class="words">{items}</dl>')
    for module in sources:
        code.file(module)
