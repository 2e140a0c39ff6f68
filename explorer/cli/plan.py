"""What `ctr-explorer train` is asked to do: the data, and the models to train on it."""

import os.path
from collections.abc import Hashable
from typing import Any, NamedTuple

from explorer.cli.arguments import Given
from explorer.cli.reading import read_kind, strict_settings
from explorer.data import SOURCES, UPLOAD, load
from explorer.data.dataset import Dataset
from explorer.export.table_options import TABLE_OPTIONS
from explorer.models import MODELS, add_files, essential
from explorer.models.identity import identity
from explorer.settings import KIND, MODES, ModelSettings, Settings
from explorer.settings.declaring import key_of
from explorer.settings.kinds import ListOf
from explorer.text import Text, UserError
from explorer.training.options import Entry, entry_settings, mode_words

BUILT_IN = [name for name in SOURCES if name != UPLOAD]


class Plan(NamedTuple):
    settings: Settings
    dataset: Dataset
    models: dict[str, ModelSettings]  # by their entries, such as "fibinet.each"
    table: dict[str, Any]  # a file's `encoding`, `choices` and `file`, for saving
    remarks: list[str]  # how the file was read


def make_plan(given: Given, t: Text) -> Plan:
    base = Settings()
    usual = ",".join(card.id for card in add_files(given.pop("model-file", []))) or base.model.model
    entries = read_kind("model", given.pop("model", usual), ListOf(Entry(), 1, 24))
    modes = {name: _modes(name, given.pop(key_of(name), base.get(name))) for name in MODES}
    source = given.get("data", base.data.data)
    if source.strip().lower() in BUILT_IN:
        settings = strict_settings(given)
        _refuse([key for key, _ in TABLE_OPTIONS.values()], given, "cli.error.file_only")
        plan = Plan(settings, load(settings.data), {}, {}, [])
    else:
        plan = _from_file(source, given, t)
    settings = plan.settings
    if plan.dataset.truth is None:
        _refuse(["rows", "noise"], given, "cli.error.world_only")
    if settings.data.data != "secret-pairs":
        _refuse(["plant"], given, "cli.error.plant_only")

    models: dict[Hashable, tuple[str, ModelSettings]] = {}
    for entry in entries:
        model, *variants = entry.split(".")
        asked = () if {*variants} & {*mode_words(model)} else modes.get(MODELS[model].mode, ())
        for name in [".".join([model, mode, *variants]) for mode in asked] or [entry]:
            chosen = essential(entry_settings(name, settings.model))
            models.setdefault(identity(chosen, len(plan.dataset.fields)), (name, chosen))
    return plan._replace(models=dict(models.values()))


def _modes(name: str, text: str) -> tuple[str, ...]:
    """The command takes several choices of a mode, and trains each."""
    return read_kind(name, text, ListOf(KIND[name], 1, len(KIND[name].options)))


def _refuse(options: list[str], given: Given, key: str) -> None:
    """An option that would do nothing is a mistake."""
    for option in options:
        if option in given:
            raise UserError(key, option=option)


def _from_file(file: str, given: Given, t: Text) -> Plan:
    if not os.path.lexists(file):
        raise UserError("cli.error.no_data", data=file, names=", ".join(BUILT_IN))
    from explorer.cli.inspect import open_table, remarks, summary  # loads pandas
    from explorer.data.table import prepare

    settings = strict_settings(given | {"data": UPLOAD})
    table, choices = open_table(file, {"split-seed": str(settings.data.data_seed)} | given)
    prepared = prepare(table, choices)
    available = len(prepared.dataset.fields)
    fields = settings.data.fields if "fields" in given else available
    if fields > available:
        raise UserError("cli.error.few_fields", fields=fields, available=available)
    report = prepared.report
    lines = [summary(report, t), report.say_split(t), *remarks(report, t)]
    kept = {"encoding": prepared.encoding, "choices": prepared.choices, "file": table.name}
    return Plan(settings.replace(fields=fields), prepared.dataset.first(fields), {}, kept, lines)
