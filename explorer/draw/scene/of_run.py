"""The Scene of a run."""

from explorer.data.dataset import Dataset
from explorer.draw.scene.pictures import pictures
from explorer.draw.scene.scene import Scene
from explorer.layers.versions import Versions
from explorer.models import build
from explorer.settings import Settings
from explorer.text import Text
from explorer.training.run import Run, Snapshot


def scene_of(
    t: Text,
    settings: Settings,
    dataset: Dataset,
    run: Run | None,
    replay: bool = False,
    coded: bool = False,
    snapshot: Snapshot | None = None,
) -> Scene:
    """Of the run's first seed. Without a run, of the snapshot, or else of the untrained model."""
    if run is None:
        model = build(dataset.sizes, settings.model, settings.train.seed)
        models = Versions(model, snapshot.weights if snapshot else None)
        steps = [snapshot.step if snapshot else 0]
    else:
        models, steps = run.replay() if replay else (run.first_seed.models(), [0])
    stages = pictures(settings.model.model).code if coded else ()
    return Scene(t, settings, dataset, run, models, steps, stages)
