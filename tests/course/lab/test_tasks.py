from itertools import product

import numpy as np
import pytest
import torch

from explorer.course.lab import TASKS, Marked, chosen, grade, numbers, seed_of, task_of
from explorer.course.lab.contests import AGREE
from explorer.course.lab.task import Attempt, decimal, vector, whole
from explorer.layers.randomness import Rng
from explorer.models.tfnet.model import TensorLayer
from explorer.settings import KIND
from explorer.text import LANGUAGES, Text, catalogue
from tests.course.lab import student
from tests.course.lab.student import T, fault, obtain

SEEDS = [seed_of(f"student {n}") for n in range(50)]  # benchmarks/lab.py solves all tasks for all
SEED = SEEDS[0]


@pytest.mark.slow
@pytest.mark.parametrize("name", TASKS)
def test_a_task_can_be_solved_from_its_question_and_figure(name):
    for seed in SEEDS if name in ("pair", "count", "slices") else SEEDS[:4]:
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


def test_a_tasks_number_is_the_one_in_its_name_and_a_link_can_set_each():
    assert KIND["tasks"].item.high == KIND["tasks"].most == len(TASKS)
    for name, lang in product(TASKS, LANGUAGES):
        assert Text(lang)(f"lab.tab.{name}.name").split()[0] == str(*numbers([name]))
    assert chosen((6, 1, 2, 1)) == ("pair", "count", "secret")
    assert numbers(chosen(None)) == (1, 2, 3, 4, 5, 6, 7)


def test_the_slices_answer_is_what_tfnet_computes():
    for seed in SEEDS:
        task, layer = task_of("slices", seed), TensorLayer(4, 2, 3, Rng(0))
        e = torch.tensor(np.array([[task.left, task.right, [1, 1], [1, -1]]]), dtype=torch.float32)
        outer = np.outer(task.left, task.right)  # T₃ is chosen to give the task's g_a
        gate_slices = np.log(task.adaptive)[:, None, None] * outer / (outer**2).sum()
        weights = {"slices": task.slices, "gate_slices": gate_slices, "control": [task.control] * 6}
        layer.load_state_dict({k: torch.tensor(v) for k, v in weights.items()}, strict=False)
        share = ", ".join(f"{x:.3f}" for x in layer.open_pair(e, 0).share[0].tolist())
        other = e.clone()
        other[0, task.changed] += torch.tensor([0.3, 0.71])
        moved = not torch.equal(*(layer.trace(one).adaptive[0, 0] for one in (e, other)))
        answers = ({"share": share, "moves": moves} for moves in task.inputs[1].options)
        right = [one["moves"] for one in answers if not task.fault(one, [])]
        assert right == ["adaptive" if moved else "neither"]


def test_slips_with_the_slices_are_named():
    for seed in SEEDS:
        task = task_of("slices", seed)
        right = student.slices(task)
        share = np.array(vector(right["share"]))
        slips = {
            "no_control": share / task.control,
            "no_adaptive": share / task.adaptive,
            "scalar": [share.sum()],
            "other": share + 0.1,
        }
        for hint, result in slips.items():
            assert task.fault(right | {"share": ",".join(f"{x:g}" for x in result)}, []) == hint


@pytest.mark.slow
def test_only_two_cross_layers_see_the_triple():
    """The figure bears out the marks, which read no run."""
    for seed in SEEDS[:4]:
        task = task_of("triple", seed)
        for model in task.inputs[0].options:
            seen = student.look(task, model=model)
            _, auc, best = student.values(seen, T("train.test_auc"))
            lost = np.reshape(student.values(seen, T("lab.triple.lost")), (2, -1))[1]
            used = set(np.flatnonzero(lost > 0.03).tolist())
            if task.fault({"model": model, "fields": ",".join(map(str, task.triple))}, []):
                assert best - auc > 0.15 and used == set(task.pair)
            else:
                assert best - auc < 0.03 and used == {*task.pair, *task.triple}


def test_only_the_whole_triple_is_right():
    task = task_of("triple", SEED)
    (idle, *_), three = set(range(7)) - {*task.pair, *task.triple}, task.triple
    named = {"missing": three[:2], "pair": three + task.pair, "worthless": (*three, idle)}
    for hint, fields in (*named.items(), (None, three[::-1])):
        assert task.fault({"model": "two_layers", "fields": ",".join(map(str, fields))}, []) == hint


def test_figures_keep_the_answer_until_it_is_found():
    for name, secret in [
        ("pair", lambda a: a["p"].replace("-", "−")),
        ("count", lambda a: f"{int(a['interaction']):,} "),
        ("slices", lambda a: ' e<tspan baseline-shift="-22%" font-size="14">j</tspan> = '),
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
