"""How do the models differ?"""

from explorer.app.entry import enter, has_settings

enter()

import streamlit as st

from explorer.app import layout, live, session, sidebar
from explorer.app.clicks import values_of
from explorer.app.figure import show
from explorer.data import load
from explorer.draw.lettering import plain
from explorer.draw.pen import Action
from explorer.topics import VIEWS
from explorer.topics.family import baked, morph
from explorer.topics.family.lineage import outcome
from explorer.topics.view import Viewing
from explorer.training.options import on


def language_switch() -> None:
    if not has_settings("family", session.settings().view.tab):  # else it is in the sidebar
        sidebar.language_switch()


views = VIEWS["family"]
tab, status = layout.header("family", list(views), offer=language_switch)
t, view = session.text(), views[tab]
settings = view.settled(session.settings())


def act(action: Action) -> None:
    """A way out of the card leads to the very model that it shows."""
    shown = view.settled(session.settings())
    asked = shown.replace(**values_of(action, shown))
    if "page" in action:
        session.detour("family", action["page"], asked)
    else:
        session.change(map=baked.picked(asked))


def found(world: str) -> str:
    scores = baked.scores_on(world, settings.model.head)
    return f"{t(f'family.world.{world}')} {outcome(t, load(on(world).data), scores)}"


def section(name: str, lines: list[str]) -> str:
    items = "".join(f"<li>{layout.explained(line)}</li>" for line in lines)
    return f"<section><h2>{plain(name)}</h2><ul>{items}</ul></section>"


def guide() -> None:
    head = t(f"options.head.{settings.model.head}")
    sections = {
        t("family.guide.choose"): t.items("family.guide.advice"),
        t("family.guide.shown", head=head): [found(world) for world in baked.WORLDS],
        t("family.guide.unknown"): t.items("family.guide.limits"),
    }
    st.html(f'<div class="guide">{"".join(map(section, sections, sections.values()))}</div>')


if tab == "morph":
    show(view.draw(live.viewing(status, view)))
    layout.footer(["embedding", "fm", "bilinear", "hadamard", "slice", "sharing"], morph)
elif tab == "published":
    show(view.draw(Viewing(t, settings, load(settings.data), [], [])))
    layout.footer(["auc", "seed", "mlp", "head", "sharing", "senet"], about_data=False)
else:
    show(view.draw(Viewing(t, settings, load(settings.data), [], [])), on_act=act)
    guide()
    layout.footer(["auc", "seed", "ceiling", "pairs_ceiling", "head", "mlp"], about_data=False)
