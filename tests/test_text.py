import re
from string import Formatter

import pytest

from explorer import ROOT
from explorer.text import LANGUAGES, catalogue


def placeholders(phrase):
    if isinstance(phrase, list):
        return len(phrase)
    return {(name, style) for _, name, style, _ in Formatter().parse(phrase) if name is not None}


def test_the_app_speaks_english_and_chinese():
    assert {"en", "zh"} <= set(LANGUAGES)


@pytest.mark.parametrize("lang", [lang for lang in LANGUAGES if lang != "en"])
def test_every_language_has_the_same_keys_and_placeholders(lang):
    english, other = catalogue("en"), catalogue(lang)
    assert set(other) == set(english)
    assert {k: placeholders(v) for k, v in other.items()} == {
        k: placeholders(v) for k, v in english.items()
    }


def test_every_key_that_the_code_spells_out_exists():
    files = [*(ROOT / "explorer").rglob("*.py"), *(ROOT / "pages").glob("*.py")]
    groups = "|".join({key.partition(".")[0] for key in catalogue("en")})
    call = re.compile(rf'(?:\bt|t\.items|UserError)\(\s*"((?:{groups})\.[\w.]*\w)"')
    used = {key for file in files for key in call.findall(file.read_text(encoding="utf-8"))}
    assert len(used) > 100
    assert used - set(catalogue("en")) == set()
