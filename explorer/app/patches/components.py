"""Work that Streamlit does for each component on every rerun, and that none of ours needs.

Ours all have keys, and speak through the inbox and never through st.session_state.
"""

from streamlit.components.v2.bidi_component import main

from explorer.app.patches import require, require_use

_mixin = main.BidiComponentMixin
_mount = getattr(_mixin._bidi_component, "__wrapped__", None)

require(_mount, "BidiComponentMixin._bidi_component")
require_use(_mount, "make_bidi_component_presenter", "_build_bidi_identity_kwargs")  # type: ignore[arg-type]
# It would define a class at each look at a component's state, which only the collector frees.
main.make_bidi_component_presenter = lambda *_: None  # type: ignore[assignment]
# It would hash all of a picture for an id that the key alone decides.
_mixin._build_bidi_identity_kwargs = lambda *_, **__: {}  # type: ignore[method-assign]
