#!/usr/bin/env bash
# Set up and run every test. Arguments go to pytest.
# With --quick first, leave out the browser and the tests that are marked slow, and use several cores.
source "$(dirname "$0")/setup.sh"

if [ "${1:-}" = --quick ]; then
    set -- --ignore=tests/browser -m "not slow" -n logical --maxprocesses 4 --dist loadfile "${@:2}"
elif ! command -v "${CHROMIUM:-chromium}" >/dev/null || [ -z "$(fc-list :lang=zh)" ]; then
    packages="chromium fontconfig fonts-noto-cjk"
    if [ "$(id -u)" != 0 ]; then
        echo "The browser tests need Chromium and a Chinese font. On Debian:" >&2
        echo "    sudo apt-get install $packages" >&2
        echo "Elsewhere, install those and set CHROMIUM to the browser's path." >&2
        exit 1
    fi
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends $packages
fi

install_app test -e ".[test]"
once peers pip install --no-deps -r benchmarks/requirements.txt
exec pytest "$@"
