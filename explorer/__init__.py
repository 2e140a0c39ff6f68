"""CTR Explorer: see how click-through-rate models cross features."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
# The app's files are inside an installed wheel, or beside the package in a checkout.
ROOT = PACKAGE / "_app" if (PACKAGE / "_app").is_dir() else PACKAGE.parent
ASSETS = ROOT / "assets"
