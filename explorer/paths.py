"""Where the app's files are: inside an installed wheel, or in the checkout."""

from functools import cache
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
ROOT = _PACKAGE / "_app" if (_PACKAGE / "_app").is_dir() else _PACKAGE.parent
ASSETS = ROOT / "assets"
MODEL_FOLDERS = _PACKAGE / "models"


@cache
def web_text(*names: str) -> str:
    """These scripts or style sheets, end to end."""
    return "".join((ASSETS / "web" / name).read_text(encoding="utf-8") for name in names)
