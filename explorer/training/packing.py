"""A Run as named arrays, which is what a safetensors file holds."""

from collections.abc import Sequence

import numpy as np

from explorer.training.run import TEST_SCORES, Curves, Digest, Run, RunKey, Scores

Arrays = dict[str, np.ndarray]
_PLAIN = ("best", *TEST_SCORES)


def grouped(**groups: Arrays) -> Arrays:
    return {f"{group}/{name}": a for group, named in groups.items() for name, a in named.items()}


def ungrouped(group: str, arrays: Arrays) -> Arrays:
    prefix = f"{group}/"
    return {name.removeprefix(prefix): a for name, a in arrays.items() if name.startswith(prefix)}


def _pack_scores(scores: Scores) -> Arrays:
    arrays = grouped(curves=scores.curves._asdict())
    arrays |= {name: getattr(scores, name) for name in _PLAIN}
    arrays |= {"cut_short": np.array([True])} if scores.cut_short else {}
    arrays |= {} if scores.chosen_l2 is None else {"l2": np.array([scores.chosen_l2])}
    return arrays


def pack(run: Run) -> Arrays:
    weights = grouped(weights=run.weights, history=run.history)
    rest = {"test_logits": run.test_logits, "history_steps": run.history_steps}
    return _pack_scores(run) | weights | rest


def pack_digest(digest: Digest) -> Arrays:
    rest = {"influence": digest.influence, "first_error": np.array([digest.first_error])}
    return _pack_scores(digest) | rest


def _unpack_scores(arrays: Arrays, key: RunKey) -> Scores:
    return Scores(
        key=key,
        curves=Curves(**ungrouped("curves", arrays)),
        cut_short="cut_short" in arrays,
        chosen_l2=float(arrays["l2"].item()) if "l2" in arrays else None,
        **{name: arrays[name] for name in _PLAIN},
    )


def unpack_digest(arrays: Arrays, key: RunKey) -> Digest:
    return Digest(
        **vars(_unpack_scores(arrays, key)),
        influence=arrays["influence"],
        first_error=arrays["first_error"].item(),
    )


def unpack(arrays: Arrays, key: RunKey, sizes: Sequence[int]) -> Run:
    return Run(
        **vars(_unpack_scores(arrays, key)),
        test_logits=arrays["test_logits"],
        sizes=tuple(sizes),
        weights=ungrouped("weights", arrays),
        history=ungrouped("history", arrays),
        history_steps=arrays["history_steps"],
    )
