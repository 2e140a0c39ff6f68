"""What kind of file some bytes are. The content decides; the name does not."""

import re
import zipfile
from io import BytesIO
from itertools import islice

# How a file of each format begins
SIGNATURES = {
    "gzip": rb"\x1f\x8b",
    "zip": rb"PK\x03\x04",
    "Excel": rb"\xd0\xcf\x11\xe0",
    "Parquet": rb"PAR1",
    "tar": rb".{257}ustar[\0 ][0 ]",
    "RAR": rb"Rar!",
    "7z": rb"7z\xbc",
    "xz": rb"\xfd7z",
    "bzip2": rb"BZh\d",
    "Zstandard": rb"\x28\xb5\x2f\xfd",
    "Arrow": rb"ARROW1|FEA1|\xff{4}",
    "Avro": rb"Obj\x01",
    "ORC": rb"ORC[\0-\x08\n\x11]",
    "HDF5": rb"\x89HDF",
    "NumPy": rb"\x93NUMPY",
    "pickle": rb"\x80[\x02-\x05]",
    "R data": rb"RD[AX]\d\n|X\n\0",
    "Stata": rb"<stata_dta>",
    "SPSS": rb"\$FL[23]",
    "SQLite": rb"SQLite format",
    "PDF": rb"%PDF",
    "PNG": rb"\x89PNG",
    "JPEG": rb"\xff\xd8",
    "JSON": rb'(?:\[\s*)?\{\s*"|\[\s*\[',
    "HTML": rb"<!|<html|<table",
    "XML": rb"<\?xml",
    "ARFF": rb"(?:%[^\n]*\n\s*)*(?i:@relation)",
    "Vowpal Wabbit": rb"-?[01] (?:[^ |\n]+ ){0,2}\|[a-zA-Z]\w* [^ |]",
    "libffm": rb"[+-]?[\d.]+(?:[ \t]+\d+:\d+:[\d.eE+-]+){2}",
    "libfm": rb"[+-]?[\d.]+(?:[ \t]+\d+:[\d.eE+-]+){2}",
}
ARCHIVES = ("gzip", "zip", "tar", "RAR", "7z", "xz", "bzip2", "Zstandard")
# Formats that are zip files, by a member that they hold
ZIPPED = {
    "xl/workbook.xml": "Excel",
    "xl/workbook.bin": "binary Excel (.xlsb)",
    "word/document.xml": "Word",
    "content.xml": "OpenDocument",
    "Index/Document.iwa": "Numbers",
}


def format_of(content: bytes) -> str:
    """The format's usual name, or "text" for what may be a CSV or TSV file."""
    start = content[:1000].removeprefix(b"\xef\xbb\xbf").lstrip()
    form = next((name for name, mark in SIGNATURES.items() if re.match(mark, start, re.S)), "text")
    if form == "zip" and zipfile.is_zipfile(BytesIO(content)):
        members = zipfile.ZipFile(BytesIO(content)).namelist()
        return next((name for member, name in ZIPPED.items() if member in members), form)
    if form == "JSON":
        first, *others = islice(filter(bytes.strip, BytesIO(content)), 2)
        if start.startswith(b"{") and first.rstrip().endswith(b"}") and others:
            return "JSON Lines"
    return form
