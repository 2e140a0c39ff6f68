"""What a click does on Train."""

from explorer.app import lessons, session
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
