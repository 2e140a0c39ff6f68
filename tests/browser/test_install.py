"""An installed `ctr-explorer` serves every page from outside the checkout, with no network."""

import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from explorer.app.entry import FRONT, PAGES
from tests.browser.harness import ROOT, free_port, serving, show

# Python loads this at start. It refuses, and notes, any look-up or connection beyond loopback.
NO_NETWORK = """
import pathlib, sys

def refuse(event, given):
    if event in ("socket.connect", "socket.sendto") and isinstance(given[1], tuple):
        host = given[1][0]
    elif event in ("socket.getaddrinfo", "socket.gethostbyname"):
        host = given[0]
    else:
        return
    if host not in ("127.0.0.1", "localhost"):
        with pathlib.Path(sys.prefix, "network.log").open("a") as log:
            print(event, host, file=log)
        raise OSError("There is no network.")

sys.addaudithook(refuse)
"""


def run(*command, cwd):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The files of the checkout as they are now, committed to a repository of their own."""
    folder = tmp_path_factory.mktemp("repository")
    for name in run("git", "ls-files", "-co", "--exclude-standard", cwd=ROOT).splitlines():
        if (ROOT / name).exists():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    who = "-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"
    for command in (["init"], ["add", "."], ["commit", "-m", "Test"]):
        run("git", *who, *command, cwd=folder)
    return folder


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_install_serves_every_page(source, repository, tmp_path, page):
    venv, python = tmp_path / "venv", tmp_path / "venv" / "bin" / "python"
    run(sys.executable, "-m", "venv", "--without-pip", venv, cwd=tmp_path)
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": venv}))
    # The dependencies are borrowed, and not the .pth files among them that lead to the checkout.
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib") + "\nimport no_network\n")
    (packages / "no_network.py").write_text(NO_NETWORK)

    pip, offline = (python, "-m", "pip"), ("--no-deps", "--no-index", "--no-build-isolation")
    target = f"git+{repository.as_uri()}"
    if source == "wheel":
        run(*pip, "wheel", *offline, repository, cwd=tmp_path)
        [target] = tmp_path.glob("*.whl")
    before = set(packages.iterdir())
    run(*pip, "install", "--ignore-installed", *offline, target, cwd=tmp_path)
    added = {path.name.partition("-")[0] for path in set(packages.iterdir()) - before}
    assert added - {"__pycache__"} == {"explorer", "ctr_explorer"}
    found = run(python, "-I", "-c", "from explorer import ROOT; print(ROOT)", cwd=tmp_path)
    assert Path(found.strip()) == (packages / "explorer" / "_app").resolve()

    port = free_port()
    command = [venv / "bin" / "ctr-explorer", "--port", str(port)]
    with serving(
        command, port, tmp_path, PYTHONPATH="", STREAMLIT_SERVER_HEADLESS="true"
    ) as server:
        for name in PAGES if source == "wheel" else [FRONT]:  # git builds the same wheel
            show(page, f"{server.url}/{'' if name == FRONT else name}")
            faults = page.locator("[data-testid=stException], [role=alert]")
            assert faults.all_inner_texts() == [], name
    log = venv / "network.log"
    assert not log.exists(), log.read_text()
