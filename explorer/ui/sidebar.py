"""The controls that every page follows."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from explorer.data import SOURCES, UPLOAD
from explorer.draw.lettering import plain
from explorer.models import MODELS
from explorer.models.counts import total
from explorer.models.names import model_name
from explorer.settings import OWN, PRESETS, Settings
from explorer.text import LANGUAGES, Text
from explorer.ui import controls, progress, session, share, widgets

SWITCHES = ("senet", "bilinear", "senet_bias", "shared_w", "linear")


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


def draw() -> DeltaGenerator:
    """Returns the place for `foot`, which is drawn after the page."""
    t, data = session.text(), session.settings().data.data
    own = session.work().own_data is not None or data == UPLOAD
    with st.sidebar:
        st.html('<div class="brand">CTR Explorer</div>')
        widgets.dropdown("data", [name for name in SOURCES if own or name != UPLOAD])
        widgets.slider("fields", session.most_fields())
        widgets.slider("dim")
        widgets.slider("ratio")
        widgets.slider("slices")
        widgets.choice("sharing", width="stretch")
        for name in _in_use():
            widgets.slider(name)
        more = st.expander(t("app.more"), key="more", on_change="rerun")
        if more.open:
            with more:
                _more()
        else:
            _changed()
        place = st.container(key="foot")
        with st.container(horizontal=True, vertical_alignment="center"):
            language_switch()
            share.qr_button({k: v for k, v in session.query().items() if k != "lang"})
    return place


def _in_use() -> list[str]:
    """The settings that the chosen model brings, or one in the line-up."""
    settings = session.settings()
    models = [settings.model.model, *(entry.partition(".")[0] for entry in settings.view.lineup)]
    return [name for name in OWN if any(name in MODELS[model].own_settings for model in models)]


def _out_of_use() -> list[str]:
    return [name for name in OWN if name not in _in_use()]


def _changed() -> None:
    """A link or a beat may set what the closed menu hides."""
    t, settings = session.text(), session.settings()
    default = Settings().replace(**PRESETS[settings.view.preset])
    hidden = (
        "preset",
        "head",
        "hidden",
        "dropout",
        "gate",
        *SWITCHES,
        *_out_of_use(),
        "steps",
        "batch",
        "rate",
        "seed",
    )
    names = [name for name in (*hidden, "data_seed") if settings.get(name) != default.get(name)]
    if labels := t("train.comma").join(t(f"options.label.{name}") for name in names):
        st.html(f'<p class="changed">{plain(t("app.changed", names=labels))}</p>')


def _more() -> None:
    widgets.preset(width="stretch")
    widgets.choice("head", width="stretch")
    widgets.written("hidden")
    widgets.slider("dropout", step=0.05)
    widgets.choice("gate", width="stretch")
    for name in SWITCHES:
        widgets.toggle(name)
    for name in _out_of_use():
        widgets.slider(name)
    for name in ("steps", "batch"):
        widgets.written(name, placeholder=session.text()("train.automatic"))
    widgets.written("rate", placeholder=session.text()("app.tuned"))
    widgets.written("seed")
    if session.settings().data.data != UPLOAD:
        widgets.written("data_seed")


def foot(place: DeltaGenerator) -> None:
    """The size of the model that the page showed, and any training that goes on out of sight."""
    t, shown = session.text(), session.state().shown
    with place:
        if shown is not None:
            name = plain(t("app.parameters", model=model_name(t, shown[-1])))
            st.html(f'<div class="count"><b>{total(*shown):,}</b> {name}</div>')
        progress.elsewhere()
