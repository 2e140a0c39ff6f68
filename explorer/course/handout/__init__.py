"""A deck as one HTML file, which needs no server or network: see docs/handout.md."""

import base64
import hashlib
import json
import re

from explorer.course.decks import Deck
from explorer.course.decks.entries import Find
from explorer.course.handout.slides import beat, cover
from explorer.draw import font
from explorer.draw.lettering import html_meaning, plain
from explorer.draw.terms import meanings
from explorer.draw.web import web_text
from explorer.text import Text, UserError
from explorer.training import baked


def handout(deck: Deck, t: Text, find: Find = lambda request: baked.find(request.key)) -> str:
    """The whole file, in the language of `t`. Save it as UTF-8.

        html = handout(SHIPPED["40"], Text("zh"))
        html = handout(own_deck, t, lambda request: runs[request.key])

    It trains nothing: `find` must have each of `deck.requests()` that is not baked, or there is a
    UserError. It draws every figure, which takes seconds, so call it when the file is asked for.
    """
    if not deck.entries:
        raise UserError("handout.empty")
    title = deck.title(t) or t("handout.untitled")
    slides = cover(t, title, deck) + "".join(
        beat(t, entry, n, len(deck.entries), find) for n, entry in enumerate(deck.entries, 1)
    )
    script = web_text("terms.js", "handout.js")
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    policy = (
        "default-src 'none'; img-src data:; font-src data:; style-src 'unsafe-inline'; "
        f"script-src 'sha256-{digest}'"
    )
    return (
        f'<!DOCTYPE html>\n<html lang="{t.lang}">\n<head>\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">\n'
        f'<link rel="icon" href="data:,">\n<title>{plain(title)}</title>\n'
        f"<style>{font.embedded()}\n{web_text('terms.css', 'handout.css')}</style>\n</head>\n"
        f"<body>\n<main>\n{slides}</main>\n{_bar(t)}\n"
        f'<script type="application/json" id="words">{_words(t, slides)}</script>\n'
        f"<script>{script}</script>\n</body>\n</html>\n"
    )


def _bar(t: Text) -> str:
    back, contents, printed = (plain(t(f"handout.{key}")) for key in ("back", "contents", "print"))
    return (
        f'<nav><button id="back">{back}</button><button id="next"></button>'
        f'<output id="place"></output><a href="#contents">{contents}</a>'
        f'<button id="print">{printed}</button></nav>'
    )


def _words(t: Text, slides: str) -> str:
    """JSON for the script: its phrases, and the meanings of the terms that the slides use."""
    used = set(re.findall(r'data-term="(\w+)"', slides))
    words = {
        **{key: t(f"handout.{key}") for key in ("begin", "next", "reveal")},
        "guess": {key: t(f"handout.guess.{key}", letter="#") for key in ("right", "wrong", "open")},
        "meanings": {
            term: html_meaning(*said) for term, said in meanings(t).items() if term in used
        },
    }
    return json.dumps(words, ensure_ascii=False).replace("<", "\\u003c")
