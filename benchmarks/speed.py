"""Five seeds of FiBiNet, against FuxiCTR's and DeepCTR-Torch's layers in a plain loop.

    python -m benchmarks.speed

It prints the tables of docs/training.md. Times are CPU seconds on one thread. A peer trains its
seeds one after another, so each round times one of them, and counts it five times.
"""

from collections.abc import Callable
from statistics import geometric_mean, mean
from time import process_time

import torch
from threadpoolctl import threadpool_info

from benchmarks.peers import PEERS, PeerLearner, train_peer
from explorer.data import load
from explorer.models.fibinet.settings import SHARING
from explorer.settings import Settings
from explorer.training.cost import estimate
from explorer.training.learner import Learner
from explorer.training.loop import train
from explorer.training.options import entry_settings
from explorer.training.run import RunKey

ROUNDS = 2
LARGE = [(22, 8, 20), (39, 16, 4)]  # F, d, and the steps timed in each round
Result = tuple[float, float | None]  # seconds for all seeds, and their test AUC


def whole_run(side: str, settings: Settings, seed: int) -> Result:
    request = load(settings.data), settings.model, settings.train
    start = process_time()
    if side not in PEERS:
        score = train(*request).test_auc.mean()
        return process_time() - start, score
    score = train_peer(PEERS[side], request[0], RunKey.of(*request), seed)
    return (process_time() - start) * settings.train.seeds, score


def steps_only(side: str, settings: Settings, seed: int) -> Result:
    request = load(settings.data), settings.model, settings.train
    dataset, key = request[0], RunKey.of(*request)
    if side in PEERS:
        learners, times = [PeerLearner(PEERS[side], dataset, key, seed)], settings.train.seeds
    else:
        group, times = estimate(*request).group, 1
        learners = [Learner(dataset, key, key.seeds[k : k + group]) for k in key.seeds[::group]]
    seconds = 0.0
    for learner in learners:
        learner.model.train()
        learner.step(0.0)  # the first step allocates
        start = process_time()
        for _ in range(settings.train.steps):
            learner.step(0.0)
        seconds += process_time() - start
    return seconds * times, None


def compare(title: str, base: Settings, measure: Callable[[str, Settings, int], Result]) -> None:
    ratios: dict[str, list[float]] = {peer: [] for peer in PEERS}
    for sharing in SHARING:
        results: dict[str, list[Result]] = {side: [] for side in ("ours", *PEERS)}
        for seed in range(ROUNDS):
            for side, found in results.items():
                found.append(measure(side, base.replace(sharing=sharing), seed))
        seconds = {side: mean(s for s, _ in found) for side, found in results.items()}
        cells = [f"{seconds['ours']:.2f} s"]
        for peer in PEERS:
            ratios[peer].append(seconds[peer] / seconds["ours"])
            cells.append(f"{seconds[peer]:.1f} s, {ratios[peer][-1]:.1f}×")
        scores = [[score for _, score in found if score] for found in results.values()]
        row(title, f"`{sharing}`", *cells, " / ".join(f"{mean(s):.3f}" for s in scores if s))
    row(
        title, "geometric mean", "", *(f"**{geometric_mean(r):.1f}×**" for r in ratios.values()), ""
    )


def row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def main() -> None:
    base = Settings()
    torch.optim.Adam([torch.zeros(1)])  # its slow first import is not charged to the peers
    for side in ("ours", *PEERS):
        whole_run(side, base.replace(steps=10), 0)
    kernels = {pool.get("architecture") for pool in threadpool_info() if pool["user_api"] == "blas"}
    print("NumPy's BLAS kernels:", *kernels, end="\n\n")
    row("Size", "Sharing", "CTR Explorer", *PEERS, "Test AUC, in that order")
    row(*["---"] * 6)
    compare(f"F={base.data.fields}, d={base.model.dim}, whole run", base, whole_run)
    for fields, dim, steps in LARGE:
        large = base.replace(fields=fields, dim=dim, steps=steps)
        compare(f"F={fields}, d={dim}, {steps} steps", large, steps_only)

    seconds = {}
    for entry in base.view.lineup:
        model = entry_settings(entry, base.model)
        seconds[entry], _ = whole_run("ours", base.replace(**model.as_dict()), 0)
    alone, _ = whole_run("ours", base.replace(seeds=1), 0)
    print()
    row(*(f"`{entry}`" for entry in seconds), "All of them", "`fibinet`, one seed")
    row(*["---"] * (len(seconds) + 2))
    row(*(f"{s:.1f} s" for s in (*seconds.values(), sum(seconds.values()), alone)))


if __name__ == "__main__":
    main()
