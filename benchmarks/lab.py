"""Can every task of the lab be solved, and does another machine give the same marks?

    python -m benchmarks.lab solve lab.json
    ATEN_CPU_CAPABILITY=default MKL_ENABLE_INSTRUCTIONS=SSE4_2 \\
        python -m benchmarks.lab regrade lab.json

The two variables make PyTorch round as an older processor would. Names of tasks may follow.
"""

import json
import sys
import time
from collections import Counter
from pathlib import Path

import numpy as np

from explorer.course.lab import TASKS, grade, seed_of, task_of
from explorer.course.lab.task import Answer
from tests.course.lab.student import obtain, solve

STUDENTS = [f"student {n}" for n in range(50)]


def measure(student: str, answers: dict[str, Answer]) -> dict:
    """Each answer's fault and test AUCs, and the faults of all other choices in tasks 5 and 7."""
    found = {}
    for name, answer in answers.items():
        task = task_of(name, seed_of(student))
        marked, last = grade(task, answer, obtain), task.inputs[-1]
        others = last.options if name in ("gap", "gates") else ()
        found[name] = {
            "answer": answer,
            "fault": marked.fault,
            "others": [task.fault({**answer, last.name: o}, marked.runs) for o in others],
            "aucs": [float(auc) for run in marked.runs for auc in run.test_auc],
        }
    return found


def main(mode: str, file: str, *chosen: str) -> None:
    names, start = chosen or tuple(TASKS), time.process_time()
    if mode == "solve":
        before = now = {s: measure(s, solve(seed_of(s), names)) for s in STUDENTS}
        Path(file).write_text(json.dumps(now))
    else:
        before = json.loads(Path(file).read_text())
        now = {s: measure(s, {n: before[s][n]["answer"] for n in names}) for s in STUDENTS}
    for name in names:
        old, new = ([results[s][name] for s in STUDENTS] for results in (before, now))
        commonest = Counter(str(one["answer"]) for one in new).most_common(1)[0][1]
        both = list(zip(old, new, strict=True))
        moved = max(np.abs(np.subtract(a["aucs"], b["aucs"])).max(initial=0) for a, b in both)
        blind = max(
            (faults.count(None) for faults in zip(*(o["others"] for o in new), strict=True)),
            default=commonest,
        )
        print(
            f"{name:7} right {sum(one['fault'] is None for one in new)} of {len(new)};",
            f"one fixed answer suits {blind};",
            f"other choices marked differently {sum(a['others'] != b['others'] for a, b in both)};",
            f"AUC moved by at most {moved:.6f}",
        )
    print(f"{(time.process_time() - start) / len(STUDENTS):.1f} s of CPU for each student")
    sys.exit(any(one["fault"] for results in now.values() for one in results.values()))


if __name__ == "__main__":
    main(*sys.argv[1:])
