"""The folder for all that the app keeps on disk."""

import os
from pathlib import Path

CACHE_VARIABLE = "CTR_EXPLORER_CACHE"


def cache_folder() -> Path:
    if chosen := os.environ.get(CACHE_VARIABLE):
        return Path(chosen)
    import pooch  # slow to import

    return pooch.os_cache("ctr-explorer")
