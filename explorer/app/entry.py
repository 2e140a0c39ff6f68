"""What runs before anything heavy is imported, so that a cold server has something to say."""

from functools import cache

import streamlit as st

from explorer import ASSETS, ROOT
from explorer.app.patches import static_files  # noqa: F401
from explorer.app.server import process
from explorer.draw.web import web_text
from explorer.text import LANGUAGES, Text

MENU = {
    "": ("start", "overview"),
    "learn": ("embeddings", "senet", "bilinear", "tfnet", "learning", "family", "parameters"),
    "experiment": ("train", "ranking", "probe", "data"),
    "teach": ("lecture", "vote", "lab"),
}
FRONT = "overview"
# These have no sidebar.
WITHOUT_SETTINGS = ("start", "learning", "family", "lecture", "vote", "lab")
PAGES = tuple(name for names in MENU.values() for name in names)
ROUTED = "routed"


def has_settings(page: str, tab: str) -> bool:
    """One family opens the visitor's FiBiNet. The other tabs of its page are the same for all."""
    return page not in WITHOUT_SETTINGS or (page, tab) == ("family", "morph")


def language(chosen: str | None) -> str:
    """The visitor's choice, else the browser's language, else English."""
    spoken = (st.context.locale or "").partition("-")[0].lower()
    return next(lang for lang in (chosen, spoken, "en") if lang in LANGUAGES)


def pages(t: Text) -> dict[str, st.Page]:
    return {
        name: st.Page(
            ROOT / "pages" / f"{name}.py", title=t(f"app.page.{name}"), default=name == FRONT
        )
        for name in PAGES
    }


def enter() -> None:
    """Every page's first call.

    A folder named `pages` makes a cold server run a deep link's page without app.py. Registering
    the navigation ends that, and the rerun goes through the router.
    """
    if not st.session_state.pop(ROUTED, False):
        st.navigation(list(pages(Text()).values()), position="hidden")
        st.rerun()


class _Markup(str):
    def _repr_html_(self) -> str:
        """Plain text would first be searched for its indentation, on every rerun."""
        return str(self)


def style(*names: str) -> None:
    st.html(_Markup(f"<style>{web_text(*names)}</style>"))


@cache
def _load() -> None:
    st.set_option("client.showErrorDetails", "none")  # Community Cloud overrides config.toml's
    process.allow_open_files()
    process.import_for_good("explorer.app.router")


def start() -> None:
    st.set_page_config(
        page_title="CTR Explorer",
        page_icon=ASSETS / "web" / "icon.svg",
        layout="wide",
        initial_sidebar_state=240,
    )
    style("app.css", "terms.css")
    notice = st.empty()
    if not _load.cache_info().currsize:
        t = Text(language(st.query_params.get("lang")))
        words = f"<p>{t('app.about')}</p><p>{t('app.waking')}</p>"
        # Until the router has loaded, Streamlit lists the pages by their file names.
        no_menu = '<style>[data-testid="stSidebar"] { display: none; }</style>'
        notice.html(f'<div class="waking"><h1>CTR Explorer</h1>{words}{no_menu}</div>')
        _load()
        notice.empty()
