"""Each command's options, from the tables of settings and of a table's choices.

They all arrive as text, and are read by the same code that reads a URL.
"""

from inspect import Parameter
from typing import Any

import typer

from explorer.export.table_options import REPEATED, TABLE_OPTIONS
from explorer.settings import GROUP, KIND, SYMBOLS, Settings
from explorer.settings.kinds import Choice, Kind, Whole
from explorer.text import Text

Given = dict[str, Any]  # option -> its text, or a list of texts, or True for a flag
PORT = Whole(1, 65_535)
# Counting builds nothing, so it goes far beyond what can be trained.
COUNTABLE: dict[str, Kind] = {
    "values": KIND["values"],
    "fields": Whole(2, 100_000),
    **dict.fromkeys(SYMBOLS, Whole(1, 100_000)),
}


def commands(t: Text) -> dict[str, list[Parameter]]:
    def option(key: str, panel: str = "", kind: Kind | None = None, **how: Any) -> Parameter:
        name, words = key.replace("-", "_"), t(f"cli.option.{how.get('words', key)}")
        if isinstance(kind, Whole | Choice):
            words = t("cli.takes", help=words, allowed=kind.describe(t))
        if usual := how.get("usual"):
            words = t("cli.default", help=words, default=usual)
        info = typer.Option(
            ... if how.get("required") else None,
            f"--{key}",
            help=words,
            metavar="" if how.get("type") is bool else "VALUE",
            show_default=False,
            rich_help_panel=t(f"cli.panel.{panel}") if panel else None,
        )
        annotation = how.get("type", str)
        return Parameter(name, Parameter.KEYWORD_ONLY, default=info, annotation=annotation)

    def setting(name: str, panel: str, kinds: dict[str, Kind]) -> Parameter:
        kind, value = kinds.get(name, KIND[name]), Settings().get(name)
        usual = None if value is None else kind.write(value)
        return option(name.replace("_", "-"), panel, kind, usual=usual)

    def group(panel: str, kinds: dict[str, Kind]) -> list[Parameter]:
        names = [name for name in GROUP if GROUP[name] == panel] + ["preset"] * (panel == "model")
        return [setting(name, panel, kinds) for name in names]

    table = [
        option(key, "table", kind, type=list[str] if name in REPEATED else str)
        for name, (key, kind) in TABLE_OPTIONS.items()
    ]
    path = typer.Argument(help=t("cli.option.file"), metavar="FILE")
    file = Parameter("file", Parameter.KEYWORD_ONLY, default=path, annotation=str)
    reports = typer.Argument(help=t("cli.option.folder"), metavar="FOLDER")
    folder = Parameter("folder", Parameter.KEYWORD_ONLY, default=reports, annotation=str)
    shown = typer.Argument(None, help=t("cli.option.handout-deck"), metavar="DECK")
    deck = Parameter("deck", Parameter.KEYWORD_ONLY, default=shown, annotation=str)
    page = option("out", words="handout-out", required=True)
    model_file = option("model-file", type=list[str])
    lang, json = option("lang", kind=KIND["lang"]), option("json", type=bool)
    return {
        "serve": [option("port", kind=PORT), option("address"), option("deck"), model_file, lang],
        "count": [
            *(option("values", required=True), setting("fields", "", COUNTABLE), json, lang),
            *group("model", COUNTABLE),
        ],
        "train": [
            *(option("export"), option("save-run", type=bool), model_file, json, lang),
            *(one for panel in ("data", "model", "train") for one in group(panel, {})),
            *table,
        ],
        "inspect": [file, json, lang, *table],
        "recheck": [folder, option("out", usual="marks.csv"), lang],
        "handout": [deck, page, lang],
        "warm": [option("data", words="warm-data"), option("minutes"), lang],
        "bake": [option("missing", type=bool), lang],
    }
