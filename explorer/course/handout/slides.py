"""The slides of a handout. Each is a <section>: one screen, and one printed page."""

from collections.abc import Sequence

from explorer.course.decks import Deck, Entry, Screen, UserBeat
from explorer.course.decks.entries import LETTERS, Find
from explorer.course.handout.pictures import picture
from explorer.draw.figure import WIDTH
from explorer.draw.lettering import html_maths, html_terms, plain
from explorer.draw.terms import Finder
from explorer.text import Text

# A figure is laid out for a 360 px phone, a tablet and a projector. Wider screens enlarge it.
WIDTHS = {"narrow": 336, "medium": 640, "wide": WIDTH}


def cover(t: Text, title: str, deck: Deck) -> str:
    titles = [
        (plain if isinstance(e, UserBeat) else html_maths)(e.heading(t)) for e in deck.entries
    ]
    items = "".join(f'<li><a href="#{n}">{said}</a></li>' for n, said in enumerate(titles, 1))
    asks = any(entry.options(t) for entry in deck.entries)
    advice = " ".join(t(f"handout.how.{key}") for key in ("step", *["guess"] * asks, "terms"))
    return (
        f'<section id="contents" class="cover"><h1>{plain(title)}</h1>'
        f'<p class="how">{plain(advice)}</p><ol>{items}</ol>'
        f'<p class="maker">{plain(t("handout.maker"))}</p></section>\n'
    )


def beat(t: Text, entry: Entry, n: int, count: int, find: Find) -> str:
    """One slide, or a question and its answer. The presenter's notes are never read."""
    slides = ""
    for shown in entry.steps:
        answers = shown and len(entry.steps) > 1
        screen = entry.screen(t, shown, find)
        narrow = picture(t, screen.figure, WIDTHS["narrow"], "narrow")
        if narrow.taps:
            tapped = [screen, *(entry.screen(t, shown, find, tap) for tap in range(1, narrow.taps))]
            kind, body = "reading", _said(t, screen, screen.text, "text") + _versions(t, tapped)
        else:
            kind = "talk" if narrow.html else "words"
            body = _told(t, screen, answers) + _figure(t, screen)
        step = "answer" if answers else "told" if shown else "question"
        slide = (
            f'<section id="{n}{"-answer" * answers}" class="{kind} {step}" data-beat="{n}">'
            f"<h2>{screen.markup(screen.title)}</h2>{_choices(screen, answers)}{body}"
            f"<footer>{n} / {count}</footer></section>\n"
        )
        # Where scripts do not run, as in a mail app's preview, the slides are one long page.
        summary = f"<summary>{plain(t('handout.reveal'))}</summary>"
        slides += f"<details>{summary}{slide}</details>\n" if answers else slide
    return slides


def _choices(screen: Screen, answers: bool) -> str:
    def item(n: int, choice: str) -> str:
        right = n == screen.answer
        said = f"<b>{LETTERS[n]}{' ✓' * right}</b> {screen.markup(choice)}"
        if answers:
            return f'<li><span class="choice{" right" * right}">{said}</span></li>'
        return f'<li><button class="choice" aria-pressed="false">{said}</button></li>'

    items = "".join(item(*one) for one in enumerate(screen.choices))
    guess = '<li class="guess"></li>' * answers
    return f'<ul class="choices">{items}{guess}</ul>' if items else ""


def _said(t: Text, screen: Screen, words: str, kind: str) -> str:
    """The app's own terms open their meanings. A user's words are left alone."""
    said = html_terms(words, None if screen.users_words else Finder(t), screen.markup)
    return f'<p class="{kind}">{said}</p>' if words else ""


def _told(t: Text, screen: Screen, answers: bool) -> str:
    """A built-in question's text is about the figure that its answer replaces."""
    text = "" if answers and not screen.users_words else screen.text
    return _said(t, screen, text, "text") + _said(t, screen, screen.result, "result")


def _figure(t: Text, screen: Screen) -> str:
    pictures = [picture(t, screen.figure, width, kind) for kind, width in WIDTHS.items()]
    still = t("handout.still") if pictures[-1].controls else ""
    over, under = (
        f'<p class="{kind}">{plain(words)}</p>' * bool(words)
        for kind, words in (("still", still), ("caption", screen.caption))
    )
    return over + "".join(one.html for one in pictures) + under  # on a phone, it may be long


def _versions(t: Text, screens: Sequence[Screen]) -> str:
    """A picture for each thing to tap. A screen shows one of them, and paper shows all."""
    versions = "".join(
        f'<div class="version{" chosen" * (n == 0)}">'
        f"{picture(t, one.figure, WIDTHS['narrow'], 'only').html}"
        f"{_said(t, one, one.result, 'result')}</div>"
        for n, one in enumerate(screens)
    )
    return f'<div class="versions">{versions}</div>'
