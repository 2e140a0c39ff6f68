"""A fault such as NaN has no traceback. Watching the same call again finds its line."""

import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from types import FrameType
from typing import Any

import torch
from torch import Tensor
from torch.overrides import TorchFunctionMode

from explorer.layers.user_model.source import Source


class Watch(TorchFunctionMode):
    """Sees each of this thread's tensor operations, and the line of the file that asked for it."""

    def __init__(self, source: Source, call: Callable[[], Any]) -> None:
        super().__init__()
        self._file = str(source.path)
        self.returned: int | None = None  # the line at which the file's code last returned
        self.not_finite: int | None = None  # the first to give NaN, or else infinity
        self.backward: int | None = None  # whose gradient raised, or was the first not to be finite
        self._nan = self._bad_gradient = False
        before = sys.getprofile()
        sys.setprofile(self._note_return)
        try:
            with self:
                result = call()
        finally:
            sys.setprofile(before)
        if isinstance(result, Tensor) and result.requires_grad:
            with suppress(RuntimeError):
                result.sum().backward()

    def _note_return(self, frame: FrameType, event: str, _: Any) -> None:
        if event == "return" and frame.f_code.co_filename == self._file:
            self.returned = frame.f_lineno

    def _line(self) -> int | None:
        frame: FrameType | None = sys._getframe()
        while frame and frame.f_code.co_filename != self._file:
            frame = frame.f_back
        return frame.f_lineno if frame else None

    def __torch_function__(
        self, func: Any, types: Any, args: Sequence[Any] = (), kwargs: Any = None
    ) -> Any:
        result = func(*args, **kwargs or {})
        if isinstance(result, Tensor) and (line := self._line()):
            if not self._nan and not result.isfinite().all():
                self._nan = bool(result.isnan().any())  # a mask may hold infinity on purpose
                self.not_finite = line if self._nan else self.not_finite or line
            if result.grad_fn:
                result.grad_fn.register_prehook(partial(self._before_gradient, line))
                result.grad_fn.register_hook(self._after_gradient)
        return result

    def _before_gradient(self, line: int, _: Any) -> None:
        self.backward = self.backward if self._bad_gradient else line

    def _after_gradient(self, gradients: Sequence[Tensor | None], _: Any) -> None:
        self._bad_gradient |= not finite([one for one in gradients if one is not None])


def finite(tensors: Sequence[Tensor]) -> bool:
    return all(bool(torch.isfinite(one.to_dense()).all()) for one in tensors)
