import json
import re
from pathlib import Path

import numpy as np
import pytest


@pytest.mark.slow
def test_the_guides_command_gives_the_guides_figures_before_and_after_the_edit(guide, cli):
    line = re.search(r"ctr-explorer (train .*)", guide.words)[1]
    before, ceiling, after = map(float, re.findall(r"(?:about|ceiling is) (0\.\d\d)", guide.words))
    results = []
    for code in guide.fm, guide.bilinear:
        Path("mine.py").write_text(code, encoding="utf-8")
        results.append(json.loads(cli(f"{line} --json").out))
    (plain, fm), (bilinear, _) = (result["runs"] for result in results)
    aucs = [np.mean(run["test_auc"]) for run in (plain, fm, bilinear)]
    assert aucs == pytest.approx([before, before, after], abs=0.015)
    assert results[0]["ceiling_auc"] == pytest.approx(ceiling, abs=0.005)
    assert bilinear["parameters"] - plain["parameters"] == 16
    assert [result["winner"] for result in results] == [None, "mine"]
