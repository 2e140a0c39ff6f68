"""The scripts and style sheets in assets/web."""

from functools import cache

from explorer import ASSETS


@cache
def web_text(*names: str) -> str:
    """These scripts or style sheets, end to end."""
    return "".join((ASSETS / "web" / name).read_text(encoding="utf-8") for name in names)
