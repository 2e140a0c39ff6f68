"""What a host or a newcomer installs from."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
LINES = (ROOT / "requirements.txt").read_text().splitlines()


def test_requirements_agree_with_pyproject():
    assert [line for line in LINES if not line.startswith(("#", "-"))] == PROJECT["dependencies"]


def test_torch_is_a_plain_pin_with_a_link_to_cpu_builds():
    """An extra index would shadow other packages under uv, and a +cpu pin would break macOS."""
    options = [line for line in LINES if line.startswith("-")]
    assert options == ["--find-links https://download.pytorch.org/whl/cpu/torch/"]
    assert any(re.fullmatch(r"torch==[\d.]+", line) for line in LINES)


def test_community_cloud_finds_no_file_that_it_prefers_to_requirements():
    preferred = ("uv.lock", "Pipfile", "environment.yml")
    assert not [name for name in preferred if (ROOT / name).exists()]


def test_all_that_the_app_imports_is_a_dependency():
    """The tests' own packages would hide one that is missing."""
    imported = set()
    for path in [ROOT / "app.py", *ROOT.glob("pages/*.py"), *ROOT.glob("explorer/**/*.py")]:
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                imported |= {alias.name.partition(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                imported.add(node.module.partition(".")[0])
    outside, owners = imported - sys.stdlib_module_names - {"explorer"}, packages_distributions()
    needed = {owners[module][0].lower().replace("_", "-") for module in outside}
    assert needed <= {re.match(r"[\w-]+", line)[0] for line in PROJECT["dependencies"]}
