"""A few rows through a file's model, to catch mistakes that would quietly give wrong numbers."""

from functools import lru_cache

import torch
from torch import Tensor

from explorer.layers.user_model.model import UserModel
from explorer.layers.user_model.source import Source, first_line

ROWS = 47  # more than any F or d, so that a sum over the wrong axis has the wrong shape
RESHAPES = ("Squeeze", "View", "UnsafeView", "Reshape", "Select")


@lru_cache(64)
def try_out(source: Source, sizes: tuple[int, ...], dim: int) -> None:
    """Raises a Mistake, or returns."""
    rng = torch.Generator().manual_seed(0)
    ids = torch.stack([torch.randint(size, [ROWS], generator=rng) for size in sizes], dim=1)
    ids[0], ids[1] = 0, torch.tensor(sizes) - 1
    with source.blamed():
        model, other = (UserModel(source, sizes, seed, dim=dim) for seed in (0, 1))
        _learns(model.train(), ids)
        other.load_state_dict(model.state_dict())
        with torch.no_grad():
            _repeats(model.eval(), other.eval(), ids)


def _learns(model: UserModel, ids: Tensor) -> None:
    source, logits = model.source, model(ids)
    parameters = [one for one in model.parameters() if one.requires_grad]
    if not parameters:
        raise source.mistake("no_parameters", first_line(source, "__init__"))
    for name, one in model.net.named_parameters():
        if one.dtype != torch.float32:
            raise source.mistake("dtype", first_line(source, "__init__"), name=name, got=one.dtype)
    if not logits.requires_grad:
        raise source.mistake("detached", model.watch(ids).returned)
    last = logits.grad_fn
    while last and last.name().startswith(RESHAPES):
        last = last.next_functions[0][0]
    if last and last.name().startswith("Sigmoid"):
        raise source.mistake("sigmoid", model.watch(ids).returned)
    model.gradients({logits.mean(): torch.tensor(1.0)}, parameters)


def _repeats(model: UserModel, other: UserModel, ids: Tensor) -> None:
    """A run keeps only the state_dict, and the pages score rows in batches of any size."""
    source, logits = model.source, model(ids)
    for key, method, again in (
        ("random", "forward", lambda: model(ids)),
        ("unsaved", "__init__", lambda: other(ids)),
        ("mixes_rows", "forward", lambda: torch.cat([model(ids[:1]), model(ids[1:])])),
    ):
        if not torch.allclose(again(), logits, atol=1e-4 * float(logits.abs().max()) + 1e-7):
            raise source.mistake(key, first_line(source, method))
