"""Scripts that are too large to send with each figure, served by the app itself."""

from importlib.metadata import distribution

from streamlit.components.v1 import declare_component


def plotly_url() -> str:
    """Relative to any page. Streamlit serves the files in a component's folder."""
    folder = distribution("plotly").locate_file("plotly/package_data")
    return f"component/{declare_component('plotly', str(folder)).name}/plotly.min.js"
