"""`ctr-explorer` with no command: start the app."""

import os
import runpy
import socket
import sys
from importlib import import_module
from pathlib import Path
from urllib.parse import urlencode

from explorer import ROOT
from explorer.cli.arguments import PORT, Given
from explorer.settings.limits import LOCAL, VARIABLE
from explorer.text import Text, UserError


def run(given: Given, t: Text) -> None:
    address = given.get("address", "127.0.0.1")
    try:
        port = PORT.read(given["port"]) if "port" in given else 0
    except ValueError:
        values = {"option": "port", "text": given["port"][:40], "allowed": PORT.describe(t)}
        raise UserError("errors.bad_value", **values) from None
    _require_free(address, port)
    os.environ.setdefault(VARIABLE, LOCAL)
    if "deck" in given:
        _offer(Path(given["deck"]), t)
    os.chdir(ROOT)  # Streamlit reads .streamlit/config.toml from the working directory
    import_module("explorer.app.patches.static_files")  # in time for the first visitor
    sys.argv = ["streamlit", "run", str(ROOT / "app.py"), f"--server.address={address}"]
    sys.argv += [f"--server.port={port}"] if port else []  # without one, it finds a free port
    runpy.run_module("streamlit", run_name="__main__")


def _offer(file: Path, t: Text) -> None:
    from explorer.app.patches.startup import when_listening
    from explorer.course.decks import hosted  # it loads PyTorch

    query = urlencode({hosted.KEY: hosted.offer(file)})

    def tell(address: str) -> None:
        print(f"  {t('decks.notes.link')}\n  {address}/lecture?{query}\n", flush=True)

    when_listening(tell)


def _require_free(address: str, port: int) -> None:
    family = socket.AF_INET6 if ":" in address else socket.AF_INET
    try:
        socket.create_server((address, port), family=family).close()
    except (OSError, TypeError) as error:
        place = f"{address}:{port}" if port else address
        raise UserError("cli.error.cannot_listen", place=place) from error
