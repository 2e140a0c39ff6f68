"""Where clicks lead from Train."""

from explorer.app import controls, lessons, session
from explorer.app.clicks import values_of
from explorer.draw.pen import Action
from explorer.topics.train import examples


def act(action: Action) -> None:
    """A point leads to the very model that it shows."""
    if action.get("lesson") in examples.EXAMPLES:
        lessons.begin(action["lesson"])
    elif "detour" in action:
        asked = session.settings().replace(**values_of(action, session.settings()), tab="")
        session.detour("train", action["page"], asked)
    else:
        session.act(action)


def _open_published() -> None:
    session.work().settings.come_back()
    session.work().settings.visit("family")  # or the tab would stay with this page
    session.change(tab="published")
    session.go_to("family")


def offer_published() -> None:
    said = session.text()("train.to_published")
    controls.button("to-published", said, _open_published, type="tertiary")
