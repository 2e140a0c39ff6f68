"""predict.py as one standalone file: the modules that it imports, pasted above it in order."""

import ast
from functools import cache
from graphlib import TopologicalSorter
from importlib.resources import files

from explorer.models import MODELS

MAIN = "explorer.export.predict"
READER = "explorer.data."  # of these modules, only what the script uses is pasted


@cache
def script(model: str) -> str:
    """It holds no word of the user's: their names and values are data, in the JSON files."""
    kind = MODELS[model].model
    chosen = f"from {kind.__module__} import {kind.__name__}\nCHOSEN = {kind.__name__}"
    if MODELS[model].file:
        chosen = _source("explorer.export.user_model")
    sources = {"explorer.export.chosen_model": chosen}
    wanted: dict[str, set[str]] = {}  # module -> the names that others import from it
    order: TopologicalSorter[str] = TopologicalSorter()
    imports: dict[str, None] = {}
    bodies: dict[str, str] = {}

    def paste(module: str, names: set[str]) -> None:
        if module in wanted and names <= wanted[module]:
            return
        wanted[module] = names | wanted.get(module, set())
        text = sources.get(module) or _source(module)
        lines: list[str | None] = list(text.split("\n"))
        tree = ast.parse(text)
        used = _used(tree, wanted[module]) if module.startswith(READER) else None
        for before, node in zip([None, *tree.body], tree.body, strict=False):
            kept = {name for name in _defined(node) if used is None or name in used}
            if isinstance(node, ast.Import | ast.ImportFrom) and kept:
                if (source := getattr(node, "module", "")).split(".")[0] == "explorer":
                    paste(source, kept)
                    order.add(module, source)
                else:
                    imports[ast.unparse(node)] = None
            if isinstance(node, ast.Import | ast.ImportFrom) or (_defined(node) and not kept):
                start, end = (before and before.end_lineno) or 0, node.end_lineno or 0
                lines[start:end] = [None] * (end - start)  # with the comment above it
        docstring, _, code = "\n".join(x for x in lines if x is not None).partition('"""\n')
        bodies[module] = f'{docstring}"""\n\n{code.strip()}' if code else docstring.strip()

    paste(MAIN, set())
    usage, _, bodies[MAIN] = bodies[MAIN].partition('"""\n\n')
    parts = [f"# ──── {name} ────\n{bodies[name]}" for name in order.static_order()]
    header = "\n".join(sorted(imports, key=lambda line: (line.startswith("from"), line)))
    return "\n\n\n".join([f'{usage}"""\n\n{header}', *parts]) + "\n"


def _defined(node: ast.stmt) -> set[str]:
    if isinstance(node, ast.Import | ast.ImportFrom):
        return {alias.asname or alias.name.partition(".")[0] for alias in node.names}
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return {node.name}
    return {
        x.id for x in ast.walk(node) if isinstance(x, ast.Name) and isinstance(x.ctx, ast.Store)
    }


def _used(tree: ast.Module, names: set[str]) -> set[str]:
    """These names, and all that their definitions lead to."""
    nodes = (x for node in tree.body if _defined(node) & names for x in ast.walk(node))
    more = names | {x.id for x in nodes if isinstance(x, ast.Name)}
    return names if more == names else _used(tree, more)


def _source(module: str) -> str:
    return files("explorer").joinpath(f"{'/'.join(module.split('.')[1:])}.py").read_text("utf-8")
