"""What a click does on the Overview."""

from explorer.app import session
from explorer.draw.pen import Action
from explorer.draw.scene.overview import shows_arithmetic


def act(action: Action) -> None:
    """Arithmetic that a pair, an entry or a stage has opened stays when that is put away."""
    was_open = shows_arithmetic(session.settings())
    session.act(action)
    now = session.settings()
    if was_open and now.view.arithmetic is None and not shows_arithmetic(now):
        session.change(arithmetic=True)
