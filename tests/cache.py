"""No test reads or fills the user's store of runs, or another test's."""

import shutil
from contextlib import contextmanager
from tempfile import TemporaryDirectory

from explorer.data.cache import cache_folder

DOWNLOADS = list(cache_folder().glob("*.csv"))


@contextmanager
def own_cache():
    """A folder for CTR_EXPLORER_CACHE, with the data that the user has downloaded and no runs."""
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        for file in DOWNLOADS:
            shutil.copy(file, folder)
        yield folder
