"""A change to the code that trains must not let the store serve the runs of the old code."""

import ast
import hashlib

from explorer import PACKAGE
from explorer.training.version import FINGERPRINT, VERSION

# What a run is made of beside these is in its name: the data's hash, and the settings.
TRAINS = ("explorer.training", "explorer.layers", "explorer.models", "explorer.data.auc")
NEVER_STORED = ("explorer.layers.user_model", "explorer.models.user_model")


def imported(tree):
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom):
            yield from (node.module, *(f"{node.module}.{name.name}" for name in node.names))


def training_code():
    """The loop, the packing and each model, with all that they import."""
    cards = PACKAGE.glob("models/*/card.py")
    due = ["explorer.training.loop", "explorer.training.packing"]
    due += [f"explorer.models.{card.parent.name}.card" for card in cards]
    trees = {}
    while due:
        name = due.pop()
        if name in trees or not name.startswith(TRAINS) or name.startswith(NEVER_STORED):
            continue
        path = PACKAGE.parent.joinpath(*name.split("."))
        for file in (path.with_suffix(".py"), path / "__init__.py"):
            if file.name in {one.name for one in file.parent.glob("*.py")}:  # in this very case
                trees[name] = ast.parse(file.read_text(encoding="utf-8"))
                due += imported(trees[name])
    return trees


def says_nothing(node):
    """A docstring, or an empty piece of an f-string, which only some Pythons make."""
    if isinstance(node, ast.Expr):
        return isinstance(node.value, ast.Constant)
    return isinstance(node, ast.Constant) and node.value == ""


def spelled(node):
    """Unlike ast.dump, the same on every Python: a field that is empty is left out."""
    if isinstance(node, list):
        return [spelled(one) for one in node if not says_nothing(one)]
    if not isinstance(node, ast.AST):
        return ascii(node)
    fields = sorted((name, one) for name, one in ast.iter_fields(node) if one not in (None, []))
    return [type(node).__name__, *([name, spelled(one)] for name, one in fields)]


def fingerprint(trees):
    text = repr([[name, spelled(tree)] for name, tree in sorted(trees.items())])
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def test_the_version_is_raised_when_the_training_code_changes():
    trees = training_code()
    assert {"explorer.training.learner", "explorer.models.fibinet.fast"} <= trees.keys()
    now = fingerprint(trees)
    assert now == FINGERPRINT, (
        "The code that trains has changed. In explorer/training/version.py, put:\n\n"
        f'VERSION, FINGERPRINT = {VERSION + 1}, "{now}"\n\n'
        f"Keep {VERSION} only if every run comes out as before, bit for bit."
    )


def test_only_what_the_code_does_counts():
    def of(source):
        return fingerprint({"module": ast.parse(source)})

    plain = of("def f(x):\n    return f'{x:{2}d}', x + 1")
    assert plain == of('"Hi."\ndef f(x):\n  "So."\n  return (f"{x:{2}d}", x+1)  # why')
    assert plain != of("def f(x):\n    return f'{x:{2}d}', x + 0")
