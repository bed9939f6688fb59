"""Reads from an HTTP reply whether the call is worth making again, and when."""

import re
from contextlib import suppress
from datetime import datetime, timedelta
from email.utils import parsedate_to_datetime

from kappawatch.domain.fields import as_utc

LONGEST_RETRY_AFTER = timedelta(hours=6)
_TEMPORARY = (408, 409, 423, 425, 429)


def is_temporary(status: int) -> bool:
    return status >= 500 or status in _TEMPORARY


def retry_after(header: str, now: datetime) -> timedelta | None:
    """The wait that the header asks for, in seconds or as a date. None if it is neither."""
    if re.fullmatch(r"[0-9]+(\.[0-9]+)?", header):
        return timedelta(seconds=min(float(header), 1e9))
    with suppress(ValueError, OverflowError):
        return as_utc(parsedate_to_datetime(header)) - now
    return None
