"""Which settings make a difference to a view, so that the sidebar can leave out the rest."""

from collections.abc import Callable, Hashable

from explorer.data.dataset import Dataset
from explorer.models.identity import in_use
from explorer.settings import GROUP, KIND, PRESETS, Settings
from explorer.settings.kinds import Choice, ListOf, Switch
from explorer.text import UserError
from explorer.topics.view import View
from explorer.training.request import Request


def _another(name: str, value: object) -> object:
    kind = KIND[name]
    if isinstance(kind, ListOf):
        return (1, 1) if value == (1,) else (1,)
    if isinstance(kind, Switch):
        return not value
    return next(
        one
        for one in (kind.options if isinstance(kind, Choice) else (kind.low, kind.high))
        if one != value
    )


def _read(requests: list[Request]) -> set[Hashable]:
    return {
        (key.train, key.model.model, *((name, key.model.get(name)) for name in in_use(key.model)))
        for key in (request.key for request in requests)
    }


def matters(
    view: View, dataset: Callable[[], Dataset], settings: Settings
) -> Callable[[str], bool]:
    """A setting matters if another value would give the view another run to show.

    If a view is refused, any setting may be the way out.
    """

    def models(tried: Settings) -> set[Hashable] | None:
        try:
            return _read(view.needs(dataset(), tried))
        except UserError:
            return None

    now = models(settings)

    def test(name: str) -> bool:
        if name == "preset":
            return any(map(test, PRESETS[settings.view.preset]))
        if now is None:
            return True
        if view.counts and GROUP[name] == "model":
            return True
        return models(settings.replace(**{name: _another(name, settings.get(name))})) != now

    return test
