"""Results that others have published, from assets/published.toml, and what each table says."""

import tomllib
from functools import cache
from itertools import compress
from typing import NamedTuple

import numpy as np

from explorer import ASSETS
from explorer.text import Text

MARGIN = 0.001  # of AUC: the least gain that FiBiNet's paper counts as significant
DIGITS = 4  # as published


class Panel(NamedTuple):
    data: str
    head: str = ""


class Table(NamedTuple):
    name: str
    source: str  # "bars" or "paper"
    citation: str
    panels: list[Panel]
    rows: list[str]
    aucs: np.ndarray  # [row, panel]
    reference: str  # the row that the others are measured from
    subject: str  # the row that the table is read for, if there is one

    @property
    def gaps(self) -> np.ndarray:
        return (self.aucs - self.aucs[self.rows.index(self.reference)]).round(DIGITS)


@cache
def tables() -> dict[str, Table]:
    written = tomllib.loads((ASSETS / "published.toml").read_text(encoding="utf-8"))
    return {
        name: Table(
            name,
            one["source"],
            written["sources"][one["source"]],
            [Panel(**panel) for panel in one["panels"]],
            list(one["rows"]),
            np.array(list(one["rows"].values())),
            one["reference"],
            one.get("subject", ""),
        )
        for name, one in written["tables"].items()
    }


def _listed(t: Text, names: list[str]) -> str:
    *most, last = names
    return t("family.published.and").join(filter(None, [t("list.comma").join(most), last]))


def finding(t: Text, table: Table) -> tuple[str, dict[str, float]]:
    """One sentence, and the numbers in it."""
    key = f"family.published.{table.name}.finding"
    data = [panel.data.partition("_")[0] for panel in table.panels]  # without its split's name
    if table.subject:
        gaps = table.gaps[table.rows.index(table.subject)]
        places = {"ahead": gaps >= MARGIN, "level": abs(gaps) < MARGIN, "behind": gaps <= -MARGIN}
        clauses = (
            t(f"family.published.{place}", data=_listed(t, list(compress(data, where))))
            for place, where in places.items()
            if where.any()
        )
        return t(key, standing=t("family.published.but").join(clauses)), {}
    heads = np.array([panel.head for panel in table.panels])
    if all(heads):
        spans = np.ptp(table.aucs, axis=0)
        widest = {head: round(spans[heads == head].max(), DIGITS) for head in heads.tolist()}
        return t(key, **widest), widest
    best = (
        t("family.published.best", row=table.rows[k], data=name)
        for k, name in zip(table.aucs.argmax(axis=0), data, strict=True)
    )
    return t(key, best=t("family.published.but").join(best)), {}
