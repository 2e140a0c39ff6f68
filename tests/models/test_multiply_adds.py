"""Each card's multiply-adds against a loop that counts its products as it computes the logit."""

from collections import Counter
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
import torch
from hypothesis import example, given, settings

from explorer.models import MODELS, build
from explorer.models.counts import multiply_adds, total_multiply_adds, written_megabytes
from explorer.settings import ModelSettings
from explorer.text import LANGUAGES, Text
from tests.models.test_common import ANY_SETTINGS, SIZES, every_mix
from tests.models.test_equations import linear_term, lookup, relu


def softmax(x):
    raised = np.exp(x - np.max(x))
    return raised / raised.sum()


def standardised(x, mean, variance):
    return (x - mean) / np.sqrt(variance + 1e-5)


class Loop:
    """A method for each model. Every product goes through `times`, and is put down to `part`."""

    def __init__(self, w, sizes, row, s):
        self.w, self.s, self.counted, self.part = w, s, Counter(), ""
        self.e = lookup(w["embedding.weight"], sizes, row) if "embedding.weight" in w else []
        self.linear = linear_term(w, sizes, row) if "linear.bias" in w else 0
        self.pairs = list(combinations(range(len(sizes)), 2))

    def times(self, a, b):
        products = []
        for x, y in np.broadcast(a, b):
            self.counted[self.part] += 1
            products.append(x * y)
        return np.array(products)

    def dot(self, a, b):
        return self.times(a, b).sum()

    def through(self, x, matrix):
        return np.array([self.dot(x, column) for column in matrix.T])

    def dense(self, name, x):
        return self.through(x, self.w[f"{name}.weight"].T) + self.w.get(f"{name}.bias", 0)

    def head(self, name, x):
        self.part = "head"
        if f"{name}.output.weight" not in self.w:
            return np.sum(x) if name == "head" else 0
        for k in range(len(self.s.hidden)):
            x = relu(self.dense(f"{name}.layers.{k}", np.ravel(x)))
        return self.dense(f"{name}.output", x)[0]

    def output(self, x):
        self.part = "head"
        return self.dense("output", np.ravel(x))[0] + self.head("deep", self.e)

    def dots(self):
        self.part = "dots"
        return [self.dot(self.e[i], self.e[j]) for i, j in self.pairs]

    def bilinear(self, e, matrices):
        self.part, projected, crossed = "bilinear", {}, []
        for n, (i, j) in enumerate(self.pairs):
            k = {"all": 0, "each": i, "interaction": n}[self.s.sharing]
            if (i, k) not in projected:
                projected[i, k] = e[i] if matrices is None else self.through(e[i], matrices[k])
            crossed.append(self.times(projected[i, k], e[j]))
        return crossed

    def lr(self):
        return 0

    def fm(self):
        return sum(self.dots())

    def fwfm(self):
        dots, self.part = self.dots(), "pair_weights"
        return self.dot(self.w["r"], dots)

    def mlp(self):
        return self.head("head", self.e)

    def deepfm(self):
        return self.fm() + self.head("deep", self.e)

    def fibinet(self):
        plain = self.w.get("bilinear.weight")
        crossed = self.bilinear(self.e, plain)
        if self.s.senet:
            self.part = "senet"
            hidden = relu(self.dense("senet.reduce", np.mean(self.e, axis=1)))
            a = self.dense("senet.expand", hidden)
            a = relu(a) if self.s.gate == "relu" else 1 / (1 + np.exp(-a))
            v = list(map(self.times, a, self.e))
            crossed += self.bilinear(v, self.w.get("gated_bilinear.weight", plain))
        return self.head("head", crossed)

    def fibinet_plus(self):
        w, self.part = self.w, "embedding"
        e = standardised(self.e, w["norm.mean"], w["norm.variance"])
        v = [self.times(one, w["norm.scale"]) + w["norm.shift"] for one in e]
        scores = np.sum(self.bilinear(v, w["bilinear.weight"]), axis=1)
        joined, self.part = [self.dense("compress", scores)], "senet"
        groups = (group for one in v for group in np.array_split(one, min(2, self.s.dim)))
        z = [value for group in groups for value in (group.max(), group.mean())]
        a = self.dense("senet_plus.expand", relu(self.dense("senet_plus.reduce", z)))
        for one, weights in zip(v, a.reshape(len(v), -1), strict=True):
            x = one + self.times(weights, one)
            scaled = self.times(standardised(x, x.mean(), x.var()), w["senet_plus.scale"])
            joined.append(scaled + w["senet_plus.shift"])
        return self.head("head", np.concatenate(joined))

    def tfnet(self):
        self.part, left, pooled = "tensor", {}, 0

        def scores(name, i, j):
            if (name, i) not in left:
                left[name, i] = [self.through(self.e[i], one) for one in self.w[f"tensor.{name}"]]
            return [self.dot(one, self.e[j]) for one in left[name, i]]

        for control, pair in zip(self.w["tensor.control"], self.pairs, strict=True):
            gated = self.times(softmax(scores("gate_slices", *pair)), scores("slices", *pair))
            pooled = pooled + self.times(control, gated)
        return self.head("head", pooled) + self.head("deep", self.e)

    def afm(self):
        self.part = "attention"
        products = [self.times(self.e[i], self.e[j]) for i, j in self.pairs]
        hidden = (relu(self.dense("attention.hidden", one)) for one in products)
        a = softmax([self.dense("attention.score", one)[0] for one in hidden])
        return self.output(sum(map(self.times, a, products)))

    def autoint(self):
        self.part, x = "attention", self.e
        for n in range(self.s.layers):
            q, k, v, mixed = (
                np.array([self.dense(f"layers.{n}.{name}", one) for one in x])
                for name in ("query", "key", "value", "residual")
            )
            for head in (slice(0, 4), slice(4, 8)):
                for i in range(len(x)):
                    attention = softmax(self.through(q[i, head], k[:, head].T))
                    mixed[i, head] += self.through(attention, v[:, head])
            x = relu(mixed)
        return self.output(x)

    def dcn(self):
        self.part, x = "cross", np.ravel(self.e)
        for n in range(self.s.layers):
            factor = self.dot(x, self.w[f"layers.{n}.w"])
            x = self.times(np.ravel(self.e), factor) + self.w[f"layers.{n}.b"] + x
        return self.output(x)

    def dcn_v2(self):
        self.part, x = "cross", np.ravel(self.e)
        for n in range(self.s.layers):
            x = self.times(np.ravel(self.e), self.dense(f"layers.{n}.dense", x)) + x
        return self.output(x)

    def xdeepfm(self):
        self.part, x, pooled = "cin", self.e, []
        for n in range(self.s.layers):
            products = np.array([self.times(a, b) for a in x for b in self.e])
            x = [self.through(one.ravel(), products) for one in self.w[f"layers.{n}.filters"]]
            pooled += [one.sum() for one in x]
        return self.output(pooled)


def check(sizes, s):
    rng, model = np.random.default_rng(0), build(sizes, s).double()
    for module in model.modules():  # a fixed identity is no parameter, so `double` passes it by
        if isinstance(weight := vars(module).get("weight"), torch.Tensor):
            module.weight = weight.double()
    w = {name.removeprefix("fm."): one.numpy() for name, one in model.state_dict().items()}
    for name, array in w.items():
        array[:] = rng.uniform(0.2 if "variance" in name else -1, 1, array.shape)
    row = rng.integers(sizes)
    loop = Loop(w, sizes, row, s)
    logit = getattr(loop, s.model.replace("-", "_").replace("++", "_plus"))() + loop.linear
    assert logit == pytest.approx(model(torch.tensor(row[None])).item())
    assert {part: f.value for part, f in multiply_adds(len(sizes), s).items()} == loop.counted
    assert total_multiply_adds(len(sizes), s) == loop.counted.total()


COUNTED = [name for name, card in MODELS.items() if card.multiply_adds]


@pytest.mark.parametrize("name", COUNTED)
@settings(max_examples=12, derandomize=True, deadline=None, database=None)
@given(SIZES, ANY_SETTINGS)
@example([1, 1], ModelSettings(dim=1, ratio=8, layers=1, head="shallow"))
@example([2, 3, 4, 2, 3], ModelSettings(dim=3, layers=3, hidden=(7, 2), sharing="interaction"))
def test_the_formulas_count_what_the_loop_multiplies(name, sizes, chosen):
    check(sizes, replace(chosen, model=name))


def test_so_they_do_for_every_mix_of_fibinets_switches():
    for mix in every_mix("sharing", "head", "senet", "bilinear", "shared_w"):
        check([2, 3, 4, 2, 3], ModelSettings(dim=3, hidden=(7,), **mix))


@pytest.mark.parametrize("lang", LANGUAGES)
def test_each_part_has_its_words(lang):
    parts = {part for name in COUNTED for part in multiply_adds(3, ModelSettings(name))}
    keys = [f"{group}.part.{part}" for group in ("parameters", "cli") for part in parts]
    assert [key for key in keys if key not in Text(lang)] == []


def test_a_card_without_formulas_is_not_guessed_at(monkeypatch):
    monkeypatch.setitem(MODELS, "fm", replace(MODELS["fm"], multiply_adds=None))
    assert total_multiply_adds(8, ModelSettings("fm")) is None


def test_megabytes_are_written_without_an_exponent():
    written = map(written_megabytes, (3, 7_700, 1_300_000, 10**9))
    assert list(written) == ["0.000012", "0.031", "5.2", "4,000"]
