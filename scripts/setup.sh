# Sourced by run.sh and test.sh: makes .venv in the checkout, activates it, and defines `install_app`.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

fail() {
    printf '%s\n' "$@" >&2
    exit 1
}

# $PYTHON, else the first that can install PyTorch, else the first that runs, which then says why not.
find_python() {
    local name first=
    for name in ${PYTHON:+"$PYTHON"} python3 python python3.{15,14,13,12,11}; do
        if [ -n "${PYTHON:-}" ] || "$name" scripts/supported.py &>/dev/null; then
            echo "$name"
            return
        elif [ -z "$first" ] && "$name" -c "" &>/dev/null; then
            first=$name
        fi
    done
    echo "${first:-python3}"
}

# The mark stays until the first install has worked, so that a retry starts afresh, with any Python.
if [ -e .venv/unfinished ]; then
    rm -rf .venv
fi
if [ ! -e .venv ]; then
    python=$(find_python)
    "$python" -c "" || fail "Cannot run $python. Install Python, or name it in PYTHON."
    "$python" scripts/supported.py
    mkdir .venv
    touch .venv/unfinished
    "$python" -m venv .venv || fail "$python cannot make .venv. On Debian, install python3-venv."
fi
bin=.venv/bin
[ -d $bin ] || bin=.venv/Scripts # Windows, in Git Bash
$bin/python -c "import pip" &>/dev/null && $bin/python scripts/supported.py ||
    fail "The Python in .venv cannot install the app. Delete .venv, and run this again."
source $bin/activate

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
install_torch() {
    local advice=()
    if [ -n "${CI:-}${ANY_TORCH:-}" ]; then # the same release, from wherever pip is set to look
        grep '^torch' requirements.txt | sed 's/+cpu//' >.venv/torch.txt
    elif [ "$(uname)" != Linux ]; then # PyPI's builds have no CUDA there
        grep '^torch' requirements.txt >.venv/torch.txt
    else
        grep -E '^(--find-links|torch)' requirements.txt >.venv/torch.txt
        advice=(
            "Its CPU build comes from $(sed -n 's/^--find-links //p' requirements.txt)"
            "If that is out of reach, take PyPI's build, with several GB of CUDA:"
            "    ANY_TORCH=1 bash $0"
        )
    fi
    pip install --no-deps -r .venv/torch.txt ||
        fail "PyTorch could not be installed." ${advice[@]+"${advice[@]}"}
}

# install_app NAME ARGUMENT...: PyTorch, and then `pip install ARGUMENT...`.
install_app() {
    once torch install_torch
    once "$1" pip install "${@:2}"
    rm -f .venv/unfinished
}
