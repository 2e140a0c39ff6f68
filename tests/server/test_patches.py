"""What leans on Streamlit's private parts is in one folder, and stops the app if they change."""

import re
import runpy
from importlib.metadata import distribution

import pytest
import streamlit as st
from starlette.formparsers import MultiPartParser
from streamlit.components.v2.bidi_component.main import BidiComponentMixin
from streamlit.runtime import Runtime
from streamlit.runtime.app_session import AppSession
from streamlit.web import bootstrap
from streamlit.web.server.starlette.starlette_gzip_middleware import SelectiveGZipMiddleware

from explorer import PACKAGE, ROOT
from explorer.draw import font

PATCHES = PACKAGE / "app" / "patches"
PUBLIC = ("streamlit.typing", "streamlit.components.v1", "streamlit.delta_generator")
CHANGES = {
    "batching": (AppSession, "_create_scriptrunner"),
    "components": (BidiComponentMixin, "_bidi_component"),
    "connections": (Runtime, "close_session"),
    "followers": (AppSession, "__init__"),
    "inbox": (AppSession, "request_rerun"),
    "rerun": (st, "Page"),
    "startup": (bootstrap, "_on_server_start"),
    "static_files": (SelectiveGZipMiddleware, "__call__"),
    "uploads": (MultiPartParser, "parse"),
}


def test_no_other_folder_imports_a_private_module():
    files = {*PACKAGE.rglob("*.py"), *ROOT.glob("pages/*.py")} - {*PATCHES.iterdir()}
    texts = (file.read_text(encoding="utf-8") for file in files)
    used = {
        one for text in texts for one in re.findall(r"from (st(?:reamlit|arlette)\S*) import", text)
    }
    assert used == {*PUBLIC}


@pytest.mark.parametrize("name", sorted(file.stem for file in PATCHES.glob("[a-z]*.py")))
def test_each_patch_refuses_to_load_once_its_interface_has_changed(monkeypatch, name):
    monkeypatch.setattr(*CHANGES[name], lambda something_else: None)
    with pytest.raises(RuntimeError, match="The app relies on"):
        runpy.run_path(PATCHES / f"{name}.py")


def test_text_is_measured_in_the_font_that_streamlit_shows():
    media = distribution("streamlit").locate_file("streamlit/static/static/media")
    [shown] = media.glob("SourceSansVF-Upright*.woff2")
    assert shown.read_bytes() == font.FILE.read_bytes()
