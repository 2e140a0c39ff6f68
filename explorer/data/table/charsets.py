"""A text file's encoding. Where a few words could be read in two ways, the user is asked."""

import re
from itertools import islice

import charset_normalizer

from explorer.data.table.choices import Question, quoted

# A table has too few words to tell many encodings apart, so the others are the user's to choose.
DETECTED = ["utf_8", "utf_16", "gb18030", "cp1252"]
ENCODINGS = (*DETECTED, "big5", "cp932", "cp949", "cp1250", "cp1251")
RUN = re.compile(rb"[\x80-\xff]+")  # of bytes outside ASCII
# Common Chinese characters in GBK that are also well-formed UTF-8: 女 is Ů
TWO_FACED = re.compile(rb"(?:[\xc4-\xd7][\xa1-\xbf])+")
SAMPLE = 5_000  # runs


def detect(content: bytes) -> str:
    # The thresholds keep every encoding that fits, best first, however unlike prose the text is.
    matches = charset_normalizer.from_bytes(
        content, cp_isolation=DETECTED, threshold=100, language_threshold=2
    )
    if not matches:
        raise Question("table.ask.encoding", "encoding", ENCODINGS)
    best = min(matches, key=lambda match: "utf_8" not in match.could_be_from_charset)
    if content.isascii() or best.bom or best.encoding == "utf_16":
        return best.encoding
    runs = list(islice(RUN.finditer(content), SAMPLE))
    rival = "gb18030" if best.encoding != "gb18030" else "cp1252"
    fits = best.encoding == "utf_8" or any(rival in m.could_be_from_charset for m in matches)
    if not fits or _looks_like(best.encoding, runs):
        return best.encoding
    cell = re.split(rb'[\n\r\t,;"]', content[runs[0].start() : runs[0].start() + 40])[0]
    first, second = (quoted(cell.decode(name, "ignore")) for name in (best.encoding, rival))
    candidates = dict.fromkeys([best.encoding, rival, *ENCODINGS])
    readings = {"first": first, "second": second, "guess": best.encoding, "rival": rival}
    raise Question("table.ask.which_encoding", "encoding", candidates, **readings)


def _looks_like(encoding: str, runs: list[re.Match[bytes]]) -> bool:
    """Chinese takes two bytes a character. An accent takes one, and stands among Latin letters."""
    lengths = [len(run[0]) for run in runs]
    odd = sum(length % 2 for length in lengths) / len(runs)
    among_letters = any(
        run.string[k : k + 1].isalpha() for run in runs for k in (run.start() - 1, run.end())
    )
    if encoding == "gb18030":
        return odd < 0.1 and (max(lengths) >= 4 or not among_letters)
    if encoding == "cp1252":
        return odd > 0.5 and max(lengths) <= 2
    return among_letters or not all(TWO_FACED.fullmatch(run[0]) for run in runs)
