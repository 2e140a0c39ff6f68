"""Taking a run away: as PyTorch, as a saved run, or as the command that repeats it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from explorer.app import controls, live, session
from explorer.data import UPLOAD, load
from explorer.data.dataset import Dataset
from explorer.draw.scene.scene import Scene
from explorer.export.bundle import bundle, zipped
from explorer.export.command import command, settings_of, settled
from explorer.export.saved import SUFFIX, Saved, save_run
from explorer.models.names import model_name
from explorer.settings import Settings
from explorer.training.request import Request
from explorer.training.run import Run, Scores


def offer_scene(scene: Scene) -> None:
    offer(scene.dataset, [scene.run] if scene.run else [], scene.settings)


def offer(dataset: Dataset, runs: Sequence[Scores], settings: Settings) -> None:
    """Closed, it does no work. A file is built when its button is pressed."""
    t = session.text()
    box = st.expander(t("export.title"), key="export", on_change="rerun")
    if not box.open:
        return
    with box:
        if not runs:
            st.text(t("export.untrained"))
            return
        models = [run.key.model for run in runs]
        named = {model_name(t, run.key.model, models): run for run in runs}
        chosen = next(iter(named))
        if len(named) > 1:
            chosen = controls.pick("export-model", t("export.which"), list(named), width=360)
        if isinstance(run := named[chosen], Run):
            _downloads(dataset, run, settings)
        elif whole := live.runs(st.container(), [Request(dataset, run.key.model, run.key.train)]):
            _downloads(dataset, whole[0], settings)  # only its scores ship with the app


def _downloads(dataset: Dataset, run: Run, settings: Settings) -> None:
    t, name = session.text(), run.key.model.model
    loaded = session.work().upload.loaded if dataset.private else None
    table: dict[str, Any] = {}
    repeatable = True
    if isinstance(loaded, Saved) and dataset.name != UPLOAD:  # a run on built-in data, reopened
        dataset, settings = (
            replace(dataset, private=False),
            replace(settings, data=loaded.settings.data),
        )
        repeatable = dataset.truth is loaded.dataset.truth  # a smaller F draws another world
    elif isinstance(loaded, Saved):
        table = {"encoding": loaded.encoding, "choices": loaded.choices, "file": loaded.file}
    elif loaded is not None and loaded.prepared is not None:
        encoding, choices = loaded.prepared.encoding, loaded.prepared.choices
        table = {"encoding": encoding, "choices": choices, "file": loaded.name}

    # A button keeps its function while the visitor stays, so built-in data is loaded again.
    data = (lambda held=dataset: held) if loaded else partial(load, settings.data)
    files = {
        "script": (
            f"{name}-pytorch.zip",
            lambda: zipped(bundle(data(), run, settings, table.get("encoding"))),
        ),
        "run": (f"{name}{SUFFIX}", lambda: save_run(data(), run, settings, **table)),
    }
    for column, (kind, (file, build)) in zip(st.columns(2), files.items(), strict=True):
        column.download_button(t(f"export.{kind}.button"), build, file, on_click="ignore")
        column.text(t(f"export.{kind}.holds", rows=sum(len(part.y) for part in dataset.parts)))
    if repeatable:
        repeated = (settled if isinstance(loaded, Saved) else settings_of)(run, settings)
        line = command(repeated, table.get("file", ""), table.get("choices"))
        st.text(t("export.command_on_file" if table else "export.command"))
        st.code(line, language=None, wrap_lines=True)
