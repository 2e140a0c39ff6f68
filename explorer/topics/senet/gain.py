"""What SENET gains in the Switch world, with each head, from baked runs."""

from explorer.analysis.comparison import Comparison, requests_of
from explorer.data import load
from explorer.draw.theme import number
from explorer.text import Text
from explorer.training.baked import baked_scores
from explorer.training.options import on
from explorer.training.request import Request

WORLD = "switch"
SETTINGS = on(WORLD, "fibinet", "fibinet.no-senet")


def requests() -> dict[str, list[Request]]:
    return {head: requests_of(SETTINGS.replace(head=head)) for head in ("shallow", "deep")}


def senet_gain(t: Text) -> str:
    said = []
    for head, wanted in requests().items():
        race = Comparison.of(load(SETTINGS.data), baked_scores(wanted))
        gated, plain = (number(race.finished[n].test_auc.mean(), 3) for n in (0, 1))
        gap, margin, decided = race.verdicts[0, 1]
        key = "nothing" if not decided else "gains" if gap > 0 else "loses"
        facts = {"gated": gated, "plain": plain, "margin": number(margin, 3)}
        said.append(t(f"senet.gain.{key}", head=t(f"senet.gain.{head}"), **facts))
    return t("senet.gain.both", seeds=SETTINGS.train.seeds, shallow=said[0], deep=said[1])
