"""Scripts that are too large to send with each figure, served by the app itself."""

from functools import cache
from importlib.metadata import distribution

from streamlit.components.v1 import declare_component


@cache
def _plotly() -> tuple[str, str]:
    """A name that changes with its version, since browsers keep the script, and its folder."""
    plotly = distribution("plotly")
    return f"plotly-{plotly.version}", str(plotly.locate_file("plotly/package_data"))


def plotly_url() -> str:
    """Relative to any page. Streamlit serves the files in a component's folder."""
    return f"component/{declare_component(*_plotly()).name}/plotly.min.js"
