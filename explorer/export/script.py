"""predict.py as one standalone file: the modules that it imports, pasted above it in order."""

import ast
from functools import cache
from importlib.resources import files

from explorer.models import MODELS

MAIN = "explorer.export.predict"


@cache
def script(model: str) -> str:
    """It holds no word of the user's: their names and values are data, in the JSON files."""
    kind = MODELS[model].model
    chosen = f"from {kind.__module__} import {kind.__name__}\nCHOSEN = {kind.__name__}"
    if MODELS[model].file:
        chosen = _source("explorer.export.own_model")
    stand_ins = {"explorer.export.chosen_model": chosen}
    imports: dict[str, None] = {}
    bodies: dict[str, str] = {}

    def paste(module: str) -> None:
        text = stand_ins.get(module) or _source(module)
        lines = text.split("\n")
        for node in ast.parse(text).body:
            if isinstance(node, ast.Import | ast.ImportFrom):
                source = getattr(node, "module", "")
                if source.split(".")[0] != "explorer":
                    imports[ast.unparse(node)] = None
                elif source not in bodies:
                    paste(source)
                for number in range(node.lineno - 1, node.end_lineno or 0):
                    lines[number] = ""
        docstring, _, code = "\n".join(lines).partition('"""\n')
        bodies[module] = f'{docstring}"""\n\n{code.strip()}' if code else docstring.strip()

    paste(MAIN)
    usage, _, bodies[MAIN] = bodies[MAIN].partition('"""\n\n')
    parts = [f"# ──── {module} ────\n{body}" for module, body in bodies.items() if body]
    header = "\n".join(sorted(imports, key=lambda line: (line.startswith("from"), line)))
    return "\n\n\n".join([f'{usage}"""\n\n{header}', *parts]) + "\n"


def _source(module: str) -> str:
    return files("explorer").joinpath(f"{'/'.join(module.split('.')[1:])}.py").read_text("utf-8")
