"""The lines of a model.py that make one stage of its picture, with the shapes that they give.

A reference is "Senet.trace" for a whole function, "Senet.trace:z" for the statement that
sets z, or ":e" for a statement in the model's own `trace`.
"""

import ast
import inspect
import sys
from collections.abc import Iterator, Sequence
from functools import cache
from types import FrameType
from typing import Any, NamedTuple

from torch import Tensor

from explorer.layers.base import Model

Shapes = dict[str, dict[str, str]]  # by function, and then by variable


class Listing(NamedTuple):
    source: str
    marked: dict[int, str]  # by line number, the shapes that the line gives, if any
    context: list[int]  # the lines that open the functions, loops and ifs around them


@cache
def _parsed(module: str) -> tuple[str, dict[str, ast.FunctionDef]]:
    source = inspect.getsource(sys.modules[module])
    functions = {}
    for node in ast.parse(source).body:
        within = f"{node.name}." if isinstance(node, ast.ClassDef) else ""
        for one in node.body if isinstance(node, ast.ClassDef) else [node]:
            if isinstance(one, ast.FunctionDef):
                functions[within + one.name] = one
    return source, functions


def _statements(function: ast.FunctionDef) -> Iterator[tuple[ast.stmt, list[str]]]:
    """Each one that computes something, with the names that it sets."""
    for node in ast.walk(function):
        if isinstance(node, ast.Return):
            yield node, ["return"]
        elif isinstance(node, ast.Assign) and not isinstance(node.value, ast.Constant):
            names = (one for target in node.targets for one in ast.walk(target))
            yield node, [one.id for one in names if isinstance(one, ast.Name)]


def _shape(name: str, value: Any) -> str:
    """Of a tensor, or of the last one in a trace."""
    if hasattr(value, "_fields"):
        return _shape(f"{name}.{value._fields[-1]}".removeprefix("."), value[-1])
    return f"{name} {list(value.shape)}".strip() if isinstance(value, Tensor) else ""


def _shapes(model: Model, ids: Tensor) -> Shapes:
    """Watches this thread trace the ids. Python reports each function's variables as it returns."""
    found: Shapes = {}

    def watch(frame: FrameType, event: str, result: Any) -> None:
        if event == "return" and frame.f_globals.get("__name__") == type(model).__module__:
            variables = {name: _shape(name, value) for name, value in frame.f_locals.items()}
            found[frame.f_code.co_qualname] = variables | {"return": _shape("", result)}

    before = sys.getprofile()
    sys.setprofile(watch)
    try:
        model.trace(ids)
    finally:
        sys.setprofile(before)
    return found


def listing(model: Model, references: Sequence[str], ids: Tensor) -> Listing:
    (source, functions), shapes = _parsed(type(model).__module__), _shapes(model, ids)
    lines, marked, starts = source.splitlines(), dict[int, str](), set()
    for reference in references:
        name, _, wanted = reference.partition(":")
        name = name or f"{type(model).__name__}.trace"
        for statement, sets in _statements(functions[name]):
            if not wanted or wanted in sets:
                starts |= {
                    outer.lineno
                    for outer in ast.walk(functions[name])
                    if isinstance(outer, ast.stmt) and statement in [*ast.walk(outer)][1:]
                }
                first = statement.lineno
                while lines[first - 2].lstrip().startswith("#"):  # its equation stands above it
                    first -= 1
                marked |= dict.fromkeys(range(first, (statement.end_lineno or first) + 1), "")
                given = (shapes.get(name, {}).get(one, "") for one in sets)
                marked[statement.lineno] = ", ".join(filter(None, given))
    return Listing(source, dict(sorted(marked.items())), sorted(starts))
