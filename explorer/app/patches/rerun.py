"""What Streamlit knows about the rerun in this thread, but has no public way to tell."""

from typing import Any

import streamlit as st
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import ScriptRunContext, get_script_run_ctx
from streamlit.typing import UploadedFile

from explorer.app.patches import require, require_call


def _context() -> ScriptRunContext:
    context = get_script_run_ctx()
    assert context is not None
    return context


def session_id() -> str:
    return _context().session_id


def query_string() -> str:
    return _context().query_string


def page_hash(page: st.Page) -> str:
    """How a browser's messages name this page."""
    return page._script_hash


def release(file: UploadedFile) -> None:
    """Streamlit would hold an upload's bytes until its tab closes."""
    files: Any = _context().uploaded_file_mgr
    files.remove_file(session_id(), file.file_id)


for _field in ("session_id", "query_string", "uploaded_file_mgr"):
    require(_field in ScriptRunContext.__dataclass_fields__, f"ScriptRunContext.{_field}")
require(hasattr(st.Page, "_script_hash"), "Page._script_hash")
require_call(MemoryUploadedFileManager.remove_file, "self", "session_id", "file_id")
