"""What kind of file some bytes are. The content decides; the name does not."""

import re
import zipfile
from io import BytesIO

SIGNATURES = {
    "gzip": (b"\x1f\x8b",),
    "zip": (b"PK\x03\x04",),
    "Excel": (b"\xd0\xcf\x11\xe0",),
    "Parquet": (b"PAR1",),
    "Arrow": (b"ARROW1",),
    "PDF": (b"%PDF",),
    "PNG": (b"\x89PNG",),
    "JPEG": (b"\xff\xd8",),
    "RAR": (b"Rar!",),
    "7z": (b"7z\xbc",),
    "xz": (b"\xfd7z",),
    "bzip2": (b"BZh9",),
    "SQLite": (b"SQLite format",),
}
OPENINGS = {
    "JSON": rb'\[?\s*\{\s*"',
    "HTML": rb"<!|<html",
    "XML": rb"<\?xml",
    "libffm": rb"[+-]?[\d.]+(?:[ \t]+\d+:\d+:[\d.eE+-]+){2}",
    "libfm": rb"[+-]?[\d.]+(?:[ \t]+\d+:[\d.eE+-]+){2}",
}


def format_of(content: bytes) -> str:
    """The format's usual name, or "text" for what may be a CSV or TSV file."""
    if content.startswith(SIGNATURES["zip"]) and zipfile.is_zipfile(BytesIO(content)):
        members = zipfile.ZipFile(BytesIO(content)).namelist()
        return "Excel" if "xl/workbook.xml" in members else "zip"
    start = content[:200].removeprefix(b"\xef\xbb\xbf").lstrip()
    found = [name for name, marks in SIGNATURES.items() if content.startswith(marks)]
    found += [name for name, opening in OPENINGS.items() if re.match(opening, start)]
    return found[0] if found else "text"
