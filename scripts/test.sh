#!/usr/bin/env bash
# Set up and run every test. Arguments go to pytest.
# With --quick first, leave out the browsers and the tests that are marked slow.
source "$(dirname "$0")/setup.sh"

if [ "${1:-}" = --quick ]; then
    set -- --ignore=tests/browser -m "not slow" "${@:2}"
elif ! type "${CHROMIUM:-chromium-headless-shell}" WebKitWebDriver Xvfb &>/dev/null ||
    [ -z "$(fc-list :lang=zh)" ]; then
    packages="chromium-headless-shell webkit2gtk-driver xvfb fontconfig fonts-noto-cjk"
    if [ "$(id -u)" != 0 ]; then
        echo "The browser tests need Chromium, WebKit and a Chinese font. On Debian:" >&2
        echo "    sudo apt-get install $packages" >&2
        echo "Elsewhere, install those and set CHROMIUM to the browser's path." >&2
        exit 1
    fi
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends $packages
fi

install_app test -e ".[test]"
once peers pip install --no-deps -r benchmarks/requirements.txt
# A browser test waits for much of its time, so there is one process more than there are cores.
workers=$(python -c "import os; print(min(os.cpu_count() + 1, 6))")
OMP_NUM_THREADS=1 exec pytest -n "$workers" --dist worksteal "$@"
