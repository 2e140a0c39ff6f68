# Sourced by run.sh and test.sh: makes .venv in the checkout, installs into it, and activates it.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

if [ ! -x .venv/bin/pip ]; then
    python=${PYTHON:-python3}
    if ! "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))'; then
        echo "CTR Explorer needs Python 3.11 or newer. Name one, as in: PYTHON=python3.12 $0" >&2
        exit 1
    fi
    "$python" -m venv .venv
fi
source .venv/bin/activate

# once NAME COMMAND...: run it again only when the lists have changed, so later starts work offline.
once() {
    local stamp=.venv/$1.done lists
    lists=$(cat pyproject.toml requirements.txt benchmarks/requirements.txt | cksum)
    if [ ! -f "$stamp" ] || [ "$(cat "$stamp")" != "$lists" ]; then
        "${@:2}"
        echo "$lists" >"$stamp"
    fi
}

# PyTorch goes first and alone, since pip would ask PyTorch's page about every other package too.
cpu_torch() {
    grep -E '^(--find-links|torch==)' requirements.txt >.venv/torch.txt
    pip install --no-deps -r .venv/torch.txt
}

# CI takes PyTorch from wherever its pip is set to look.
[ -n "${CI:-}" ] || once torch cpu_torch
