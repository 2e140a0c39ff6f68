"""A Run as named arrays and plain facts, which is what a safetensors file holds."""

from dataclasses import asdict
from typing import Any

import numpy as np

from explorer.settings import ModelSettings, TrainSettings
from explorer.training.run import Curves, Run, RunKey

_PLAIN = ("best", "test_auc", "test_logits", "history_steps")


def pack(run: Run) -> tuple[dict[str, np.ndarray], dict[str, Any]]:
    groups = {"curves": run.curves._asdict(), "weights": run.weights, "history": run.history}
    arrays = {f"{group}/{name}": a for group, named in groups.items() for name, a in named.items()}
    arrays |= {name: getattr(run, name) for name in _PLAIN}
    arrays |= {"cut_short": np.array([True])} if run.cut_short else {}
    arrays |= {} if run.chosen_l2 is None else {"l2": np.array([run.chosen_l2])}
    facts = {
        "data": run.key.data,
        "model": run.key.model.as_dict(),
        "train": asdict(run.key.train),
        "sizes": run.sizes,
    }
    return {name: np.ascontiguousarray(array) for name, array in arrays.items()}, facts


def unpack(arrays: dict[str, np.ndarray], facts: dict[str, Any]) -> Run:
    def group(name: str) -> dict[str, np.ndarray]:
        return {k.partition("/")[2]: a for k, a in arrays.items() if k.startswith(f"{name}/")}

    model = ModelSettings().replace(**facts["model"] | {"hidden": tuple(facts["model"]["hidden"])})
    return Run(
        key=RunKey(facts["data"], model, TrainSettings(**facts["train"])),
        sizes=tuple(facts["sizes"]),
        curves=Curves(**group("curves")),
        weights=group("weights"),
        history=group("history"),
        cut_short="cut_short" in arrays,
        chosen_l2=float(arrays["l2"].item()) if "l2" in arrays else None,
        **{name: arrays[name] for name in _PLAIN},
    )
