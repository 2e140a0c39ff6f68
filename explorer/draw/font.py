"""The one font: Source Sans, by Adobe, under the SIL Open Font License 1.1.

Streamlit serves the same font to the browser, so text is measured in the font in which it is shown,
on any machine.
"""

import base64
from functools import cache, lru_cache

from PIL import ImageFont

from explorer import ASSETS

FAMILY = "'Source Sans', sans-serif"
FILE = ASSETS / "fonts" / "SourceSansVF-Upright.woff2"
EM = 1000


@cache
def _face(bold: bool) -> ImageFont.FreeTypeFont:
    face = ImageFont.truetype(FILE, EM, layout_engine=ImageFont.Layout.BASIC)
    face.set_variation_by_axes([700 if bold else 400])
    return face


@lru_cache(maxsize=20_000)
def advance(letter: str, bold: bool) -> float:
    """As a share of the font size. A letter that the font lacks, such as 中, gets a full square."""
    measured, missing = (_face(bold).getlength(one) for one in (letter, "\U0010ffff"))
    return 1.0 if measured == missing else measured / EM


@cache
def embedded() -> str:
    """CSS that carries the font, for a file that is opened outside the app."""
    url = f"data:font/woff2;base64,{base64.b64encode(FILE.read_bytes()).decode()}"
    return f"@font-face{{font-family:'Source Sans';font-weight:200 900;src:url({url})}}"
