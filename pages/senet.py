"""Which fields does the model turn up, and for whom?"""

from explorer.ui.entry import enter

enter()

from dataclasses import replace
from functools import partial

from explorer.course import gain
from explorer.models.fibinet.pictures.senet import gates_are_steady, senet
from explorer.text import UserError
from explorer.ui import code, controls, export, layout, live, session
from explorer.ui.figure import show

t, data = session.text(), session.settings().data.data


def offer_switch() -> None:
    if data != gain.WORLD:
        choose = partial(session.change, data=gain.WORLD, fields=gain.SETTINGS.data.fields)
        controls.button("data-switch", t("senet.to_switch"), choose)


tab, status = layout.header("senet", ["gates", "departures"], offer=offer_switch)
if not session.settings().model.senet:
    raise UserError("senet.off")
scene = live.scene(status, "fibinet")
figure, steady = senet(scene, departures=tab == "departures"), gates_are_steady(scene)
show(replace(figure, summary=f"{figure.summary} {t('senet.why_below')}") if steady else figure)
if data == gain.WORLD:
    layout.message(gain.senet_gain(t), "note")
elif steady:
    layout.message(t("senet.little_to_do"), "note")
export.offer_scene(scene)
layout.footer(["impression", "embedding", "senet", "gate", "ratio", "relu", "replay"])
code.of_model(scene)
