"""The settings beside a page."""

from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from explorer.app import controls, lessons, progress, session, share, widgets
from explorer.data import SOURCES, UPLOAD
from explorer.draw.lettering import plain
from explorer.models.counts import total, total_multiply_adds, written_megabytes
from explorer.models.names import model_name
from explorer.settings import GROUP, MODES, SETTINGS, SYMBOLS, Settings
from explorer.text import LANGUAGES, Text, UserError
from explorer.topics import VIEWS, relevance, view_of
from explorer.training.options import defaults

Widget = Callable[[str], None]  # draws the setting of this name


def _open_ended(key: str) -> Widget:
    """`key` words what an empty box stands for."""
    return lambda name: widgets.written(name, placeholder=session.text()(key))


_OF_MODELS = [name for name in GROUP if GROUP[name] == "model" and SETTINGS[name].in_sidebar]
MAIN = ["fields", *(name for name in (*SYMBOLS, *MODES) if name in _OF_MODELS)]
MORE: dict[str, Widget] = {
    "preset": lambda _: widgets.preset(width="stretch"),
    **{name: widgets.by_kind for name in _OF_MODELS if name not in MAIN},
    **dict.fromkeys(("steps", "batch", "l2"), _open_ended("app.automatic")),
    "rate": _open_ended("app.tuned"),
    "non_clicks": widgets.written,
    "correct": widgets.toggle,
    **dict.fromkeys(("seed", "data_seed", "rows"), widgets.written),
}


def language_switch() -> None:
    t = session.text()
    controls.segments(
        "lang",
        t("options.label.lang"),
        t.lang,
        lambda lang: session.change(lang=lang),
        {lang: Text(lang)("app.language") for lang in LANGUAGES},
        label_visibility="collapsed",
    )


class Places(NamedTuple):
    """From top to bottom. Each keeps what it shows until it is drawn again."""

    settings: DeltaGenerator
    foot: DeltaGenerator
    buttons: DeltaGenerator


def places() -> Places:
    return Places(
        st.sidebar.container(),
        st.sidebar.container(key="foot"),
        st.sidebar.container(horizontal=True, vertical_alignment="center"),
    )


def draw(places: Places) -> list[str]:
    """All but the foot, with only the settings that matter to the view. Returns the main ones."""
    t, data, matters = session.text(), session.settings().data.data, _matters()
    has_table = session.work().uploaded is not None or data == UPLOAD
    with places.settings:
        st.html('<div class="brand">CTR Explorer</div>')
        if session.settings().view.detour:
            with st.container(key="detour"):
                st.html(f"<p>{plain(t('app.detour'))}</p>")
                controls.button(
                    "adopt", t("app.adopt"), session.work().settings.adopt, type="tertiary"
                )
        widgets.dropdown("data", [name for name in SOURCES if has_table or name != UPLOAD])
        lessons.borrowed()
        lessons.offer()
        for name in (main := [*filter(matters, MAIN)]):
            widgets.by_kind(name)
        more = st.expander(t("app.more"), key="more", on_change="rerun")
        if more.open:
            with more:
                for name in filter(matters, MORE):
                    MORE[name](name)
        else:
            _changed(matters)
    with places.buttons:
        language_switch()
        unshared = ("lang", "detour", "lesson")
        share.qr_button({k: v for k, v in session.query().items() if k not in unshared})
    return main


def _matters() -> Callable[[str], bool]:
    settings, page = session.settings(), session.state().page or ""
    source = SOURCES[settings.data.data]
    of_data = {
        "fields": True,
        "data_seed": settings.data.data != UPLOAD,
        "rows": source.made_up and page != "probe",  # which has its own box
    }
    if page not in VIEWS:
        return lambda name: of_data.get(name, False)
    of_view = relevance.matters(view_of(page, settings), session.dataset, settings)
    return lambda name: of_data[name] if name in of_data else of_view(name)


def _changed(matters: Callable[[str], bool]) -> None:
    """A link or a beat may set what the closed menu hides."""
    t, settings = session.text(), session.settings()
    default = defaults(settings.data.data, settings.view.preset)
    default = default.replace(preset=Settings().view.preset)
    names = [name for name in MORE if settings.get(name) != default.get(name) and matters(name)]
    names = [name for name in names if name not in session.work().settings.lent]  # told above
    if labels := t("list.comma").join(t(f"options.label.{name}") for name in names):
        st.html(f'<p class="changed">{plain(t("app.changed", names=labels))}</p>')


def foot(places: Places) -> None:
    """The size of the model that the page showed, and any training that goes on out of sight."""
    t, shown = session.text(), session.state().shown
    with places.foot:
        if shown is not None:
            name = plain(t("app.parameters", model=model_name(t, shown[-1])))
            with suppress(UserError):  # the page has said why one's own model cannot be counted
                size = total(*shown)
                costs = [t("app.megabytes", size=written_megabytes(size))]
                if (work := total_multiply_adds(shown[0], shown[-1])) is not None:
                    costs.append(t("app.multiply_adds", count=work))
                line = plain(" · ".join(costs))
                st.html(f'<div class="count"><b>{size:,}</b> {name}<div>{line}</div></div>')
        progress.elsewhere()
