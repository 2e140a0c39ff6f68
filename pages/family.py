"""How do the models differ?"""

from explorer.ui.entry import enter

enter()

import streamlit as st

from explorer.analysis.lineage import outcome
from explorer.course import family
from explorer.course.deck import baked_runs
from explorer.course.views import VIEWS, Viewing
from explorer.data import load
from explorer.draw.lettering import plain
from explorer.draw.pen import Action
from explorer.ui import layout, session, sidebar
from explorer.ui.clicks import values_of
from explorer.ui.figure import show

layout.header("family", offer=sidebar.language_switch)
t, view = session.text(), VIEWS["family"][""]
settings = view.settled(session.settings())
wanted = family.requests(settings)


def act(action: Action) -> None:
    """A way out of the card leads to the very model that it shows."""
    shown = view.settled(session.settings())
    asked = shown.replace(**values_of(action, shown))
    if "page" in action:
        session.detour("family", action["page"], asked)
    else:
        session.change(map=family.picked(asked))


show(view.draw(Viewing(t, settings, load(settings.data), wanted, baked_runs(wanted))), on_act=act)


def found(world: str) -> str:
    own = family.requests(settings.replace(data=world))
    runs = {run.key.model.model: run for run in baked_runs(own)}
    return f"{t(f'family.world.{world}')} {outcome(t, own[0].dataset, runs)}"


def section(name: str, lines: list[str]) -> str:
    items = "".join(f"<li>{layout.explained(line)}</li>" for line in lines)
    return f"<section><h2>{plain(name)}</h2><ul>{items}</ul></section>"


head = t(f"options.head.{settings.model.head}")
guide = {
    t("family.guide.choose"): t.items("family.guide.advice"),
    t("family.guide.shown", head=head): [found(world) for world in family.WORLDS],
    t("family.guide.unknown"): t.items("family.guide.limits"),
}
st.html(f'<div class="guide">{"".join(map(section, guide, guide.values()))}</div>')
layout.footer(["auc", "seed", "ceiling", "pairs_ceiling", "head", "mlp"], about_data=False)
