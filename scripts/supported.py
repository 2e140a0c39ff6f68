"""Exit with the reason why this Python cannot install PyTorch, if there is one.

Any Python 3 must be able to run this, in order to be told that it is too old.
"""

import platform
import sys

OLDEST, NEWEST = (3, 11), (3, 15)  # as in pyproject.toml
NAME_ONE = "Install one and name it, as in: PYTHON=python3.13 bash scripts/run.sh"
ELSEWHERE = "Use a link that someone hosts: see docs/guides/host.md."


def numbers(version):
    return tuple(int(part) for part in version.split(".")[:2] if part.isdigit())


def obstacle(python, system, machine, release, bits=64):
    """`release` is that of macOS, or of glibc on Linux. It is empty for another C library."""
    if system == "Darwin" and machine != "arm64":
        return (
            "This Python is built for Intel Macs, where PyTorch stopped at 2.2, which is too old. "
            "On Apple silicon, install an arm64 Python. On an Intel Mac, try Docker. "
            "Both Docker and hosting are in docs/guides/host.md."
        )
    if system == "Linux" and release < (2, 28):
        return "PyTorch needs a Linux with glibc 2.28 or newer, so not Alpine. " + ELSEWHERE
    if not OLDEST <= python <= NEWEST:
        needs = "CTR Explorer needs Python {}.{} to {}.{}, and this is {}.{}. "
        return needs.format(*(OLDEST + NEWEST + python)) + NAME_ONE
    if bits != 64:
        return "PyTorch needs a 64-bit Python, and this is not one. " + NAME_ONE
    if system == "Darwin" and release < (14,) and python >= (3, 15):
        return "Before macOS 14, PyTorch needs a Python from 3.11 to 3.14. " + NAME_ONE
    return None


if __name__ == "__main__":
    library, version = platform.libc_ver()
    release = numbers(platform.mac_ver()[0] or (version if library == "glibc" else ""))
    bits = sys.maxsize.bit_length() + 1
    sys.exit(obstacle(sys.version_info[:2], platform.system(), platform.machine(), release, bits))
