"""What a host or a newcomer installs from."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet

from explorer.app.entry import PAGES
from scripts.supported import obstacle

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
LINES = (ROOT / "requirements.txt").read_text().splitlines()
PYTHONS = [f"3.{n}" for n in range(30) if f"3.{n}" in SpecifierSet(PROJECT["requires-python"])]


def torch_for(lines, python, system):
    where = {"python_version": python, "sys_platform": system}
    listed = (Requirement(line) for line in lines if line.startswith("torch"))
    [one] = [one.specifier for one in listed if one.marker.evaluate(where)]
    return one


def test_requirements_agree_with_pyproject():
    here, there = (
        [line for line in lines if not line.startswith(("#", "-", "torch"))]
        for lines in (LINES, PROJECT["dependencies"])
    )
    assert here == there


def test_cpu_builds_come_from_a_link():
    """An extra index would shadow other packages under uv."""
    options = [line for line in LINES if line.startswith("-")]
    assert options == ["--find-links https://download.pytorch.org/whl/cpu/torch/"]


@pytest.mark.parametrize("python", PYTHONS)
def test_linux_alone_is_held_to_a_cpu_build(python):
    """No +cpu build exists for macOS."""
    allowed = torch_for(PROJECT["dependencies"], python, "linux")
    [pin] = torch_for(LINES, python, "linux")
    assert pin.operator == "==" and pin.version.endswith("+cpu") and pin.version in allowed
    assert torch_for(LINES, python, "darwin") == torch_for(LINES, python, "win32") == allowed


def test_the_set_up_admits_the_pythons_that_the_package_does():
    admitted = [f"3.{n}" for n in range(30) if not obstacle((3, n), "Linux", "x86_64", (2, 36))]
    assert admitted == PYTHONS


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


@pytest.mark.parametrize("name", PAGES)
def test_a_page_enters_through_the_router_before_anything_else(name):
    """A cold server runs a deep link's page without app.py."""
    _, *statements = ast.parse((ROOT / "pages" / f"{name}.py").read_text(encoding="utf-8")).body
    first = [ast.unparse(statement) for statement in statements[:2]]
    assert first == ["from explorer.app.entry import enter", "enter()"]


@pytest.mark.parametrize("name", PAGES)
def test_a_page_defines_no_function(name):
    """A control would keep it, and through it the page's variables and their data."""
    tree = ast.parse((ROOT / "pages" / f"{name}.py").read_text(encoding="utf-8"))
    assert not [one for one in ast.walk(tree) if isinstance(one, ast.FunctionDef | ast.Lambda)]
