"""The AUC within users, beside the AUC over all rows."""

import numpy as np

from explorer.analysis.cache import analysed
from explorer.analysis.within_users import OneUser, WithinUsers, user_field, within_users
from explorer.data.names import Names
from explorer.draw.cells import bar
from explorer.draw.figure import Figure
from explorer.draw.flow import START, card, column, row, sized
from explorer.draw.part import Part
from explorer.draw.pen import Action
from explorer.draw.scene.actions import action, edit
from explorer.draw.theme import MUTED, PURPLE, number, percent
from explorer.draw.words import label, note, text
from explorer.topics.ranking.heaps import FOOT, heaps_part
from explorer.topics.ranking.shared import figure, picker, title_of
from explorer.topics.view import Viewing
from explorer.training.run import Run


def _examples(now: Viewing, found: WithinUsers, field: int | None) -> Part | None:
    t, names = now.t, Names(now.dataset, now.t)

    def one(user: OneUser, last: bool) -> Part:
        who = t("ranking.users.group", n=user.id + 1)
        if field is not None:
            who = f"{names.field(field)[:20]} {names.value(field, user.id)[:20]}"
        said = t("ranking.users.one", rate=percent(user.click_rate), auc=number(user.auc))
        heading = row(label(who, bold=True), label(said, ink=MUTED))
        heading.record(who, [user.click_rate, user.auc], [t("ranking.users.csv.rate"), "AUC"])
        classes = t.items("ranking.users.classes")
        heaps = heaps_part(t, user.heaps, 125 + FOOT * last, classes, axis=last)
        return column(heading, heaps, gap=0)

    parts = [one(user, user is found.examples[-1]) for user in found.examples]
    return column(*parts, gap=12) if parts else None


def _scores(now: Viewing, found: WithinUsers) -> Part:
    t, kinds = now.t, now.t.items("ranking.users.kinds")

    def pair(name: str, *aucs: float) -> Part:
        lines = (
            row(
                sized(text(kind), 112),
                bar(2 * auc - 1, colour, 170, 14),
                label(number(auc, 3), 16, bold=True),
                wraps=False,
            )
            for kind, auc, colour in zip(kinds, aucs, (MUTED, PURPLE), strict=True)
        )
        return column(text(name, 16, bold=True), *lines, gap=4).record(name, aucs, kinds)

    within, keys = found.within, t.items("ranking.users.csv.counts")
    counts = [t("ranking.users.left_out", left_out=within.left_out, counted=within.counted)]
    counts += [t("ranking.users.pooled", rows=found.pooled)] * bool(found.pooled)
    return card(
        pair(title_of(now), found.overall, within.auc),
        found.user_alone and pair(t("ranking.users.user_alone"), *found.user_alone),
        note(t("ranking.users.scale")).record(t("ranking.users.csv.scale"), [0.5, 1]),
        note(" ".join(counts)).record(keys[0], [*within[1:], found.pooled], keys[1:]),
        tinted=True,
        gap=16,
    )


def users(now: Viewing, run: Run, controls: Part) -> Figure:
    t, dataset, field = now.t, now.dataset, now.settings.view.users
    grouped = dataset.test.groups is not None
    if field is None and not grouped:
        field = user_field(dataset)
    options: list[tuple[str, Action]]
    options = [(name, action(users=i)) for i, name in enumerate(Names(dataset, t).fields)]
    if grouped or field is None:
        options.append((t("ranking.users.groups") if grouped else "…", edit("users", "clear")))
    chosen = len(options) - 1 if field is None else field
    controls = row(controls, picker(t("ranking.users.field"), options, chosen, 110), gap=16)
    why = t("ranking.users.why")
    if field is None and not grouped:
        return figure(now, "auc-within-users", t("ranking.users.none"), why, controls)
    found = analysed(within_users, run, dataset, field)
    if np.isnan(found.within.auc):
        return figure(now, "auc-within-users", t("ranking.users.no_pairs"), why, controls)
    aucs = {"within": number(found.within.auc, 3), "overall": number(found.overall, 3)}
    body = row(sized(_scores(now, found), 390), _examples(now, found, field), gap=28, down=START)
    return figure(now, "auc-within-users", t("ranking.users.found", **aucs), why, controls, body)
