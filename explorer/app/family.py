"""The Model family page's controls, and its guide."""

import streamlit as st

from explorer.app import layout, session, sidebar
from explorer.app.clicks import values_of
from explorer.app.entry import has_settings
from explorer.data import load
from explorer.draw.lettering import plain
from explorer.draw.pen import Action
from explorer.text import Text
from explorer.topics.family import baked
from explorer.topics.family.lineage import outcome
from explorer.training.options import on


def language_switch() -> None:
    if not has_settings("family", session.settings().view.tab):  # else it is in the sidebar
        sidebar.language_switch()


def act(action: Action) -> None:
    """A way out of the card leads to the very model that it shows."""
    shown = baked.settled(session.settings())
    asked = shown.replace(**values_of(action, shown))
    if "page" in action:
        session.detour("family", action["page"], asked)
    else:
        session.change(map=baked.picked(asked))


def _found(t: Text, world: str, head: str) -> str:
    scores = baked.scores_on(world, head)
    return f"{t(f'family.world.{world}')} {outcome(t, load(on(world).data), scores)}"


def _section(name: str, lines: list[str]) -> str:
    items = "".join(f"<li>{layout.explained(line)}</li>" for line in lines)
    return f"<section><h2>{plain(name)}</h2><ul>{items}</ul></section>"


def guide(head: str) -> None:
    t = session.text()
    sections = {
        t("family.guide.choose"): t.items("family.guide.advice"),
        t("family.guide.shown", head=t(f"options.head.{head}")): [
            _found(t, world, head) for world in baked.WORLDS
        ],
        t("family.guide.unknown"): t.items("family.guide.limits"),
    }
    st.html(f'<div class="guide">{"".join(map(_section, sections, sections.values()))}</div>')
