"""The `ctr-explorer` command. Each subcommand's module is imported only when it runs."""

import io
import os
import sys
from collections.abc import Callable, Sequence
from importlib import import_module
from inspect import Parameter, Signature
from itertools import pairwise
from typing import Any

import typer

from explorer.cli import arguments
from explorer.cli.output import one_line
from explorer.export.table_options import TABLE_OPTIONS
from explorer.settings.limits import VARIABLE
from explorer.text import LANGUAGES, Text, UserError


def main(argv: Sequence[str] | None = None) -> None:
    words = list(sys.argv[1:] if argv is None else argv)
    t = Text(_language(words))
    if isinstance(sys.stdout, io.TextIOWrapper):  # a terminal may lack “ or 中
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        sys.exit(_app(t)(words, prog_name="ctr-explorer", standalone_mode=False) or 0)
    except UserError as error:
        message = error.say(t)
        if choice := getattr(error, "choice", None):  # a question about a table
            message = t("cli.error.answer", question=message, option=TABLE_OPTIONS[choice][0])
    except typer.TyperException as error:
        message = t("cli.error.usage", problem=error.format_message())
    print(one_line(message), file=sys.stderr)
    sys.exit(2)


def _language(words: list[str]) -> str:
    """Found before parsing, because the help and the parser's complaints need it."""
    split = [part for word in words for part in word.split("=", 1)]
    asked = [value.lower() for option, value in pairwise(split) if option == "--lang"]
    return asked[-1] if asked and asked[-1] in LANGUAGES else "en"


def _app(t: Text) -> typer.Typer:
    app = typer.Typer(
        add_completion=False,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    commands = arguments.commands(t)
    serve = _handler("serve", commands.pop("serve"), t)
    app.callback(invoke_without_command=True, help=t("cli.command.serve"))(serve)
    for name, parameters in commands.items():
        app.command(name, help=t(f"cli.command.{name}"))(_handler(name, parameters, t))
    return app


def _handler(name: str, parameters: list[Parameter], t: Text) -> Callable[..., None]:
    def handle(context: typer.Context, **values: Any) -> None:
        given = {k.replace("_", "-"): value for k, value in values.items() if value is not None}
        if given.pop("lang", t.lang).lower() != t.lang:
            raise UserError("cli.error.lang", languages=", ".join(LANGUAGES))
        if context.invoked_subcommand is not None:
            if given:
                raise UserError("cli.error.serve_only", option=next(iter(given)))
            return
        if name != "serve":
            os.environ.setdefault(VARIABLE, "own")
        if "model-file" in given:
            from explorer.cli.model_files import load_files  # it loads PyTorch

            load_files(given["model-file"], t, try_out=name == "serve")
        import_module(f"explorer.cli.{name}").run(given, t)

    context = Parameter("context", Parameter.KEYWORD_ONLY, annotation=typer.Context)
    handle.__signature__ = Signature([context, *parameters])  # type: ignore[attr-defined]
    return handle
