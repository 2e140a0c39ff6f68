"""What must hold after every step of the walk."""

import asyncio
import html
import json
import re
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

from benchmarks.client import visit
from explorer.analysis.sweep import LETTERS
from explorer.course.settings import OF_COURSE
from explorer.data import UPLOAD
from explorer.models import MODELS
from explorer.settings import GROUP, KIND, PRESETS, scoped
from explorer.text import Text
from explorer.topics.lessons import LESSONS
from explorer.training.options import read_link

OF_FIELDS = {"plant", "change", "pair", "sort", "pin", "close", "field", "point", "rates_by"}
OF_FIELDS |= {"users", "ids"}
OF_DATA = {"data", "fields", "data_seed", "rows", "noise", *scoped("data")} | OF_FIELDS
OF_LESSONS = OF_DATA.union(
    ("lesson", "page", "tab", *scoped("page")), *(lesson.values for lesson in LESSONS.values())
)
# What else a setting, or a control that is no setting, may change. Nothing else may.
COUPLINGS = {
    "data": OF_DATA | {"tab"},  # each data set has its own, and some have a tab of their own
    "fields": OF_FIELDS,  # what names a field past F is out of sight until F grows again
    "slices": {"slice", "silence"},  # likewise
    "sweep": {"sweep_values"},  # likewise
    "preset": set(PRESETS["paper"]),
    "row": {"change"},  # another impression has no edits
    "visitor": {"bids"},  # nor has another auction
    "page": {"tab", *scoped("page")},  # each page has its own
    **{
        name: {"arithmetic"} for name in ("pair", "entry", "stage")
    },  # which stays open without them
    "dim": {"entry"},  # an entry past d is out of sight
    "back": {"beat", "reveal", "step", "tap"},
    "next": {"beat", "reveal", "step", "tap"},
    "explore": set(GROUP) - {"lang", *OF_COURSE} | {"page", "detour"},  # a detour, out or back
    "detour": set(GROUP) - {"lang"} | {"page"},  # a point of a sweep opens its model
    "come-back": set(),
    "adopt": {"detour", "lesson"},
    "lesson": OF_LESSONS,  # into one, or out of it
    "decks": {"tab"},
    "deck": {"tab"},  # the editor's way back
    "present": {"deck", "beats", "beat", "reveal", "tab"},
    "new-world": {"data_seed"},
    "find": {"point"},
    "unplant": {"plant"},
    "leave": {"tab"},
    "erase": {"tab"},
    "way": OF_DATA | {"page", "tab", *scoped("page")},
    "to": OF_DATA | {"page", "tab", *scoped("page")},
    **dict.fromkeys(["table", "run", "forget", "choice", "several", "answer"], OF_DATA),
}


def state_of(url):
    """The page and every setting, by name."""
    parts = urlsplit(url)
    settings, problems = read_link(parts.query)
    assert not problems, f"The app wrote a bad link: {url}"
    return {"page": parts.path.strip("/")} | {name: settings.get(name) for name in GROUP}


def setting_of(name):
    """A widget's name is its setting's, perhaps with a place: probe-tab, plant-0-1."""
    parts = (name or "").split("-")
    known = [name, parts[-1] if parts[-1] in ("tab", "model") else parts[0]]
    return next((one for one in known if one in COUPLINGS or one in GROUP), None)


def as_taken(name, text):
    """As the box then shows it, or None if it is refused."""
    try:
        return KIND[name].write(KIND[name].read(text))
    except ValueError:
        return None


def may_change(touched):
    return set(touched).union(*(COUPLINGS.get(name, ()) for name in touched))


def unexplained(before, after, touched):
    """A table brings a line-up of its own, for as long as it is chosen."""
    allowed = may_change(touched)
    if "data" in allowed and UPLOAD in (before["data"], after["data"]):
        allowed |= {"lineup"}
    return {name: two for name, two in changes(before, after).items() if name not in allowed}


def changes(before, after):
    return {name: (before[name], after[name]) for name in before if before[name] != after[name]}


def disagreements(widgets, state):
    """The widgets that show something other than the link says."""
    t, wrong = Text(state["lang"] or "en"), {}
    for name, shown in widgets.items():
        right = _label(t, name.removeprefix("bar-"), state)
        if name == "preset":
            held = [p for p in PRESETS if PRESETS[p].items() <= state.items()]
            right = t(f"options.preset.{held[0]}") if held else ""
        elif name in ("overview-model", "embeddings-model"):
            right = MODELS[state["model"]].title
        elif name.endswith("-tab"):
            swept = name == "train-tab" and state["sweep"] != "none"
            key = f"{name.removesuffix('-tab')}.tab.{state['tab'] or 'knobs' * swept}.name"
            right = t(key) if key in t else widgets[f"{name} first"]
        elif name in ("lineup", "plant") and state[name] is not None:
            shown, right = len(shown), len(state[name])  # the picture checks which they are
        if right is not None and shown != right:
            wrong[name] = shown, right
    return wrong


def _label(t, name, state):
    if name == "lang":
        return t("app.language")
    if name not in GROUP or name in ("lineup", "plant"):
        return None
    value = state[name]
    if name == "sweep" and value in LETTERS:
        return LETTERS[value]
    if isinstance(value, bool):  # a switch with a third position has words for each
        key = f"options.{name}.{KIND[name].write(value)}"
        return t(key) if key in t else value
    if name in ("sweep_values", "sweep_rows"):
        return [str(one) for one in value]
    if f"options.{name}.{value}" in t:
        return t(f"options.{name}.{value}")
    return "" if value is None else KIND[name].write(value)


def picture_of(url, width):
    """What a new visitor's first look at this link would show, as the walk's `picture` reads it."""
    parts = urlsplit(url)

    async def look():
        async with visit(f"http://{parts.netloc}", parts.path.strip("/"), parts.query) as tab:
            for key in filter(tab.widget, ("figure", "slide")):
                await tab.tell(tab.widget(key).id, "width", width)
                return tab.widget(key)
            return None

    with ThreadPoolExecutor(1) as thread:  # Playwright has this thread's event loop
        component = thread.submit(asyncio.run, look()).result()
    if component is None:
        return None
    data = json.loads(component.bytes)
    text = html.unescape(re.sub("<[^>]*>", "", data["html"]))
    return {
        "text": text,
        "untrained": data["untrained"],
        "playable": bool(data["frames"]),
        "replaying": False,
        "width": data["width"],
    }
