"""The command line that repeats a run."""

import shlex
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from explorer.data import SOURCES, UPLOAD
from explorer.export.table_options import write_choices
from explorer.models import MODELS
from explorer.settings import Settings, ViewSettings
from explorer.training.options import consistent, write_settings
from explorer.training.run import Run

if TYPE_CHECKING:
    from explorer.data.table import Choices


def settings_of(run: Run, settings: Settings) -> Settings:
    """These settings, with the run's own in place of any that would give another run."""
    model = run.key.model
    of_run = {name: model.get(name) for name in ("model", *MODELS[model.model].reads)}
    return consistent(
        replace(settings, train=run.key.train).replace(fields=len(run.sizes), **of_run)
    )


def settled(run: Run, settings: Settings) -> Settings:
    """With the steps and penalty that training chose, as a later release may choose others."""
    of_run = settings_of(run, settings)
    l2 = of_run.train.l2 if run.chosen_l2 is None else run.chosen_l2
    return of_run.replace(steps=run.steps, l2=l2)


def run_options(settings: Settings) -> dict[str, str]:
    """The options that differ from the defaults, without those that only change the view."""
    return write_settings(replace(settings, view=ViewSettings(preset=settings.view.preset)))


def command(
    settings: Settings,
    file: str = "table.csv",
    choices: "Choices | None" = None,
    lineup: Sequence[str] = (),
) -> str:
    """Quoted for a POSIX shell.

    `file` and `choices` describe a user's table. A `lineup` of entries replaces the one model.
    """
    options = run_options(settings)
    if lineup:
        options["model"] = ",".join(lineup)
    if settings.data.data == UPLOAD:
        options["data"] = f"./{file}" if file.strip().lower() in SOURCES else file
        options["fields"] = str(settings.data.fields)
        options.pop("data-seed", None)  # a table's split has its own seed, among its choices
    words = ["ctr-explorer", "train"]
    for model in dict.fromkeys(
        entry.partition(".")[0] for entry in lineup or [settings.model.model]
    ):
        if path := MODELS[model].file:
            words += ["--model-file", path.name]
    table = write_choices(choices) if choices and settings.data.data == UPLOAD else []
    for option, text in [*options.items(), *table]:
        words += [f"--{option}={text}"] if text.startswith("-") else [f"--{option}", text]
    return shlex.join(words)
