"""A trained model to take away: a script, its weights and its encoding."""

import io
import json
import zipfile
from typing import Any

import numpy as np
from safetensors.numpy import save

from explorer.data.dataset import Dataset
from explorer.export.command import run_options, settings_of
from explorer.export.implied import with_spelling
from explorer.export.script import script
from explorer.export.sheets import to_csv
from explorer.models import MODELS
from explorer.models.user_model import source_of
from explorer.settings import Settings
from explorer.training.run import Run

Encoding = list[dict[str, Any]]  # a table's, from `Prepared.encoding`


def bundle(
    dataset: Dataset, run: Run, settings: Settings, encoding: Encoding | None = None
) -> dict[str, bytes]:
    """File names and their content. A user's table needs its `encoding`."""
    facts = {
        "settings": run.key.model.as_dict(),
        "keywords": MODELS[run.key.model.model].reads,
        "sizes": run.sizes,
        "seeds": list(run.key.seeds),
        "test_auc": run.test_auc.tolist(),
        "options": run_options(settings_of(run, settings)),
    }
    files = {
        "predict.py": script(run.key.model.model).encode(),
        "weights.safetensors": save({k: np.ascontiguousarray(a) for k, a in run.weights.items()}),
        "model.json": _json(facts),
        "encoding.json": _json(list(map(with_spelling, encoding_of(dataset, run, encoding)))),
    }
    if source := source_of(run.key.model):
        files["model.py"] = source.content or b""
    return files if dataset.private else files | {"example.csv": _example(dataset)}


def zipped(files: dict[str, bytes]) -> bytes:
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return out.getvalue()


def encoding_of(dataset: Dataset, run: Run, encoding: Encoding | None) -> Encoding:
    """One entry for each field in use. Built-in data holds only categories."""
    if run.key.data != dataset.sha256:
        raise ValueError("The run was not trained on this data set.")
    if encoding is not None:
        return encoding[: len(dataset.fields)]
    if dataset.private:
        raise ValueError("A user's table needs its encoding.")
    return [
        {"name": name, "column": name, "kind": "category", "whole": False, "values": values}
        for name, values in dataset.fields
    ]


def _json(value: object) -> bytes:
    return json.dumps(value, ensure_ascii=False, indent=1).encode()


def _example(dataset: Dataset) -> bytes:
    """The first rows of the test part, as the script reads them."""
    values = [(*field.values, "(other)") for field in dataset.fields]
    rows = [
        [of_field[k] for of_field, k in zip(values, row, strict=True)]
        for row in dataset.test.x.T[:20]
    ]
    return to_csv([[field.name for field in dataset.fields], *rows])
