from itertools import product

import numpy as np
import pytest

from explorer.course.lab import TASKS, Marked, grade, seed_of, task_of
from explorer.course.lab.contests import AGREE
from explorer.course.lab.task import Attempt, decimal, vector, whole
from explorer.text import LANGUAGES, Text, catalogue
from tests.course.lab import student
from tests.course.lab.student import T, fault, obtain

SEEDS = [seed_of(f"student {n}") for n in range(50)]  # benchmarks/lab.py solves all tasks for all
SEED = SEEDS[0]


@pytest.mark.slow
@pytest.mark.parametrize("name", TASKS)
def test_a_task_can_be_solved_from_its_question_and_figure(name):
    for seed in SEEDS if name in ("pair", "count") else SEEDS[:4]:
        task = task_of(name, seed)
        answer = student.SOLVERS[name](task)
        assert task.clean(answer) == answer and task.complete(answer)
        assert fault(name, seed, answer) is None


@pytest.mark.slow
@pytest.mark.parametrize("name", TASKS)
def test_a_neighbours_answer_is_wrong_for_most(name):
    copied = student.SOLVERS[name](task_of(name, SEED))
    reads_runs = name in ("budget", "gap", "gates")
    faults = [
        fault(name, seed, copied) if reads_runs else task_of(name, seed).fault(copied, [])
        for seed in SEEDS
    ]
    assert faults[0] is None and faults.count(None) <= len(SEEDS) / 2


@pytest.mark.slow
def test_with_one_hidden_unit_the_gates_visibly_move_together():
    """The heatmap bears out the right choice and none of the others, for every name."""
    for seed in SEEDS:
        task = task_of("ratio", seed)
        cells = student.look(task, ratio=student.ratio(task)["ratio"])["a"]
        shown = [value for (row, _), value in cells.items() if row.startswith("Impression")]
        gates = np.reshape(shown, (-1, task.fields))
        moving = gates[:, np.ptp(gates, axis=0) > 0.2]
        assert moving.shape[1] >= 2  # they are not fixed, and no single field is left
        assert np.ptp(gates, axis=1).max() > 0.2  # nor equal
        steps = np.diff(moving[moving[:, 0].argsort()], axis=0)
        assert ((steps > -0.01).all(axis=0) | (steps < 0.01).all(axis=0)).all()


@pytest.mark.slow
def test_every_right_reading_of_the_gates_is_right_and_no_plainly_wrong_one():
    for seed in SEEDS:
        seen = student.look(task_of("gates", seed))
        gate = np.array(student.values(seen, "mean gate")).round(2)
        idle = np.array(student.values(seen, "AUC lost")) < 0.03
        assert idle.tolist() == [value == 0 for value in student.values(seen, "true strength")]
        lead = gate - gate[idle].max()
        right = {str(i) for i in np.flatnonzero(~idle & (lead <= 0))} or {"none"}
        wrong = {str(i) for i in np.flatnonzero(idle | (lead > 0.025))}
        wrong |= {"none"} if lead[~idle].min() < -0.025 or gate[~idle].min() == 0 else set()
        accepted = {one for one in right | wrong if not fault("gates", seed, {"field": one})}
        assert accepted == right


def test_a_seed_follows_the_name_however_it_is_typed():
    assert seed_of("Ada Li 7") == seed_of(" ada\u200b  LI７\n") != seed_of("Ada Li 8")
    assert len(set(SEEDS)) == len(SEEDS)


def test_numbers_are_read_as_people_type_them():
    for entry in ("21, -10", "(21,−10)", "（２１，－１０）", "[21.0; -10]", " 21 -10 "):
        assert vector(entry) == [21, -10]
    assert [whole(entry) for entry in ("1,024", "1 024", "１０２４")] == [1024] * 3
    assert [whole(entry) for entry in ("1.5", "3·4²", "-4")] == [None] * 3
    assert decimal("0,871") == decimal(".871") == 0.871


def test_slips_by_hand_are_named():
    for seed in SEEDS:
        u, v, w = task_of("pair", seed).sum
        slips = {"transposed": w @ u * v, "no_w": u * v, "halfway": u @ w, "scalar": [u @ w @ v]}
        for hint, result in slips.items():
            assert fault("pair", seed, {"p": ",".join(map(str, result))}) == hint


def test_slips_in_counting_are_named():
    for task, seed in ((task_of("count", seed), seed) for seed in SEEDS):
        right, f, d = student.count(task), task.fields, task.dim
        assert fault("count", seed, right | {"each": right["interaction"]}) == "each_pair"
        assert fault("count", seed, right | {"interaction": str(f * f * d * d)}) == "squared"
        assert fault("count", seed, right | {"each": str((f - 1) * d * d)}) == "last"


def test_only_the_smallest_ratio_is_right():
    for task in (task_of("ratio", seed) for seed in SEEDS):
        answers = product(*(one.options for one in task.inputs))
        right = [(r, g) for r, g in answers if not task.fault({"ratio": r, "gates": g}, [])]
        assert right == [tuple(student.ratio(task).values())]
        assert task.fault({"ratio": "2", "gates": "shrink"}, []) == "shrink"


def test_the_budget_and_the_target_both_count():
    task = task_of("budget", SEED)
    right = student.budget(task)

    def honest(**design):
        auc = obtain(task.requests(right | design)[0]).test_auc[0]
        return fault("budget", SEED, right | design | {"auc": f"{auc:.3f}"})

    assert honest(model="fibinet") == "head"
    assert honest(model="lr") == "additive"
    assert honest(dim=str(int(right["dim"]) + 1)) == "over"
    assert honest(dim=str(int(right["dim"]) - 2)) == "short"
    for claimed in (right["auc"], "nan", "1"):
        assert fault("budget", SEED, right | {"dim": "1", "auc": claimed}) == "misread"
    elsewhere = f"{float(right['auc']) + AGREE / 2:.4f}"  # as another machine might round
    assert fault("budget", SEED, right | {"auc": elsewhere}) is None


def test_one_seed_settles_nothing():
    for winner in ("a", "b", "neither"):
        assert fault("gap", SEED, {"seeds": "1", "winner": winner}) == "one_seed"


def test_naming_every_pair_is_wrong():
    assert fault("secret", SEED, {"pairs": ",".join(TASKS["secret"].PAIRS)}) == "extra"


def test_a_worthless_field_is_never_the_answer():
    lost = np.array(student.values(student.look(task_of("gates", SEED)), "AUC lost"))
    faults = [fault("gates", SEED, {"field": str(i)}) for i in range(len(lost))]
    assert [one == "worthless" for one in faults] == (lost < 0.03).tolist()


def test_figures_keep_the_answer_until_it_is_found():
    for name, secret in [
        ("pair", lambda a: a["p"].replace("-", "−")),
        ("count", lambda a: f"{int(a['interaction']):,} "),
        ("secret", lambda a: "stroke-dasharray"),
    ]:
        task = task_of(name, SEED)
        runs, shown = [obtain(r) for r in task.requests({})], secret(student.SOLVERS[name](task))
        assert shown not in task.figure(Attempt(T, {}, runs)).svg(with_font=False)
        assert shown in task.figure(Attempt(T, {}, runs, solved=True)).svg(with_font=False)


@pytest.mark.parametrize(("name", "lang"), list(product(TASKS, LANGUAGES)))
def test_every_phrase_fills_in_and_a_figure_needs_no_run(name, lang):
    task, t = task_of(name, SEED), Text(lang)
    hints = [key.split(".")[-1] for key in catalogue(lang) if key.startswith(f"lab.{name}.hint.")]
    said = [Marked(task, {}, (), hint).remark(t) for hint in [None, *hints]]
    assert len(set(said)) == len(said) > 3 and "{" not in task.say(t, "question")
    assert task.figure(Attempt(t, task.started({}), [])).summary
    assert grade(task, {}, obtain).mark == "blank"
