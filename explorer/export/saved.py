"""A run in one safetensors file, with its settings and its data. docs/export.md has the layout.

Every release opens every earlier format. A change to the layout, or to the name, shape or meaning
of a model's weights, needs a new FORMAT and a step in `open_run` that brings older files up to it.
"""

import hashlib
import json
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load, save

from explorer.data import UPLOAD
from explorer.data.dataset import Dataset, Field, Split
from explorer.data.truth import Truth
from explorer.export import checks
from explorer.export.bundle import Encoding, encoding_of
from explorer.export.command import settings_of
from explorer.export.implied import IMPLIED_BY_FORMAT_1, IMPLIED_BY_FORMAT_2
from explorer.export.table_options import earlier_choices, read_choices, write_choices
from explorer.layers.stacked import plain_layout
from explorer.models import MODELS
from explorer.models.user_model import source_of
from explorer.settings import GROUP, KIND, Settings
from explorer.settings.declaring import key_of
from explorer.settings.limits import MB, limits
from explorer.text import UserError
from explorer.training.metrics import scores_on_test
from explorer.training.options import read_settings
from explorer.training.packing import Arrays, pack, ungrouped, unpack
from explorer.training.run import TEST_SCORES, Run, RunKey

if TYPE_CHECKING:
    from explorer.data.table import Choices

FORMAT = 3
SUFFIX = ".ctr.safetensors"
MARK = "ctr-explorer-format"
MOST_HEADER = 1 * MB
PARTS = ("train", "valid", "test")
# What a file of the wrong make-up raises, wherever it is first touched
DAMAGE = (SafetensorError, ValueError, TypeError, LookupError, AttributeError, ArithmeticError)


class Saved(NamedTuple):
    settings: Settings
    dataset: Dataset
    run: Run
    encoding: Encoding | None  # this and the next two are a user's table's
    choices: "Choices | None"
    file: str


def save_run(
    dataset: Dataset,
    run: Run,
    settings: Settings,
    encoding: Encoding | None = None,
    choices: "Choices | None" = None,
    file: str = "",
) -> bytes:
    used = encoding_of(dataset, run, encoding)
    settings = settings_of(run, settings).replace(data=dataset.name, lang=None)
    arrays = {f"run/{name}": array for name, array in pack(run).items()}
    for name, part in zip(PARTS, dataset.parts, strict=True):
        arrays |= {f"{name}/{k}": a for k, a in part._asdict().items() if a is not None}
    if truth := dataset.truth:
        arrays["truth/bias"] = np.array([truth.bias], float)
        arrays |= {f"term/{'_'.join(map(str, key))}": term for key, term in truth.terms.items()}
        arrays |= {f"share/{i}": shares for i, shares in truth.shares.items()}
    arrays |= {} if dataset.bids is None else {"bids": dataset.bids}
    values = {name: settings.get(name) for name in GROUP}
    facts = {
        # Defaults are written too, since a later release may change them.
        "settings": {key_of(n): KIND[n].write(v) for n, v in values.items() if v is not None},
        "sha256": dataset.sha256,
        "fields": dataset.fields,
        "encoding": used if dataset.private else None,
        "choices": None if choices is None else list(write_choices(choices)),
        "file": file,
    }
    if source := source_of(run.key.model):  # its name and hash, and never its code
        facts["model-file"] = {"name": source.path.name, "sha256": source.sha256}
    arrays["facts"] = np.frombuffer(json.dumps(facts).encode(), np.uint8)
    return seal(arrays | {MARK: np.array([FORMAT])})


def seal(arrays: Arrays) -> bytes:
    arrays = {name: np.ascontiguousarray(array) for name, array in arrays.items()}
    return save(arrays | {"checksum": np.frombuffer(_checksum(arrays), np.uint8)})


def _checksum(arrays: Arrays) -> bytes:
    digest = hashlib.sha256()
    for name in sorted(arrays.keys() - {"checksum"}):
        digest.update(name.encode() + arrays[name].tobytes())
    return digest.digest()


def open_run(content: bytes) -> Saved:
    """The file may be anyone's. Nothing in it is run, and nothing is believed unchecked."""
    if len(content) > limits().file_bytes:
        raise UserError("export.error.too_large", most=limits().file_bytes // MB)
    try:
        checks.require(int.from_bytes(content[:8], "little") <= MOST_HEADER)
        arrays = load(content)
        version = arrays[MARK].item()
        if version > FORMAT:
            raise UserError("errors.newer_run")
        checks.require(version >= 1 and arrays["checksum"].tobytes() == _checksum(arrays))
        facts = json.loads(arrays["facts"].tobytes())
        if version == 2:
            facts["settings"] = IMPLIED_BY_FORMAT_2 | facts["settings"]
        if version == 1:
            facts["settings"] = IMPLIED_BY_FORMAT_1 | facts["settings"]
            for group in ("effect", "table"):  # its terms had one field or two
                arrays |= {f"term/{key}": term for key, term in ungrouped(group, arrays).items()}
            for group in ("run/weights", "run/history"):  # it held them as the fast twins do
                arrays |= {
                    f"{group}/{n}": a for n, a in plain_layout(ungrouped(group, arrays)).items()
                }
        return _unpack(arrays, facts, version)
    except (*DAMAGE, RecursionError) as error:
        raise UserError("errors.bad_run") from error


def _unpack(arrays: Arrays, facts: dict[str, Any], version: int) -> Saved:
    checks.check_texts(facts["settings"].values())
    model_file = facts.get("model-file", {})
    if model_file and not ((card := MODELS.get(facts["settings"]["model"])) and card.file):
        checks.check_texts([model_file["name"]])
        raise UserError("user_model.saved.missing", file=model_file["name"][:60])
    settings, problems = read_settings(facts["settings"])
    # A view that this release lacks falls back to its default. The run's own settings may not.
    strict = {key_of(name) for name, group in GROUP.items() if group != "view"}
    checks.require(not any(problem.values["option"] in strict for problem in problems))

    dataset = _dataset(arrays, facts["fields"], settings.data.data)
    checks.check_dataset(dataset, settings.data.fields)
    checks.require(dataset.sha256 == facts["sha256"])

    key = RunKey.of(dataset, settings.model, settings.train)
    if (source := source_of(key.model)) and source.sha256 != model_file["sha256"]:
        raise UserError("user_model.saved.changed", file=source.path.name)
    held = ungrouped("run", arrays)
    if held.keys() & TEST_SCORES == {"test_auc"}:  # as earlier releases wrote it
        checks.check_logits(held["test_logits"], key, dataset)
        held = scores_on_test(held["test_logits"].astype(np.float32), dataset.test.y) | held
    run = unpack(held, key, dataset.sizes)
    checks.check_run(run, dataset)

    encoding = choices = None
    if dataset.private:
        checks.check_encoding(encoding := facts["encoding"], dataset)
        choices = None if facts["choices"] is None else _choices(facts["choices"])
        if choices and version < 3:
            choices = earlier_choices(choices, encoding)
    checks.check_texts([facts["file"]])
    return Saved(settings, dataset, run, encoding, choices, facts["file"])


def _dataset(arrays: Arrays, names: list[Any], source: str) -> Dataset:
    truth = None
    if "truth/bias" in arrays:
        terms = {
            tuple(map(int, key.split("_"))): one for key, one in ungrouped("term", arrays).items()
        }
        shares = {int(i): one for i, one in ungrouped("share", arrays).items()}
        truth = Truth(float(arrays["truth/bias"].item()), dict(sorted(terms.items())), shares)
    fields = tuple(Field(name, tuple(values)) for name, values in names)
    train, valid, test = (Split(**ungrouped(part, arrays)) for part in PARTS)
    return Dataset(source, fields, train, valid, test, truth, source == UPLOAD, arrays.get("bids"))


def _choices(pairs: list[Any]) -> "Choices":
    texts: dict[str, list[str]] = {}
    for option, text in pairs:
        checks.check_texts([text])
        texts.setdefault(option, []).append(text)
    try:
        return read_choices(texts)
    except UserError as error:
        raise ValueError(error.key) from error
