"""Which fields a model gets, and in which order."""

from explorer.data.date_parts import shown_name
from explorer.data.table.choices import Choices, Question, quoted
from explorer.data.table.fields import LearnedField
from explorer.data.table.report import Dropped, Note
from explorer.data.table.store import check_names
from explorer.data.table.usefulness import FieldScorer
from explorer.settings.fields import MOST_FIELDS
from explorer.text import LANGUAGES, Text, UserError

WORTH_A_NOTE = 0.02  # in AUC
SUSPECT_AUC = 0.8  # few things known before a click predict it this well alone
LEAKS = [
    f"table.dropped.{why}"
    for why in ("leak", "follows", "unclicked", "mean", "measured", "outcome")
]


def rank(
    fields: list[LearnedField], scorer: FieldScorer, notes: list[Note]
) -> dict[str, LearnedField]:
    """By the AUC that each gains alone, or that a pair with it gains over its better field."""
    check_names([one.field.name for one in fields])
    fields = sorted(fields, key=lambda one: (-one.report.auc, one.field.name.casefold()))
    sound = [one for one in fields if not one.fault]
    worth = {one.field.name: one.report.auc for one in fields}
    pairs = scorer.pairs([one.ids[0] for one in sound])
    for (i, j), auc in sorted(pairs.items(), key=lambda pair: -pair[1]):
        both, gain = (sound[i].field.name, sound[j].field.name), auc - max(sound[i].report.auc, 0.5)
        if all(0.5 + gain > worth[name] + WORTH_A_NOTE for name in both):
            notes.append(Note("table.note.together", field=both[0], partner=both[1], auc=auc))
        worth |= {name: max(worth[name], 0.5 + gain) for name in both}
    return {one.field.name: one for one in sorted(fields, key=lambda one: -worth[one.field.name])}


def pick(
    learned: dict[str, LearnedField], choices: Choices, dropped: list[Dropped], notes: list[Note]
) -> list[LearnedField]:
    """The user may name a field as any language shows it."""
    names = {shown_name(Text(lang), name): name for lang in LANGUAGES for name in learned}
    names |= {name: name for name in learned}
    if lacking := [name for name in choices.fields if name not in names]:
        values = {"field": quoted(lacking[0]), "lacking": lacking}
        raise Question("table.ask.no_field", "fields", learned, **values)
    picked = list(dict.fromkeys(names[name] for name in choices.fields))
    if len(picked) > MOST_FIELDS:
        raise UserError("table.error.too_many_fields", most=MOST_FIELDS)
    for name in picked:
        if (fault := learned[name].fault) and fault.key in LEAKS:
            notes.append(Note("table.note.leak_used", field=name))
    used = picked or [name for name, one in learned.items() if not one.fault][:MOST_FIELDS]
    for one in (learned[name] for name in used):
        if one.report.auc >= SUSPECT_AUC and not one.fault:
            notes.append(Note("table.note.suspect", field=one.field.name, auc=one.report.auc))
    spare = Note(f"table.dropped.{'not_picked' if picked else 'spare'}", most=MOST_FIELDS)
    dropped += [
        Dropped(name, one.fault or spare) for name, one in learned.items() if name not in used
    ]
    return [learned[name] for name in used]
