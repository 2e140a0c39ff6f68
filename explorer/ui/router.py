"""One rerun: read the settings, draw the sidebar, and run the page."""

import streamlit as st

from explorer.text import UserError
from explorer.ui import entry, layout, no_data, presence, session, sidebar
from explorer.ui.turns import turn


@turn()
def route() -> None:
    problems = session.read_url()
    t = session.text()
    pages = entry.pages(t)
    page = st.navigation(list(pages.values()), position="top")
    if (wanted := session.pop_page()) in pages:
        st.switch_page(pages[wanted], query_params=session.query())
    name = page.url_path or entry.PAGES[0]
    session.arrive(name)
    session.write_url()
    layout.notices(problems)

    counter = None if name in ("lecture", "lab") else sidebar.controls()
    st.session_state[entry.ROUTED] = True
    try:
        page.run()
    except UserError as error:
        layout.message(error.say(t))
        no_data.ways_on(error)
    if counter is not None:
        sidebar.foot(counter)
    presence.rerun_on_return()
