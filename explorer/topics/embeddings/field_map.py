"""One field's values as points, as the model trained."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from explorer.analysis import embeddings
from explorer.data.worlds import hues
from explorer.draw.flow import clickable, column
from explorer.draw.part import Part
from explorer.draw.points import Mark, Window, points, thumbnail
from explorer.draw.scene.actions import action
from explorer.draw.scene.scene import Scene
from explorer.draw.scene.swatches import value_colours

MOST_POINTS = 32
NEIGHBOURS = 2


@dataclass(frozen=True, eq=False)
class FieldMap:
    """Its methods count values by their place in `ids`."""

    scene: Scene
    field: int

    @cached_property
    def seen(self) -> np.ndarray:
        return embeddings.by_frequency(self.scene.dataset, self.field)

    @cached_property
    def commonest(self) -> np.ndarray:
        return np.sort(self.seen[:MOST_POINTS])

    @cached_property
    def _asked(self) -> int:
        field, value = self.scene.settings.view.point or (-1, 0)
        return value if field == self.field and value in self.seen else int(self.commonest[0])

    @cached_property
    def ids(self) -> np.ndarray:
        """The commonest values, and then the chosen one if it is rarer."""
        return np.array([*dict.fromkeys([*self.commonest.tolist(), self._asked])])

    @property
    def chosen(self) -> int:
        return self.ids.tolist().index(self._asked)

    @cached_property
    def names(self) -> list[str]:
        names = self.scene.names.values(self.field)
        return [names[value] for value in self.ids]

    @cached_property
    def colours(self) -> list[str | None]:
        colours = value_colours(self.scene.dataset, self.field)
        return [colours[value] for value in self.ids]

    @cached_property
    def _history(self) -> tuple[np.ndarray, list[int]]:
        """The whole run's, even in a scene of one frame, so a slide has the page's scale."""
        scene = self.scene
        models, steps = scene.run.replay() if scene.run else (scene.models, scene.steps)
        return embeddings.vectors(models, self.field, self.ids), steps

    @property
    def film(self) -> np.ndarray:
        """[frame, value, d] For each of the scene's frames."""
        return self._history[0][-len(self.scene.steps) :]

    @property
    def now(self) -> np.ndarray:
        return self.film[self.scene.frame]

    @property
    def at_random(self) -> bool:
        return self._history[1][-len(self.scene.steps) :][self.scene.frame] == 0

    @cached_property
    def plane(self) -> embeddings.Plane:
        return embeddings.Plane.through(self.film[-1, : len(self.commonest)])

    @property
    def ring(self) -> bool | None:
        """Whether the points on screen lie round a ring in the wheel's order, if they are hues."""
        if hues(self.scene.dataset, self.field) is None:
            return None
        return embeddings.is_ring(self.plane.places(self.now))

    @cached_property
    def others(self) -> list[int]:
        """All but the chosen value, the nearest to it first."""
        away = embeddings.distances(self.now)[self.chosen]
        return [k for k in np.argsort(away, kind="stable").tolist() if k != self.chosen]

    @cached_property
    def _window(self) -> Window:
        return Window.around(self.plane.places(self._history[0]))

    def points(self, side: float = 400, size: float = 15, tappable: bool = False) -> Part:
        """If they are `tappable`, the chosen value is marked."""
        marks = list(map(Mark, self.names, self.colours))
        for k, value in enumerate(self.ids.tolist() if tappable else ()):
            chosen, near = k == self.chosen, k in self.others[:NEIGHBOURS]
            tap = action(point=(self.field, value))
            marks[k] = marks[k]._replace(action=tap, bold=chosen or near, chosen=chosen)
        t, places = self.scene.t, self.plane.places(self.film)
        part = points(places, marks, side, self._window, size, self.scene.frame)
        part.record(t("embeddings.csv.embedding"), self.film, self.names, replayed=True)
        if self.film.shape[2] > 2:
            part.record(t("embeddings.csv.place"), places, self.names, ["x", "y"], replayed=True)
        return part

    def earlier(self, side: float = 114) -> Part | None:
        """A few small frames from the way here. Each pauses the replay at its step."""
        (film, steps), t, parts = self._history, self.scene.t, []
        marks = list(map(Mark, self.names, self.colours))
        for frame in embeddings.milestones(film):
            said, places = t("figure.step", step=steps[frame]), self.plane.places(film[frame])
            small = thumbnail(places, marks, self._window, said, side)
            small.record(said, places, self.names, ["x", "y"])
            parts.append(clickable(small, action(frame=steps[frame]), said))
        return column(*parts) if parts else None
