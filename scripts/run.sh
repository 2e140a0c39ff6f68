#!/usr/bin/env bash
# Set up and start the app, for this machine alone. Arguments go to `streamlit run`.
source "$(dirname "$0")/setup.sh"

install_app app -e .
export CTR_EXPLORER_HOST="${CTR_EXPLORER_HOST:-local}"
exec streamlit run app.py --server.address 127.0.0.1 "$@"
