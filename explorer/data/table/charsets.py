"""A text file's encoding. Needs only chardet."""

import re
from itertools import islice

import chardet

DETECTED = ("utf_8", "utf_16", "gb18030", "cp1252", "big5", "cp932", "cp949", "cp1251")
ENCODINGS = (*DETECTED, "cp1250")  # which a few words cannot tell from cp1252
FOREIGN_TEXT = re.compile(rb'[\x80-\xff][^\n\r\t,;"]*')  # to the end of its cell
WORD_START = re.compile(rb"[a-zA-Z]*\Z")


def detect_encoding(content: bytes) -> str:
    """The detector sees the words outside ASCII, which a table's digits and codes would drown."""
    words = dict.fromkeys(
        WORD_START.findall(content[max(match.start() - 8, 0) : match.start()])[0] + match[0]
        for match in islice(FOREIGN_TEXT.finditer(content), 20_000)
    )
    allowed = [*DETECTED, "utf_8_sig"]
    found = chardet.detect(b" ".join(words), include_encodings=allowed, compat_names=False)
    return (found["encoding"] or "utf-8").lower().removesuffix("-sig").replace("-", "_")
