"""Stated limits on files, set above real use. `docs/limits.md` lists them."""

from kappawatch.domain.errors import TooLargeError
from kappawatch.domain.limits import UPLOAD_BYTES

BYTES = UPLOAD_BYTES  # of all the files of one import
UNPACKED_BYTES = 512 * 2**20  # of the zips, workbooks and Parquet files of one import
CODEBOOK_BYTES = 2**19  # also of a mapping; each wrong value in it takes a kilobyte to refuse
FILES = 1_000  # of one import, and in one zip; a folder of brat or Pascal VOC files counts as one
ALL_FILES = 200_000  # likewise, with each file of such a folder counted
XML_TAGS = 10_000_000  # opening and closing ones, of the files or of one zip
LABELS = 5_000_000  # of one import, and rows of one table; a million take about 0.7 GB while they are checked
ANONYMOUS_LABELS = 10_000  # on one item
CELLS = 30_000_000  # rows × columns, of all the tables of one import
JSON_CONTAINERS = 3 * LABELS  # lists and objects in one file


def check_cells(place: str, rows: int, columns: int) -> None:
    if rows > LABELS:
        raise TooLargeError(f"{place}: has more than the limit of {LABELS:,} rows. Split it.")
    if rows * columns > CELLS:
        raise TooLargeError(
            f"{place}: {rows:,} rows of {columns:,} columns are more than the limit of {CELLS:,} cells. "
            "Split it, or remove stray cells far from the table."
        )


def check_toml(place: str, size: int, what: str) -> None:
    if size > CODEBOOK_BYTES:
        raise TooLargeError(f"{place}: is larger than the limit of {CODEBOOK_BYTES // 2**10} KiB for a {what}.")


def check_total(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise TooLargeError(f"The files hold more than the limit of {limit:,} {what}. Import them in several parts.")


class UnpackedBytes:
    """What the packed files of one import unpack to. Each reader adds its share before it unpacks anything."""

    def __init__(self) -> None:
        self._total = 0

    def add(self, place: str, size: int) -> None:
        self._total += size
        if self._total > UNPACKED_BYTES:
            raise TooLargeError(f"{place}: unpacks to more than the limit of {UNPACKED_BYTES // 2**20} MiB. Split it.")
