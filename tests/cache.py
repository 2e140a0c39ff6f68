"""No test reads or fills the user's store of runs, or another test's."""

from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from explorer.data.cache import cache_folder

DOWNLOADS = list(cache_folder().glob("*.csv"))


@contextmanager
def own_cache():
    """A folder for CTR_EXPLORER_CACHE, with the data that the user has downloaded and no runs."""
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        for file in DOWNLOADS:
            Path(folder, file.name).symlink_to(file.absolute())
        yield folder
