"""Every choice that a task offers, and the marks that the first release gave to each.

released.json was written by `python tests/course/lab/released.py FILE`
with commit 558b608 on the path. It is never written again.
"""

import json
import sys
from itertools import product
from pathlib import Path

NAMES = [f"student {n}" for n in range(50)]
SHARING = ("all", "each", "interaction")


def menus(task):
    """All the answers that a task's menus can make."""
    inputs = [one for one in task.inputs if one.options]
    chosen = product(*(one.options for one in inputs))
    return [dict(zip((one.name for one in inputs), entries, strict=True)) for entries in chosen]


def accepted(task, answers, obtain):
    """The answers that are marked right, each as its entries joined by a slash."""
    faults = (task.fault(one, [obtain(r) for r in task.requests(one)]) for one in answers)
    return ["/".join(one.values()) for one, fault in zip(answers, faults, strict=True) if not fault]


def untrained(task):
    """For tasks 1, 2, 3 and 6, whose marks read no run."""
    if task.name == "pair":
        answers = [{"p": f"{a:zg}, {b:zg}"} for a, b in task.results]
    elif task.name == "count":
        f, size = task.fields, task.dim**2
        counts = [str(n * size) for n in (1, f - 1, f, f * (f - 1) // 2, f * (f - 1), f * f)]
        answers = [dict(zip(SHARING, one, strict=True)) for one in product(counts, repeat=3)]
    elif task.name == "secret":
        picks = product((False, True), repeat=len(task.PAIRS))
        named = ([p for p, on in zip(task.PAIRS, pick, strict=True) if on] for pick in picks)
        answers = [{"pairs": ",".join(pairs)} for pairs in named if 0 < len(pairs) < 5]
    else:
        answers = menus(task)
    return ["/".join(one.values()) for one in answers if not task.fault(one, [])]


def affordable(task):
    """Task 4's designs within the budget, by name. Those that train the same run count once."""
    designs = {}
    for one in menus(task):
        (request,) = task.requests(one)
        if task._size(request.key.model) <= task.budget:
            designs.setdefault(request.key, one)
    return {"/".join(one.values()): one for one in designs.values()}


def _record(path):
    from functools import lru_cache

    from explorer.course.lab import seed_of, task_of
    from explorer.training.loop import train

    obtain, marks = lru_cache(8)(lambda request: train(*request)), {}
    for student in NAMES:
        seed = seed_of(student)
        own = {n: untrained(task_of(n, seed)) for n in ("pair", "count", "ratio", "secret")}
        for task in (task_of(name, seed) for name in ("gap", "gates")):
            own[task.name] = accepted(task, menus(task), obtain)
        task, own["budget"] = task_of("budget", seed), {}
        for name, design in affordable(task).items():
            auc = f"{obtain(*task.requests(design)).test_auc[0]:.3f}"
            own["budget"][name] = [auc, bool(accepted(task, [design | {"auc": auc}], obtain))]
        marks[student] = own
        lines = (f"{json.dumps(name)}: {json.dumps(one)}" for name, one in marks.items())
        Path(path).write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    _record(sys.argv[1])
