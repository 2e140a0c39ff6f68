"""A deck as a TOML file: see docs/decks.md. It holds words, numbers and links, and no code."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import tomlkit

from explorer.course.decks.entries import LETTERS, MINUTES, BuiltIn, Deck, Entry, UserBeat, Wording
from explorer.course.decks.links import Link
from explorer.course.decks.outline import Place, excess, line_of
from explorer.course.decks.shipped import built_in
from explorer.course.lecture import NUMBERED
from explorer.course.settings import MOST_BEATS
from explorer.text import LANGUAGES, Text, UserError

FORMAT = 1
MOST_BYTES = 200_000
MOST_MINUTES = 120  # of one beat
LONGEST = {"title": 120, "text": 500, "explanation": 500, "choices": 60, "notes": 2_000}
DECK_KEYS = ("format", "title", "beat")
BEAT_KEYS = ("minutes", "notes")  # of either kind
VIEW_BEAT_KEYS = ("title", "link", "text", "choices", "answer", "explanation", "withhold")


class Mistake(UserError):
    """A problem at one place in a file."""

    def __init__(self, place: Place, problem: UserError, line: int = 1) -> None:
        super().__init__("decks.error.line")
        self.place, self.problem, self.line = place, problem, line

    def say(self, t: Text) -> str:
        return t(self.key, line=self.line, problem=self.problem.say(t))


def open_deck(path: Path) -> Deck:
    try:
        with path.open("rb") as file:
            return read_deck(file.read(MOST_BYTES + 1))
    except OSError:
        raise UserError("decks.error.unreadable", file=str(path)) from None


def read_deck(content: bytes) -> Deck:
    _require_size(content)
    return parse_deck(_decoded(content))


def parse_deck(source: str) -> Deck:
    _require_size(source.encode(errors="replace"))
    if too_much := excess(source):
        raise Mistake((), too_much[1], too_much[0])
    try:
        return _deck(tomllib.loads(source))
    except Mistake as mistake:
        mistake.line = line_of(mistake.place, source)
        raise
    except (ValueError, RecursionError) as error:
        raise _not_toml(str(error), source) from None


def _not_toml(complaint: str, source: str) -> Mistake:
    reason, _, where = complaint.rpartition(" (at ")
    if not (found := re.match(r"line (\d+), column (\d+)", where)):
        # Something is never closed. A string of several lines is the likeliest.
        start = max(source.rfind(opening) for opening in ('"""', "'''"))
        line = source.rstrip()[: start if start >= 0 else None].count("\n") + 1
        return Mistake((), UserError("decks.error.unclosed"), line)
    line, column = map(int, found.groups())
    sign = source.split("\n")[line - 1][column - 1 : column]
    if sign.isspace() and not sign.isascii():
        return Mistake((), UserError("decks.error.space"), line)
    if reason.startswith("Cannot overwrite"):
        return Mistake((), UserError("decks.error.twice"), line)
    return Mistake((), UserError("decks.error.toml", reason=reason[:100]), line)


def _require_size(content: bytes) -> None:
    if len(content) > MOST_BYTES:
        raise UserError("decks.error.large", limit=MOST_BYTES // 1000)


def _decoded(content: bytes) -> str:
    from explorer.data.table.charsets import detect_encoding  # it loads pandas

    try:
        text = content.decode(detect_encoding(content))
    except (LookupError, UnicodeError):
        raise UserError("decks.error.encoding") from None
    return re.sub("\r\n?", "\n", text.removeprefix("\ufeff"))


@contextmanager
def _at(*place: str | int) -> Iterator[None]:
    """A problem in here lies at this place, within the place outside it."""
    try:
        yield
    except Mistake as inner:
        raise Mistake((*place, *inner.place), inner.problem) from None
    except UserError as problem:
        raise Mistake(place, problem) from None


def _only(table: dict[str, Any], keys: tuple[str, ...]) -> None:
    for key in table:
        if key not in keys:
            raise Mistake((key,), UserError("decks.error.key", key=key[:40], keys=", ".join(keys)))


def _deck(table: dict[str, Any]) -> Deck:
    with _at("format"):
        if type(version := table.get("format")) is not int or version < 1:
            raise UserError("decks.error.format", format=FORMAT)
        if version > FORMAT:
            raise UserError("decks.error.newer")
    _only(table, DECK_KEYS)
    entries = []
    with _at("beat"):
        if not isinstance(beats := table.get("beat", []), list):
            raise UserError("decks.error.beat")
        for n, beat in enumerate(beats):
            with _at(n):
                require_room(n + 1)
                entries.append(entry_of(beat))
    return Deck(_wording(table, "title"), tuple(entries))


def require_room(beats: int) -> None:
    if beats > MOST_BEATS:
        raise UserError("decks.error.long", limit=MOST_BEATS)


def entry_of(table: Any) -> Entry:
    """From a [[beat]] table."""
    if not isinstance(table, dict):
        raise UserError("decks.error.beat")
    _only(table, (*(("number",) if "number" in table else VIEW_BEAT_KEYS), *BEAT_KEYS))
    with _at("minutes"):
        minutes = table.get("minutes")
        if minutes is not None and (type(minutes) is not int or not 0 <= minutes <= MOST_MINUTES):
            raise UserError("decks.error.minutes", limit=MOST_MINUTES)
    entry = _built_in(table) if "number" in table else _view_beat(table)
    minutes = entry.minutes if minutes is None else minutes
    return replace(entry, minutes=minutes, notes=_wording(table, "notes"))


def _built_in(table: dict[str, Any]) -> BuiltIn:
    with _at("number"):
        if type(table["number"]) is not int or table["number"] not in NUMBERED:
            raise UserError("decks.error.number", last=max(NUMBERED))
    return built_in(table["number"])


def _view_beat(table: dict[str, Any]) -> UserBeat:
    if not (title := _wording(table, "title")):
        raise UserError("decks.error.untitled")
    with _at("link"):
        if not isinstance(address := table.get("link", ""), str):
            raise UserError("decks.error.words", key="link")
        link = Link.read(address) if address.strip() else None
    with _at("choices"):
        listed = table.get("choices", [])
        if not isinstance(listed, list) or len(listed) not in (0, *range(2, len(LETTERS) + 1)):
            raise UserError("decks.error.choices", limit=len(LETTERS))
        if not all(choices := tuple(_words(one, "choices") for one in listed)):
            raise UserError("decks.error.choices", limit=len(LETTERS))
    with _at("answer"):
        letters, letter = [*LETTERS[: len(choices)]], str(table.get("answer", "")).strip().upper()
        if letter and letter not in letters:
            key = "decks.error.answer" if choices else "decks.error.no_choices"
            raise UserError(key, letters=", ".join(letters))
    with _at("withhold"):
        if not isinstance(withhold := table.get("withhold", False), bool):
            raise UserError("decks.error.withhold")
    answer = letters.index(letter) if letter else None
    text, explanation = _wording(table, "text"), _wording(table, "explanation")
    return UserBeat(title, link, text, choices, answer, explanation, withhold=withhold)


def _wording(table: dict[str, Any], key: str) -> Wording:
    with _at(key):
        return _words(table.get(key, ""), key)


def _words(value: Any, key: str) -> Wording:
    versions = value if isinstance(value, dict) else {"": value}
    if isinstance(value, dict):
        _only(value, LANGUAGES)
    for words in versions.values():
        if not isinstance(words, str):
            raise UserError("decks.error.words", key=key)
        if len(words.strip()) > LONGEST[key]:
            raise UserError("decks.error.wordy", key=key, limit=LONGEST[key])
    return Wording(tuple((k, v.strip()) for k, v in sorted(versions.items()) if v.strip()))


def _value(words: Wording) -> Any:
    if (same := dict(words.versions).get("")) is not None:
        return same
    (table := tomlkit.inline_table()).update(dict(words.versions))
    return table


def table_of(entry: Entry) -> dict[str, Any]:
    """Its [[beat]] table, without what goes without saying."""
    if isinstance(entry, BuiltIn):
        table: dict[str, Any] = {"number": entry.number}
    else:
        table = {
            "title": _value(entry.title),
            "link": str(entry.link or ""),
            "text": _value(entry.text),
            "choices": [*map(_value, entry.choices)],
            "answer": "" if entry.answer is None else LETTERS[entry.answer],
            "explanation": _value(entry.explanation),
            "withhold": entry.withhold,
        }
    table = {key: value for key, value in table.items() if value}
    if entry.minutes != (entry.beat.minutes if isinstance(entry, BuiltIn) else MINUTES):
        table["minutes"] = entry.minutes
    return table | ({"notes": _value(entry.notes)} if entry.notes else {})


def write_deck(deck: Deck, t: Text) -> str:
    """A comment in this language says what each built-in beat is."""
    require_room(len(deck.entries))
    document = tomlkit.document().add(tomlkit.comment(t("decks.file_comment")))
    document["format"] = FORMAT
    if deck.title:
        document["title"] = _value(deck.title)
    beats = tomlkit.aot()
    for entry in deck.entries:
        values = table_of(entry)
        if isinstance(entry, BuiltIn):
            values["number"] = tomlkit.integer(entry.number).comment(entry.heading(t))
        (table := tomlkit.table()).update(values)
        beats.append(table)
    if beats:
        document["beat"] = beats
    _require_size((source := document.as_string()).encode())
    return source
