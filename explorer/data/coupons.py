"""UCI's In-Vehicle Coupon Recommendation (Wang et al., JMLR 2017), downloaded on first use."""

import hashlib
import os
import threading
import zipfile
import zlib
from io import BytesIO
from pathlib import Path

from cachetools import TTLCache

from explorer.data.cache import cache_folder
from explorer.data.dataset import Column, Dataset, encode
from explorer.text import UserError

ADDRESS = "https://archive.ics.uci.edu/static/public/603/in+vehicle+coupon+recommendation.zip"
ADDRESS_VARIABLE = "CTR_EXPLORER_COUPONS_URL"
MEMBER = "in-vehicle-coupon-recommendation.csv"
SHA256 = "87e841f5d41cdaf31a09d0a0770187b2fc9cabe4171c30bf7ea2182dd074abaa"
TIMEOUT = 3, 8  # seconds to connect, and to wait for more bytes
RETRY_SECONDS = 300  # seconds for which a failed download is not tried again

# One respondent answers many rows, and these columns tell respondents apart.
PROFILE = (
    *("gender", "age", "maritalStatus", "has_children", "education", "occupation", "income"),
    *("car", "Bar", "CoffeeHouse", "CarryAway", "RestaurantLessThan20", "Restaurant20To50"),
)
# Left out: car (99% empty), toCoupon_GEQ5min (constant), direction_opp (1 − direction_same)
FIELDS = (
    *("coupon", "CoffeeHouse", "Bar", "expiration", "destination", "time", "passanger", "weather"),
    *("temperature", "direction_same", "toCoupon_GEQ15min", "toCoupon_GEQ25min"),
    *("Restaurant20To50", "RestaurantLessThan20", "CarryAway"),
    *("gender", "age", "maritalStatus", "has_children", "education", "occupation", "income"),
)

_downloading = threading.Lock()
failures: TTLCache[tuple[str, str], str] = TTLCache(
    1, RETRY_SECONDS
)  # (address, folder) -> the error's key


def load_coupons(seed: int) -> Dataset:
    """Split by respondent; `seed` picks the split."""
    content = _fetch()
    from explorer.data.table import read_table  # loads pandas, so not at start-up
    from explorer.data.table.splits import group_rows, split_by_group

    table = read_table(content, MEMBER)
    cells = dict(zip(table.names, table.columns, strict=True))
    groups = group_rows([cells[name] for name in PROFILE])
    columns = [Column(name, cells[name].texts.tolist(), cells[name].codes) for name in FIELDS]
    clicks = (cells["Y"].texts == "1").to_numpy()[cells["Y"].codes]
    return encode("coupons", columns, clicks, split_by_group(groups, seed), groups)


def _fetch() -> bytes:
    """The publisher's CSV. A failure is remembered, so that no later page waits for it again."""
    address, folder = os.environ.get(ADDRESS_VARIABLE, ADDRESS), str(cache_folder())
    with _downloading:
        if key := failures.get((address, folder)):
            raise UserError(key, folder=folder)
        try:
            return _retrieve(address, folder)
        except UserError as error:
            failures[address, folder] = error.key
            raise


def _retrieve(address: str, folder: str) -> bytes:
    """Only a file with the right hash is cached or used."""
    import pooch

    def download_csv(url: str, path: str, _: object) -> None:
        archive = BytesIO()
        pooch.HTTPDownloader(timeout=TIMEOUT)(url, archive, None)
        content = zipfile.ZipFile(archive).read(MEMBER)
        if hashlib.sha256(content).hexdigest() != SHA256:
            raise UserError("coupons.error.changed")
        Path(path).write_bytes(content)

    try:
        path = pooch.retrieve(address, SHA256, MEMBER, folder, downloader=download_csv)
        return Path(path).read_bytes()
    except (zipfile.BadZipFile, zlib.error, KeyError) as error:
        raise UserError("coupons.error.changed") from error
    except (PermissionError, NotADirectoryError, FileExistsError) as error:
        raise UserError("coupons.error.cache") from error
    except OSError as error:  # every error of the HTTP library is one
        raise UserError("coupons.error.offline") from error
