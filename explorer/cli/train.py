"""`ctr-explorer train`: train a line-up, and say who wins and which pairs each one learned."""

from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager
from itertools import combinations
from math import isfinite
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryFile
from typing import Any

from rich.progress import Progress

from explorer.analysis.auction import revenue_shares
from explorer.analysis.comparison import Comparison
from explorer.analysis.evidence import found_pairs
from explorer.analysis.pairs import pair_strengths, strongest, true_strengths
from explorer.analysis.standing import advice, standing, verdict
from explorer.cli.arguments import Given
from explorer.cli.output import bar_for_each, print_json, print_table, progress_bars, say
from explorer.cli.plan import Plan, make_plan
from explorer.data.dataset import Dataset, all_pairs
from explorer.export.bundle import bundle
from explorer.export.folder import write_folder
from explorer.export.saved import SUFFIX, save_run
from explorer.models import MODELS
from explorer.models.counts import total_for
from explorer.settings import MODES
from explorer.text import Text, UserError
from explorer.training import cost
from explorer.training.metrics import ceiling
from explorer.training.pool import train_all
from explorer.training.request import Request
from explorer.training.run import Run

TOP_PAIRS = 12
SAVED_RUN = f"run{SUFFIX}"


def run(given: Given, t: Text) -> None:
    if "save-run" in given and "export" not in given:
        raise UserError("cli.error.export_only")
    plan = make_plan(given, t)
    dataset, truth = plan.dataset, plan.dataset.truth
    for model in plan.models.values():
        cost.require_room(cost.estimate(dataset, model, plan.settings.train))
        MODELS[model.model].check(dataset.sizes, model)
    folder = Path(given["export"]) if "export" in given else None
    with_rows = "save-run" in given or not dataset.private
    if folder:
        with _writing(folder):  # found out now, and not after the training
            folder.mkdir(parents=True, exist_ok=True)
            TemporaryFile(dir=folder).close()

    runs, rows = [], []
    with progress_bars() as bars, closing(_train(plan, bars)) as trained:
        for entry, one in trained:
            runs.append(one)
            rows.append(_describe(entry, one, dataset))
            if folder:
                _export(plan, one, folder / entry, with_rows)
    entries, race = list(plan.models), Comparison.of(dataset, runs)
    for n, row in enumerate(rows):
        row["beaten_by"] = [entries[k] for k in race.beaten_by(n)]
    true = strongest(true_strengths(truth, len(dataset.fields))) if truth else None
    results = {
        "ceiling_auc": ceiling(dataset),
        "true_pairs": None if true is None else _named(true, dataset),
        "fields": [field.name for field in dataset.fields],
        "notes": plan.remarks,
        "runs": rows,
        "seeds": list(runs[0].key.seeds),
        "verdicts": list(_verdicts(entries, race)),
        "winner": None if race.winner is None else entries[race.winner],
        "no_verdict": race.obstacle,
        "to_settle": race.remedy and race.remedy._asdict(),
    }
    if given.get("json"):
        print_json(results)
    else:
        _print(results, t)
        _print_verdict(entries, race, t)
        if folder:
            say(t("cli.train.exported" if with_rows else "cli.train.no_rows", folder=folder))


def _train(plan: Plan, bars: Progress) -> Generator[tuple[str, Run], None, None]:
    requests = [Request(plan.dataset, one, plan.settings.train) for one in plan.models.values()]
    with closing(train_all(requests, bar_for_each(bars, plan.models))) as runs:
        for entry in plan.models:
            try:
                run = next(runs)
            except UserError as error:  # the entry says more than the model's title
                error.values["model"] = entry
                raise
            yield entry, run


def _named(places: list[int], dataset: Dataset) -> list[list[str]]:
    pairs = all_pairs(len(dataset.fields))
    return [[dataset.fields[i].name for i in pairs[place]] for place in places]


def _describe(entry: str, run: Run, dataset: Dataset) -> dict[str, Any]:
    model, strengths = run.key.model, pair_strengths(run, dataset)
    mean = strengths.mean(axis=0)
    top = strongest(mean, TOP_PAIRS)
    return {
        "entry": entry,
        "model": model.model,
        **{name: model.get(name) if name == MODELS[model.model].mode else None for name in MODES},
        "parameters": total_for(run.sizes, model),
        "rate": run.key.train.rate,
        "l2": run.l2,
        "steps": run.steps,
        "batch": run.key.train.batch,
        "cut_short": run.cut_short,
        "test_auc": run.test_auc.tolist(),
        "test_log_loss": run.test_log_loss.tolist(),
        "calibration": run.calibration.tolist(),
        **({} if dataset.bids is None else {"revenue_share": revenue_shares(run, dataset)}),
        "best_step": run.best_steps.tolist(),
        "top_pairs": _named(top, dataset),
        "top_strengths": mean[top].tolist(),
        "found_pairs": _named(found_pairs(run, dataset, strengths).found, dataset),
    }


def _verdicts(entries: list[str], race: Comparison) -> Iterator[dict[str, Any]]:
    """Each pair once, with the higher mean first."""
    for a, b in combinations(race.finished, 2):
        one = race.verdicts[a, b]
        margin = one.margin if isfinite(one.margin) else None
        yield {"a": entries[a], "b": entries[b], **one._asdict(), "margin": margin}


def _print(results: dict[str, Any], t: Text) -> None:
    def listed(pairs: list[list[str]], most: int) -> str:
        more = [t("cli.train.more", count=len(pairs) - most)] * (len(pairs) > most)
        return ", ".join([" × ".join(pair) for pair in pairs[:most]] + more) or t("cli.train.none")

    rows = []
    for one in results["runs"]:
        aucs = one["test_auc"]
        mean, span = f"{fmean(aucs):.4f}", f"{min(aucs):.4f}–{max(aucs):.4f}"
        sizes = f"{one['parameters']:,}", f"{one['steps']:,}", f"{one['l2']:g}"
        rows.append((one["entry"], *sizes, mean, span))
    say(*results["notes"], t("cli.train.fields", fields=", ".join(results["fields"])))
    *before, mean, span = t.items("cli.train.headings")
    print_table([*before, "l2", mean, span], rows, "lrrrrr")
    _print_chances(results["runs"], t)
    if results["ceiling_auc"] is not None:
        say(t("cli.train.ceiling", auc=results["ceiling_auc"]))
        say(t("cli.train.true_pairs", pairs=listed(results["true_pairs"], 6)))
    for one in results["runs"]:
        say(t("cli.train.found", entry=one["entry"], pairs=listed(one["found_pairs"], 6)))


def _print_chances(runs: list[dict[str, Any]], t: Text) -> None:
    """Means over the seeds. Only a market has the last."""
    formats = {"test_log_loss": ".4f", "calibration": ".2f", "revenue_share": ".1%"}
    keys = [key for key in formats if key in runs[0]]
    rows = [(one["entry"], *(format(fmean(one[k]), formats[k]) for k in keys)) for one in runs]
    print_table(t.items("cli.train.chances")[: 1 + len(keys)], rows, "l" + "r" * len(keys))


def _print_verdict(entries: list[str], race: Comparison, t: Text) -> None:
    say("", verdict(t, race, names=entries))
    if race.remedy:
        say(advice(t, race))
    for n in race.finished:
        if said := standing(t, race, n, entries):
            say(t("cli.train.standing", entry=entries[n], standing=said))


def _export(plan: Plan, run: Run, folder: Path, with_rows: bool) -> None:
    files = bundle(plan.dataset, run, plan.settings, plan.table.get("encoding"))
    if with_rows:
        files[SAVED_RUN] = save_run(plan.dataset, run, plan.settings, **plan.table)
    with _writing(folder):  # an earlier export's rows would go on with a model that is not theirs
        write_folder(folder, files, outdated=[SAVED_RUN, "example.csv"])


@contextmanager
def _writing(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise UserError("cli.error.cannot_write", path=folder, reason=error.strerror) from error
