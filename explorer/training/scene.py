"""The Scene of a run."""

from dataclasses import dataclass

from explorer.data.dataset import Dataset
from explorer.models import MODELS, build
from explorer.models.counts import symbols
from explorer.scene.scene import Scene
from explorer.scene.versions import Versions
from explorer.settings import OWN, Settings
from explorer.text import Text
from explorer.training.run import Run, Snapshot

# The symbols that each setting decides
SYMBOLS = {"dim": "d", "ratio": "rk", "slices": "m"} | {n: own.symbol for n, own in OWN.items()}


@dataclass(frozen=True, eq=False)
class RunScene(Scene):
    run: Run | None


def scene_of(
    t: Text,
    settings: Settings,
    dataset: Dataset,
    run: Run | None,
    replay: bool = False,
    coded: bool = False,
    snapshot: Snapshot | None = None,
) -> RunScene:
    """Of the run's first seed. Without a run, of the snapshot, or else of the untrained model."""
    if run is None:
        model = build(dataset.sizes, settings.model, settings.train.seed)
        models = Versions(model, snapshot.weights if snapshot else None)
        steps = [snapshot.step if snapshot else 0]
    else:
        models, steps = run.replay() if replay else (run.first_seed.models(), [0])
    card = MODELS[settings.model.model]
    known = symbols(len(dataset.sizes), sum(dataset.sizes), settings.model)
    sizes = ["F", "q", *(symbol for name in card.reads for symbol in SYMBOLS.get(name, ""))]
    trained = run is not None
    return RunScene(
        t,
        settings,
        dataset,
        card.title,
        models,
        steps,
        trained,
        known,
        sizes,
        card.code if coded else (),
        run,
    )
