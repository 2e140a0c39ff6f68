"""Taking a visitor's table or saved run in, putting it to use, and forgetting it."""

from dataclasses import replace
from typing import Any

import streamlit as st
from starlette.formparsers import MultiPartParser
from streamlit import config
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

from explorer.data import UPLOAD
from explorer.data.dataset import Dataset
from explorer.export.saved import Saved, most_bytes, open_run
from explorer.limits import MB, limits
from explorer.settings import DataSettings, TrainSettings, ViewSettings
from explorer.text import UserError
from explorer.training.run import RunKey
from explorer.ui import session
from explorer.ui.session import TRAINER
from explorer.ui.upload_state import ONE_AT_A_TIME, Attempt, Upload

FIRST_FIELDS = 10  # F for a new table: it trains quickly, and every diagram shows them all

# The server would write any upload over 1 MB to a temporary file. 0 keeps all of it in memory.
MultiPartParser.spool_max_size = 0
# An uploader's own limit binds only the browser. This one binds the server.
config.set_option("server.maxUploadSize", most_bytes() // MB)


def uploader(kind: str) -> None:
    """`kind` is "table" or "run". Either takes both, each up to its own size."""
    t, upload = session.text(), session.state().upload
    most = (limits().upload_bytes if kind == "table" else most_bytes()) // MB
    file = st.file_uploader(
        t(f"data.bring.{kind}", most=most), key=f"{kind}-file-{upload.turn}", max_upload_size=most
    )
    if file is not None:
        with st.spinner(t("data.reading"), show_time=True):
            _receive(file, upload)
        st.rerun()


def _receive(file: UploadedFile, upload: Upload) -> None:
    upload.pending = upload.refusal = None
    try:
        upload.require_room()
        if file.name.lower().endswith(".safetensors"):
            with ONE_AT_A_TIME:
                upload.require_room()
                saved = open_run(file.getvalue())
            _use_run(saved)
        else:
            upload.pending = Attempt.of(file.name, file.getvalue())
    except UserError as error:
        upload.refusal = UserError(error.key, **error.values)  # without its frames
    upload.turn += 1
    context: Any = get_script_run_ctx()  # Streamlit would hold the bytes until the tab closes
    context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)


def read_pending() -> None:
    """Read the file that waits, if one does. It replaces what was loaded only if it can train."""
    upload = session.state().upload
    if (attempt := upload.pending) is None or attempt.problem is not None:
        return
    with st.spinner(session.text()("data.reading"), show_time=True):
        attempt.read(upload)
    if attempt.prepared is not None:
        before, dataset = upload.loaded, attempt.prepared.dataset
        fields = len(attempt.choices.fields) or FIRST_FIELDS
        if (
            isinstance(before, Attempt)
            and (before.table, before.choices.fields) == (attempt.table, attempt.choices.fields)
            and session.settings().data.data == UPLOAD
        ):
            fields = session.settings().data.fields
        _own(attempt, dataset)
        view = {name: getattr(ViewSettings(), name) for name in ("row", "pair", "sort", "pin")}
        session.change(data=UPLOAD, fields=fields, close=(), **view)
        upload.pending = None
    st.rerun()


def _use_run(saved: Saved) -> None:
    """Whatever data it names, it is this visitor's own: no shared cache takes what comes of it."""
    state, (_, model, train) = session.state(), saved.run.key
    TRAINER.keep(state.visitor, saved.run)
    if train.seeds not in (1, TrainSettings().seeds):  # the trainer would not look in it for one
        TRAINER.keep(state.visitor, saved.run.first_seed)
    _own(saved, replace(saved.dataset, private=True))
    tuned = RunKey.of(saved.dataset, model, replace(train, rate=None)) == saved.run.key
    settings = replace(saved.settings, data=DataSettings(UPLOAD, len(saved.dataset.fields)))
    state.settings = settings.replace(lang=state.settings.view.lang, tab="", sweep="none")
    session.change(lineup=(model.model,), rate=None if tuned else train.rate)


def _own(loaded: Attempt | Saved | None, dataset: Dataset | None) -> None:
    state = session.state()
    st.session_state.pop("first_fields", None)  # it holds the data that goes
    for purpose, jobs in list(state.visitor.jobs.items()):
        if any(job.private for job in jobs):
            TRAINER.want(state.visitor, purpose, [], asked=False)
    state.upload.loaded, state.own_data = loaded, dataset


def go_on(page: str) -> None:
    """Open a page on what is loaded, even if the sidebar has moved to other data since."""
    state = session.state()
    if state.own_data is not None and state.settings.data.data != UPLOAD:
        if isinstance(state.upload.loaded, Saved):
            _use_run(state.upload.loaded)
        else:
            session.change(data=UPLOAD, fields=FIRST_FIELDS)
    session.act({"page": page})


def choose(attempt: Attempt, **values: Any) -> None:
    upload = session.state().upload
    upload.pending, upload.refusal = attempt.changed(**values), None


def discard() -> None:
    upload = session.state().upload
    upload.pending = upload.refusal = None


def forget() -> None:
    discard()
    _own(None, None)
    session.state().visitor.runs.clear()
    if session.settings().data.data == UPLOAD:
        session.change(data=DataSettings().data, lineup=ViewSettings().lineup)
