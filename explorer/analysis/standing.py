"""A comparison in words, the same on the page and in the terminal."""

from collections.abc import Sequence
from math import isfinite

from explorer.analysis.comparison import Comparison
from explorer.analysis.verdict import LEAST_CLICKS
from explorer.models.names import model_name
from explorer.settings import KIND
from explorer.text import Text


def entry_names(t: Text, c: Comparison) -> list[str]:
    return [model_name(t, model, c.models) for model in c.models]


def verdict(
    t: Text, c: Comparison, pair: tuple[int, int] | None = None, names: Sequence[str] = ()
) -> str:
    """On the whole line-up, or on this pair."""
    names, comma = names or entry_names(t, c), t("list.comma")
    if diverged := [names[n] for n, error in c.errors.items() if error.key == "errors.diverged"]:
        return t("verdict.diverged", names=comma.join(diverged))
    if not c.complete:
        return t("verdict.no_verdict_yet", done=len(c.finished), count=len(c.models))
    if c.obstacle == "few_clicks":
        clicks, rows = int(c.dataset.test.y.sum()), len(c.dataset.test.y)
        return t("verdict.few_clicks", clicks=clicks, rows=rows, least=LEAST_CLICKS)
    if cut := [names[n] for n, run in c.finished.items() if run.cut_short]:
        return t("verdict.cut_short", names=comma.join(cut))
    order = [n for n in c.finished if pair is None or n in pair]
    if c.obstacle == "guessing" or len(order) == 1:
        auc = c.finished[order[0]].test_auc.mean()
        key = "guessing" if c.obstacle == "guessing" else "alone"
        return t(f"verdict.{key}", a=names[order[0]], auc=auc)

    a, b = (c.contenders if pair is None and len(c.contenders) > 1 else order)[:2]
    gap, margin, decided = c.verdicts[a, b]
    key = c.obstacle or ("beats" if decided else "too_close")
    said = t(f"verdict.{key}", a=names[a], b=names[b], gap=gap, margin=margin)
    if c.obstacle or len(order) == 2:
        return said
    if decided:
        return t("verdict.wins", said=said)
    beaten = [names[n] for n in order if n not in c.contenders]
    key = "none" if not beaten else "few" if len(beaten) <= 2 else "many"
    counts = {"beaten": len(beaten), "count": len(order)}
    return t(f"verdict.worse.{key}", said=said, names=comma.join(beaten), **counts)


def advice(t: Text, c: Comparison) -> str:
    """After a tie, what would settle it. Otherwise empty."""
    if (remedy := c.remedy) is None:
        return ""
    cause, seeds, rows = remedy
    has, most = {"has_seeds": c.train.seeds, "has_rows": len(c.dataset.test.y)}, KIND["seeds"].high
    more = "both"
    if seeds is None:
        more = "never"
    elif seeds == has["has_seeds"] or rows == has["has_rows"]:
        more = "rows" if seeds == has["has_seeds"] else "seeds"
    needs = t(f"verdict.settle.{more}", seeds=seeds, rows=rows, **has)
    said = t(f"verdict.cause.{cause}", needs=needs)
    return t("verdict.settle.too_many", said=said, most=most) if (seeds or 0) > most else said


def rival(c: Comparison, n: int) -> int | None:
    """Whom an entry is measured against: the highest that beats it, or else the leader."""
    if not c.complete:
        return None
    other = (c.beaten_by(n) or list(c.finished))[0]
    return None if other == n else other


def standing(t: Text, c: Comparison, n: int, names: Sequence[str] = ()) -> str:
    """Where one entry stands. Empty while that is not known."""
    if error := c.errors.get(n):
        return t("verdict.standing." + ("diverged" if error.key == "errors.diverged" else "failed"))
    if (run := c.runs[n]) is not None and run.cut_short:
        return t("verdict.standing.cut_short", steps=run.steps)
    if not c.complete or len(c.models) == 1:
        return ""
    if (other := rival(c, n)) is None:
        return t("verdict.standing." + ("winner" if c.winner == n else "highest"))
    gap, margin, decided = c.verdicts[other, n]
    key = "beaten" if decided else "close" if isfinite(margin) else "below"
    name = (names or entry_names(t, c))[other]
    return t(f"verdict.standing.{key}", rival=name, gap=gap, margin=margin)
