"""The way to the textbook's table, for a visitor who has chosen its world."""

from explorer.app import controls, session
from explorer.data import textbook

PAGE, TAB = "train", "book"


def _open() -> None:
    session.work().settings.visit(PAGE)  # or the tab would stay with the page that is left
    session.change(tab=TAB)
    session.go_to(PAGE)


def offer() -> None:
    shown = session.state().page == PAGE and session.settings().view.tab in ("", TAB)
    if session.settings().data.data == textbook.NAME and not shown:
        controls.button("to-book", session.text()("textbook.offer"), _open, width="stretch")
