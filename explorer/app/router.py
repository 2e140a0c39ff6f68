"""One rerun: do what the visitor did, run the page, and draw the sidebar."""

import streamlit as st

from explorer.app import (
    entry,
    figure,
    frame,
    layout,
    model_files,
    phone_bar,
    session,
    sidebar,
    storage,
)
from explorer.app.data import missing, upload
from explorer.app.deck import adding
from explorer.app.patches import batching, components, connections, rerun  # noqa: F401
from explorer.app.server import page_queue
from explorer.text import Text, UserError
from explorer.topics import VIEWS
from explorer.topics.moved import MOVED


class _Pages(dict[Text, dict[str, st.Page]]):
    """Slow to make, and a page notes when it may run, so visitors cannot share them."""

    def __missing__(self, t: Text) -> dict[str, st.Page]:
        return self.setdefault(t, entry.pages(t))


def _run(page: st.Page, t: Text) -> None:
    try:
        page.run()
    except UserError as error:
        layout.message(error.say(t))
        missing.offer_other_data(error)


@page_queue.turn()
def route() -> None:
    before = session.settings()
    session.catch_up()
    t, state = session.text(), session.state()
    pages = session.kept(_Pages)[t]
    menu = {
        group and t(f"app.menu.{group}"): [pages[name] for name in names]
        for group, names in entry.MENU.items()
    }
    page = st.navigation(menu, position="top", expanded=True)
    name = page.url_path or entry.FRONT
    hashes = {rerun.page_hash(one): key for key, one in pages.items()}
    wanted, state.inbox.wanted_page = state.next_page or hashes.get(state.inbox.wanted_page), ""
    if moved := MOVED.get((name, session.settings().view.tab)):
        wanted, tab = moved
        session.change(tab=tab)
    if wanted in pages.keys() - {name}:
        state.inbox.page = None
        st.switch_page(pages[wanted or name], query_params=session.query())
    state.inbox.page = rerun.page_hash(page)
    arriving = name != state.page
    session.arrive(name)
    has_sidebar = entry.has_settings(name, session.settings().view.tab)
    if not has_sidebar:
        entry.style("no_sidebar.css")
    # Always: the browser may hold a link that an earlier rerun wrote after this one was asked for.
    st.query_params.from_dict(session.query())
    unseen = st.container(key="unseen")
    layout.notices(list(state.problems))
    with st.empty():
        upload.read_pending()  # on any page: its visitor may have moved on at once

    # Controls that are already on screen are redrawn last, so that results are not kept waiting.
    side = sidebar.places() if has_sidebar else None
    main = sidebar.draw(side) if side and arriving else []
    st.session_state[entry.ROUTED] = True
    files = model_files.as_they_are()
    try:
        _run(page, t)
        if side:
            sidebar.foot(side)
        if side and not arriving and session.settings() != before:
            batching.send_now()
            page_queue.let_paint(state.inbox.unread)
    finally:
        adding.offer(name)
        if side and not arriving:
            main = sidebar.draw(side)
        with unseen:
            frame.mount()
            phone_bar.mount(main if name in VIEWS else [])
            model_files.follow(files)
            storage.sync()  # last, so that it carries every change
    connections.rerun_on_return()
    session.mark_told()
    state.inbox.redrawn()
    session.kept(figure.Saves).clear()
