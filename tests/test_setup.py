"""scripts/setup.sh with the real pip, on empty wheels. PyTorch's page is a server on loopback."""

import os
import re
import shutil
import subprocess
import sys
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread
from zipfile import ZipFile

import pytest

from scripts.supported import obstacle

ROOT = Path(__file__).parents[1]
REQUIREMENTS = (ROOT / "requirements.txt").read_text()
RELEASES = re.findall(r"torch==([\d.]+)\+cpu", REQUIREMENTS)
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux needs the CPU link")


@pytest.mark.parametrize(
    ("machine", "said"),
    [
        (((3, 10), "Linux", "x86_64", (2, 36)), "needs Python 3.11 to 3.15, and this is 3.10"),
        (((3, 16), "Windows", "AMD64", ()), "and this is 3.16"),
        (((3, 12), "Darwin", "x86_64", (15, 1)), "Intel Macs"),
        (((3, 15), "Darwin", "arm64", (13, 6)), "Before macOS 14"),
        (((3, 12), "Linux", "x86_64", (2, 17)), "glibc 2.28"),
        (((3, 12), "Linux", "x86_64", ()), "Alpine"),
        (((3, 12), "Windows", "AMD64", (), 32), "64-bit"),
    ],
)
def test_a_machine_without_pytorch_is_told_why(machine, said):
    assert said in obstacle(*machine)


@pytest.mark.parametrize(("python", "macos"), [((3, 14), (13, 6)), ((3, 15), (14, 0))])
def test_apple_silicon_is_let_in(python, macos):
    assert obstacle(python, "Darwin", "arm64", macos) is None


def wheel(folder, name, version):
    folder.mkdir(exist_ok=True)
    files = {
        "METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n",
        "WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        "RECORD": "",
    }
    with ZipFile(folder / f"{name}-{version}-py3-none-any.whl", "w") as archive:
        for file, text in files.items():
            archive.writestr(f"{name}-{version}.dist-info/{file}", text)


def script(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)
    return str(path)


@pytest.fixture
def clone(tmp_path):
    """PyPI is a folder that has PyTorch with CUDA. The link fails until the folder `cpu` exists."""
    shutil.copytree(ROOT / "scripts", tmp_path / "scripts")
    (tmp_path / "benchmarks").mkdir()
    for name in ("pyproject.toml", "benchmarks/requirements.txt"):
        shutil.copy(ROOT / name, tmp_path / name)
    script(tmp_path / "scripts/try.sh", "source scripts/setup.sh\ninstall_app app app")
    for name, version in [("app", "1"), *(("torch", one) for one in RELEASES)]:
        wheel(tmp_path / "pypi", name, version)
    pages = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), pages) as server:
        link = f"http://127.0.0.1:{server.server_port}/cpu/"
        (tmp_path / "requirements.txt").write_text(re.sub(r"https://\S+", link, REQUIREMENTS))
        Thread(target=server.serve_forever, args=[0.01]).start()
        yield tmp_path
        server.shutdown()


def set_up(clone, name="try.sh", **given):
    pip = {"PIP_CONFIG_FILE": os.devnull, "PIP_NO_INDEX": "1", "PIP_FIND_LINKS": f"{clone}/pypi"}
    usual = {"PATH": os.environ["PATH"], "HOME": str(clone), "PYTHON": sys.executable}
    return subprocess.run(
        ["bash", f"scripts/{name}"],
        cwd=clone,
        env=usual | pip | given,
        capture_output=True,
        text=True,
    )


def torch_in(clone):
    found = clone.glob(".venv/lib/*/site-packages/torch-*.dist-info")
    return ["cpu" if "+cpu" in one.name else "cuda" for one in found]


@on_linux
@pytest.mark.slow
def test_a_failed_link_stops_the_set_up_and_the_retry_starts_afresh(clone):
    failed = set_up(clone)
    assert failed.returncode == 1 and torch_in(clone) == []
    assert re.search(r"CPU build comes from http://127.*\n.*\n *ANY_TORCH=1 bash", failed.stderr)

    (clone / ".venv/left").touch()
    for release in RELEASES:
        wheel(clone / "cpu", "torch", f"{release}+cpu")
    assert set_up(clone).returncode == 0
    assert torch_in(clone) == ["cpu"] and not (clone / ".venv/left").exists()

    for source in ("cpu", "pypi"):  # a later start needs neither
        shutil.rmtree(clone / source)
    assert set_up(clone).returncode == 0 and torch_in(clone) == ["cpu"]


@on_linux
@pytest.mark.slow
@pytest.mark.parametrize("variable", ["ANY_TORCH", "CI"])
def test_pypis_build_is_taken_when_asked_for(clone, variable):
    assert set_up(clone, **{variable: "true"}).returncode == 0
    assert torch_in(clone) == ["cuda"]


def test_a_python_that_is_missing_or_unfit_leaves_nothing(clone):
    assert "Cannot run python9" in set_up(clone, PYTHON="python9").stderr
    (clone / "scripts/supported.py").write_text("raise SystemExit('Too old.')")
    refused = set_up(clone)
    assert (refused.returncode, refused.stderr) == (1, "Too old.\n")
    assert not (clone / ".venv").exists()


def test_a_venv_of_ones_own_is_never_deleted(clone):
    script(clone / ".venv/bin/python", "exit 1")
    assert "Delete .venv" in set_up(clone).stderr
    assert (clone / ".venv/bin/python").exists()


def test_windows_has_its_programs_in_scripts(clone):
    for name in ("python", "pip", "streamlit"):
        script(clone / ".venv/Scripts" / name, f'echo {name} "$@"')
    script(clone / ".venv/Scripts/activate", 'PATH="$PWD/.venv/Scripts:$PATH"')
    assert "streamlit run app.py" in set_up(clone, "run.sh").stdout
