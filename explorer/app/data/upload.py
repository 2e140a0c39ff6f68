"""Taking a visitor's table or saved run in, putting it to use, and forgetting it."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import streamlit as st
from streamlit.typing import UploadedFile

from explorer import heap
from explorer.analysis.comparison import lineup
from explorer.app import session
from explorer.app.patches import rerun, uploads
from explorer.app.server import memory
from explorer.app.upload_state import Attempt, Upload, reading
from explorer.course.settings import OF_COURSE
from explorer.data import UPLOAD
from explorer.data.dataset import Dataset
from explorer.draw.lettering import plain
from explorer.export.saved import Saved, open_run
from explorer.settings import GROUP, DataSettings, Settings
from explorer.settings.limits import DEDICATED_LIMITS, MB, Limits, limits
from explorer.text import UserError
from explorer.training import cost
from explorer.training.run import RunKey

LINEUP = ("lr", "deepfm", "fibinet", "tfnet")  # on a table, unless the visitor has chosen another
KEPT_SETTINGS = ("lang", "tab", "typed", "criteo", *OF_COURSE)  # no saved run changes these


def uploader(kind: str) -> None:
    """`kind` is "table" or "run". Either takes both, each up to its own size."""
    t, upload = session.text(), session.work().upload
    most = _megabytes(kind, limits())
    key = f"{kind}-file-{upload.uploader_version}"
    file = st.file_uploader(t(f"data.bring.{kind}", most=most), key=key, max_upload_size=most)
    _not_sent(kind, most)
    if file is not None:
        with st.spinner(t("data.reading"), show_time=True):
            _receive(file, upload)
        for copy in (file, st.session_state[key]):  # the widget's would last until the file is read
            copy.truncate(0)
        heap.return_free_memory()
        st.rerun()


def _megabytes(kind: str, allowed: Limits) -> int:
    return (allowed.upload_bytes if kind == "table" else allowed.file_bytes) // MB


def _not_sent(kind: str, most: int) -> None:
    """The server never hears of a file that does not arrive, so data.css shows one of these."""
    t = session.text()
    said = [t("data.bring.refused", most=most)]
    if kind == "table":
        said.append(t("data.bring.fewer", rows=limits().upload_rows))
    if most < (at_home := _megabytes(kind, DEDICATED_LIMITS)):
        said.append(t("data.bring.higher", most=at_home))
    stays = [t("data.stays")] * (session.work().upload.loaded is not None)
    for cause, words in {"refused": said, "broken": [t("errors.upload_broken")]}.items():
        st.html(f'<p class="not-sent {cause}">{plain(" ".join(words + stays))}</p>')


def _receive(file: UploadedFile, upload: Upload) -> None:
    upload.offered = upload.refusal = None
    memory.budget().count_table(upload)
    try:
        if refused := uploads.refusal(file.type):
            upload.refuse(*refused, without_table=memory.budget().share(upload))
        elif file.name.lower().endswith(".safetensors"):
            with reading():
                upload.offered = open_run(file.getvalue())
                rerun.release(file)
                upload.keep_within_share()
            if not isinstance(upload.pending or upload.loaded, Attempt):  # else the page asks first
                use_run()
        else:
            upload.pending = Attempt.of(file.name, file.getvalue())
    except UserError as error:
        upload.refusal = UserError(error.key, **error.values)  # without its frames
    upload.uploader_version += 1
    rerun.release(file)


def read_pending() -> None:
    """Read the file that waits, if one does. It replaces what was loaded only if it can train."""
    upload = session.work().upload
    if (attempt := upload.pending) is None or attempt.problem is not None:
        return
    with st.spinner(session.text()("data.reading"), show_time=True):
        attempt.read(upload)
    if upload.pending is attempt and attempt.prepared is not None:
        before, dataset, chosen = upload.loaded, attempt.prepared.dataset, session.work().settings
        values: dict[str, Any] = {}
        if isinstance(before, Attempt) and before.packed is attempt.packed:  # only a choice is new
            session.change(data=UPLOAD)
            values["lineup"], fields = (
                session.settings().view.lineup,
                session.settings().data.fields,
            )
            if before.choices.fields == attempt.choices.fields and fields != before.fitting:
                values["fields"] = min(fields, len(dataset.fields))  # the visitor has moved F
        _set_loaded(attempt, dataset)
        chosen.bring(UPLOAD, **values)
        if chosen.settings.view.lineup == Settings().view.lineup:
            values = {"lineup": LINEUP} | values
        attempt.fitting = fitting_fields(dataset, chosen.settings.replace(**values))
        chosen.bring(UPLOAD, **{"fields": attempt.fitting} | values)
        upload.pending = None
    st.rerun()


def fitting_fields(dataset: Dataset, settings: Settings) -> int:
    """With how many of its first fields this host compares the line-up. If with none, all of them.

    A run without the time to try more steps would be cut short, and give no verdict.
    """
    for fields in range(len(dataset.fields), 1, -1):
        with suppress(UserError):
            requests = lineup(dataset.first(fields), settings)
            for request in requests:
                cost.require_room(cost.estimate(*request))
            kept = sum(cost.kept_bytes(*request) for request in requests)
            cost.require_room_to_keep(kept, limits().private_bytes)
            if settings.train.steps or all(len(cost.lengths(*one)) > 1 for one in requests):
                return fields
    return len(dataset.fields)


def use_run() -> None:
    """Whatever data it names, it is this visitor's own: no shared cache takes what comes of it."""
    upload = session.work().upload
    if (saved := upload.offered) is None:
        return
    discard()
    _set_loaded(saved, replace(saved.dataset, private=True))
    _, model, train = saved.run.key
    tuned = RunKey.of(saved.dataset, model, replace(train, rate=None)) == saved.run.key
    names = [name for name, group in GROUP.items() if group != "data" and name not in KEPT_SETTINGS]
    values = {name: saved.settings.get(name) for name in names}
    values |= {"lineup": (model.model,), "sweep": "none", "rate": None if tuned else train.rate}
    session.work().settings.bring(UPLOAD, fields=len(saved.dataset.fields), **values)


def _set_loaded(loaded: Attempt | Saved | None, dataset: Dataset | None) -> None:
    work = session.work()
    for purpose, jobs in list(work.visitor.jobs.items()):
        if any(job.private for job in jobs):
            session.trainer().want(work.visitor, purpose, [], asked=False)
    work.visitor.opened = loaded.run if isinstance(loaded, Saved) else None
    work.upload.loaded, work.uploaded, work.first_fields = loaded, dataset, None


def open_page(page: str) -> None:
    """Open a page on what is loaded, even if the sidebar has moved to other data since."""
    session.change(data=UPLOAD)
    session.go_to(page)


def choose(**values: Any) -> None:
    """For the table on screen."""
    upload = session.work().upload
    if isinstance(attempt := upload.pending or upload.loaded, Attempt):
        upload.pending, upload.refusal = attempt.changed(**values), None


def discard() -> None:
    upload = session.work().upload
    upload.pending = upload.offered = upload.refusal = None


def forget() -> None:
    discard()
    _set_loaded(None, None)
    session.trainer().forget(session.work().visitor)
    if session.settings().data.data == UPLOAD:
        session.change(data=DataSettings().data)
