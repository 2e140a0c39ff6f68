"""The one font: Source Sans, by Adobe, under the SIL Open Font License 1.1.

Streamlit's package ships it and serves it to the browser, so text is measured in the font in which
it is shown, on any machine.
"""

import base64
from functools import cache, lru_cache
from importlib.metadata import distribution
from pathlib import Path

from PIL import ImageFont

FAMILY = "'Source Sans', sans-serif"
EM = 1000


@cache
def _file() -> Path:
    media = distribution("streamlit").locate_file("streamlit/static/static/media")
    return next(Path(str(media)).glob("SourceSansVF-Upright*.woff2"))


@cache
def _face(bold: bool) -> ImageFont.FreeTypeFont:
    face = ImageFont.truetype(_file(), EM, layout_engine=ImageFont.Layout.BASIC)
    face.set_variation_by_axes([700 if bold else 400])
    return face


@lru_cache(maxsize=20_000)
def advance(letter: str, bold: bool) -> float:
    """As a share of the font size. A letter that the font lacks, such as 中, gets a full square."""
    own, missing = (_face(bold).getlength(one) for one in (letter, "\U0010ffff"))
    return 1.0 if own == missing else own / EM


@cache
def embedded() -> str:
    """CSS that carries the font, for a file that is opened outside the app."""
    url = f"data:font/woff2;base64,{base64.b64encode(_file().read_bytes()).decode()}"
    return f"@font-face{{font-family:'Source Sans';font-weight:200 900;src:url({url})}}"
