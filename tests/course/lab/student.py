"""A student who works from the question and the figure alone, and never sees the world's rule."""

import re

import numpy as np
from cachetools import cached

from explorer.course.lab import TASKS, grade, task_of
from explorer.course.lab.task import Attempt
from explorer.text import Text
from explorer.training.loop import train

T = Text()


@cached({}, key=lambda request: request.key)
def obtain(request):
    return train(*request)


def look(task, **inputs):
    """The figure's numbers, as {what: {(row, column): value}}."""
    answer = task.started(inputs)
    runs = [obtain(request) for request in task.requests(answer)]
    seen = {}
    for what, row, column, value in task.figure(Attempt(T, answer, runs)).numbers():
        seen.setdefault(what, {})[row, column] = value
    return seen


def values(seen, ending):
    return next(list(cells.values()) for what, cells in seen.items() if what.endswith(ending))


def pair(task):
    seen = look(task)
    (u, v), (a, b, c, d), (x, y) = (values(seen, name) for name in ("e_i", "W", "e_j"))
    return {"p": f"{(u * a + v * c) * x:g}, {(u * b + v * d) * y:g}"}


def count(task):
    f, size = task.fields, task.dim * task.dim
    return {"all": f"{size}", "each": f"{f * size}", "interaction": f"{f * (f - 1) // 2 * size}"}


def ratio(task):
    return {"ratio": str(task.fields // 2 + 1), "gates": "together"}


def budget(task):
    """FM, from the largest d that fits: it has 28 ids, each with d + 1 weights, and a bias."""
    largest = (task.budget - 1) // 28 - 1
    for dim in (largest, largest - 1):
        design = task.started({"model": "fm", "dim": str(dim)})
        if (auc := values(look(task, **design), T("train.test_auc"))[0]) >= task.target:
            break
    return design | {"auc": f"{auc:.3f}"}


def gap(task):
    seen = look(task, seeds="5")
    (mean,), (margin,) = (values(seen, T(f"lab.gap.{key}")) for key in ("mean", "margin"))
    return {"seeds": "5", "winner": "neither" if abs(mean) <= margin else "ab"[mean < 0]}


def secret(task):
    cells = look(task)["FiBiNet Interaction"]
    dark = {f"{i} × {j}" for (j, i), value in cells.items() if value > max(cells.values()) / 2}
    return {"pairs": ",".join(p for p in task.PAIRS if task.option(T, "pairs", p) in dark)}


def gates(task):
    seen = look(task)
    gate, lost = (np.array(values(seen, what)).round(2) for what in ("mean gate", "AUC lost"))
    idle = lost < 0.03
    field = np.where(idle, np.inf, gate).argmin()
    return {"field": str(field) if gate[field] <= gate[idle].max() else "none"}


def slices(task):
    seen = look(task)
    (u, v), (x, y), (control,) = (values(seen, name) for name in ("e_i", "e_j", "g_c"))
    shares = []
    for k in (1, 2, 3):
        (a, b, c, d), (gate,) = values(seen, f"T₂[{k}]"), values(seen, f"g_a[{k}]")
        shares.append(f"{control * gate * ((u * a + v * c) * x + (u * b + v * d) * y):g}")
    changed = re.search("only the (.+) changes", task.say(T, "input.moves"))[1]
    inside = changed in re.search("the pair (.+) adds", task.say(T, "question"))[1].split(" × ")
    return {"share": ", ".join(shares), "moves": "adaptive" if inside else "neither"}


def triple(task):
    views = {model: look(task, model=model) for model in task.inputs[0].options}
    model = max(views, key=lambda model: values(views[model], T("train.test_auc"))[1])
    fm, mine = np.reshape(values(views[model], T("lab.triple.lost")), (2, -1))
    return {"model": model, "fields": ",".join(map(str, np.flatnonzero(mine - fm > 0.1)))}


SOLVERS = {name: globals()[name] for name in TASKS}


def solve(seed, names=TASKS):
    return {name: SOLVERS[name](task_of(name, seed)) for name in names}


def fault(name, seed, answer):
    return grade(task_of(name, seed), answer, obtain).fault
