"""Source code on screen: a whole file, or the lines of the stage that is chosen in a picture."""

import inspect
import sys
from collections.abc import Callable
from functools import lru_cache, partial
from types import ModuleType

import streamlit as st
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from explorer.app import controls, session
from explorer.draw.lettering import plain
from explorer.draw.pen import Action
from explorer.draw.scene.actions import action
from explorer.draw.scene.pictures import pictures
from explorer.draw.scene.scene import Scene
from explorer.layers.user_model.source import Source
from explorer.layers.versions import as_ids
from explorer.models.listing import Listing, listing


@lru_cache(128)
def _coloured(source: str) -> list[str]:
    return highlight(source, PythonLexer(stripnl=False), HtmlFormatter(nowrap=True)).split("\n")[
        :-1
    ]


def _path(module: str) -> str:
    return module.replace(".", "/") + ".py"


def _block(source: str, numbers: list[int], marked: dict[int, str], name: str) -> None:
    lines = []
    for before, n in zip([numbers[0] - 1, *numbers], numbers, strict=False):
        look = " ".join(["marked"] * (n in marked) + ["later"] * (n > before + 1))
        shape = f"<em>{plain(marked[n])}</em>" if marked.get(n) else ""
        lines.append(
            f'<div class="{look}"><i>{n}</i><code>{_coloured(source)[n - 1]}{shape}</code></div>'
        )
    said = f'role="group" aria-label="{plain(name)}" tabindex="0"'
    st.html(f'<div class="code" {said}>{"".join(lines)}</div>')


def file(module: ModuleType, marked: dict[int, str] | None = None) -> None:
    _folded(_path(module.__name__), partial(inspect.getsource, module), marked)


def _folded(name: str, read: Callable[[], str], marked: dict[int, str] | None = None) -> None:
    shown = st.expander(session.text()("app.source", file=f"`{name}`"), key=name, on_change="rerun")
    if shown.open:
        with shown:
            source = read()
            _block(source, [*range(1, len(_coloured(source)) + 1)], marked or {}, name)


def of_model(scene: Scene, on_act: Callable[[Action], None] = session.act) -> None:
    """Its model.py. The chosen stage's lines also open at the foot of the screen."""
    card, stage = scene.card, scene.settings.view.stage
    if path := card.file:
        _folded(path.name, lambda: Source.read(path).text)
        return
    code = pictures(card.id).code.get(stage)
    found = listing(scene.models[-1], code, as_ids(scene.x[:, None])) if code else None
    file(sys.modules[card.model.__module__], found.marked if found else None)
    if found:
        _sheet(found, _path(card.model.__module__), partial(on_act, action(stage="")))


def _sheet(found: Listing, name: str, close: Callable[[], None]) -> None:
    t = session.text()
    with st.container(key="sheet"):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.html(f"<p><b>{plain(name)}</b> {plain(t('app.shapes'))}</p>")
            controls.button("stage-close", t("app.close"), close)
        _block(found.source, sorted({*found.marked, *found.context}), found.marked, name)
