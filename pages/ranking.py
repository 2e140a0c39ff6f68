"""Which ad is shown, and what is a good model worth?"""

from explorer.app.entry import enter

enter()

from explorer.analysis import auction, calibration, ordering, rarity, within_users
from explorer.app import layout, live, ranking, session
from explorer.app.figure import show_view
from explorer.topics import VIEWS, tabs_of
from explorer.training import thinning

t = session.text()
tabs = tabs_of("ranking", session.settings())
tab, status = layout.header("ranking", tabs, offer=ranking.offer_auction)
view = VIEWS["ranking"][tab]
player = ("play", t("ranking.auc.play")), ("scrub", t("ranking.auc.as.threshold"))
show_view(view, live.viewing(status, view), frame_ms=120, wording=player)

terms, sources = {
    "auction": ("bid worth auc lr fm fibinet tfnet", [auction]),
    "auc": ("auc roc split", [ordering, within_users]),
    "calibration": ("calibration thinning correction reserve loss logit", [calibration, thinning]),
    "rare": ("epoch l2 overfit embedding", [rarity]),
}[tab]
layout.footer(terms.split(), *sources)
