"""What Streamlit knows about the rerun in this thread, but has no public way to tell."""

from typing import Any

from streamlit.navigation.page import StreamlitPage
from streamlit.runtime.scriptrunner import ScriptRunContext, get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile


def _context() -> ScriptRunContext:
    context = get_script_run_ctx()
    assert context is not None
    return context


def session_id() -> str:
    return _context().session_id


def query_string() -> str:
    return _context().query_string


def page_hash(page: StreamlitPage) -> str:
    """How a browser's messages name this page."""
    return page._script_hash


def release(file: UploadedFile) -> None:
    """Streamlit would hold an upload's bytes until its tab closes."""
    files: Any = _context().uploaded_file_mgr
    files.remove_file(session_id(), file.file_id)
