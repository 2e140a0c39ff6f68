"""What did it learn about each value?"""

from explorer.app.entry import enter

enter()


from explorer.analysis import embeddings
from explorer.app import controls, embeddings_page, export, layout, live, session
from explorer.app.figure import show_view
from explorer.models import MODELS
from explorer.topics import VIEWS
from explorer.topics.embeddings.field_map import MOST_POINTS

t, view = session.text(), VIEWS["embeddings"][""]


titles = {name: card.title for name, card in MODELS.items()}
_, status = layout.header("embeddings", titles, "model", embeddings_page.offer_model)
now = live.viewing(status, view)
if len(embeddings.by_frequency(now.dataset, now.settings.view.field)) > MOST_POINTS:
    with status:
        said = t("embeddings.find")
        look = {"placeholder": said, "label_visibility": "collapsed", "width": 160}
        controls.text("find", said, "", embeddings_page.find, max_chars=200, **look)
show_view(view, now, frame_ms=550, player_first=True)
export.offer_scene(now.scene)
layout.footer(["embedding", "dim", "head", "correlation"], embeddings)
