"""A file's plain nn.Module, made to look like one of our models."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from explorer.layers.base import NO_EDITS, Edits, Model
from explorer.layers.user_model.seeded import Stream
from explorer.layers.user_model.source import Mistake, Source, defined, first_line
from explorer.layers.user_model.watch import Watch, finite


class UserTrace(NamedTuple):
    logit: Tensor  # [batch]


class UserModel(Model):
    """Whatever goes wrong in the file's code comes out as a Mistake."""

    def __init__(self, source: Source, sizes: Sequence[int], seed: int, *, dim: int) -> None:
        super().__init__()
        self.source, self._stream = source, Stream(seed)
        self._forward_line = first_line(source, "forward")
        with self._stream.in_use(), source.blamed(first_line(source, "__init__")):
            self.net: nn.Module = defined(source)(list(sizes), dim)
            self.shapes = {name: tuple(one.shape) for name, one in self.net.named_parameters()}

    def _call(self, ids: Tensor) -> Any:
        with self._stream.in_use(), self.source.blamed(self._forward_line):
            return self.net(
                ids.clone(memory_format=torch.contiguous_format)
            )  # it may write to them

    def watch(self, ids: Tensor) -> Watch:
        return Watch(self.source, lambda: self._call(ids))

    def trace(self, ids: Tensor, edits: Edits = NO_EDITS) -> UserTrace:
        self._ids, logits = ids, self._call(ids)
        if not (isinstance(logits, Tensor) and logits.is_floating_point()):
            got = logits.dtype if isinstance(logits, Tensor) else type(logits).__name__
            raise self.source.mistake("not_tensor", self.watch(ids).returned, got=got)
        if (shape := list(logits.shape) or [1]) != [len(ids)]:  # squeeze() leaves one row no axis
            line = self.watch(ids).returned
            raise self.source.mistake("shape", line, got=list(logits.shape), rows=len(ids))
        if not finite([logits]):
            raise self.source.mistake("not_finite", self.watch(ids).not_finite)
        return UserTrace(logits.float().reshape(shape))

    def gradients(self, slopes: dict[Tensor, Tensor], parameters: Sequence[Tensor]) -> list[Tensor]:
        """Of a loss on the last ids that it saw. A parameter that is never used gets zeros."""
        try:
            with self.source.blamed():
                found = torch.autograd.grad(
                    [*slopes], parameters, [*slopes.values()], materialize_grads=True
                )
        except Mistake as mistake:
            line = self.watch(self._ids).backward
            raise self.source.mistake("backward", line, error=mistake.values["error"]) from mistake
        if not finite(found):
            raise self.source.mistake("gradient", self.watch(self._ids).backward)
        return [one.to_dense() for one in found]
