"""A model beside its rival, which lacks one part of it."""

from bisect import bisect
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from explorer.draw.scene.of_run import scene_of
from explorer.draw.scene.scene import Scene
from explorer.topics.view import Viewing

CLEAR_GAP = 0.02  # of AUC, between two single runs


class Rivals(NamedTuple):
    """Both are trained, or neither is."""

    scene: Scene
    rival: Scene

    @staticmethod
    def of(now: Viewing) -> "Rivals":
        """Of the first request and the last."""

        def scene(n: int) -> Scene:
            settings = replace(now.settings, model=now.requests[n].model)
            run = now.runs[n] if now.complete else None
            return scene_of(now.t, settings, now.dataset, run, now.replay)

        return Rivals(scene(0), scene(-1))

    def in_step(self, film: np.ndarray) -> np.ndarray:
        """The rival's values [frame, ...] at the model's frames. Both end as they were kept."""
        earlier = [max(0, bisect(self.rival.steps, step) - 1) for step in self.scene.steps[:-1]]
        return film[[*earlier, -1]]

    @property
    def aucs(self) -> tuple[float, float] | None:
        """On the test part: the rival's, then the model's."""
        if self.scene.run is None or self.rival.run is None:
            return None
        return float(self.rival.run.test_auc[0]), float(self.scene.run.test_auc[0])

    @property
    def outcome(self) -> str:
        """What the part does for the test AUC: "helps", "harms" or "little"."""
        without, with_it = self.aucs or (0, 0)
        clear = abs(with_it - without) >= CLEAR_GAP
        return "little" if not clear else "helps" if with_it > without else "harms"
