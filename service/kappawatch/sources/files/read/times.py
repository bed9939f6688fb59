"""A column of times, as people and their programs spell them."""

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta, timezone, tzinfo

from dateutil import parser

from kappawatch.errors import InvalidInputError
from kappawatch.fields import check_time
from kappawatch.sources.files.options import DateOrder
from kappawatch.sources.files.tables import Column, Table, quoted

_DAY_AND_MONTH = re.compile(r"(?<![\d:./-])(\d{1,2})([/. -])\s?(\d{1,2})\2\s?(?:\d{4}|\d{2})(?![\d:])")
_NUMBER = re.compile(r"\d+(?:[.,]\d+)?")
_SPREADSHEET_EPOCH = datetime(1899, 12, 30, tzinfo=UTC)
_SPREADSHEET_DAYS = (30_000, 80_000)
_EPOCH_SECONDS = (3e8, 1e10)
_ZONE_HOURS = {"UTC": 0, "GMT": 0, "Z": 0, "CET": 1, "CEST": 2, "JST": 9}
_ZONE_HOURS |= {"PST": -8, "PDT": -7, "MST": -7, "MDT": -6, "CDT": -5, "EST": -5, "EDT": -4}
_NO_TIME = {"", "na", "n/a", "nan", "nat", "null", "none"}
# A part that the text leaves out comes back different under these two.
_DEFAULTS = (datetime(2001, 1, 1), datetime(2002, 3, 3))  # noqa: DTZ001


def holds_times(column: Column) -> bool:
    """Whether a column called "time" or "date" holds moments, rather than durations or years."""
    sample = [cell for cell in column.cells[:200] if cell.lower() not in _NO_TIME][:20]
    return sum(_parse(cell, day_first=False) is not None for cell in sample) > len(sample) / 2


def read_times(table: Table, column: Column, order: DateOrder | None) -> list[datetime | None]:
    spellings = [cell for cell in dict.fromkeys(column.cells) if cell.lower() not in _NO_TIME]
    day_first = _day_comes_first(table, column, spellings, order)
    times = {}
    for cell in spellings:
        try:
            if (time := _parse(cell, day_first=day_first)) is None:
                raise InvalidInputError("is not a date with a known time zone, such as 2024-05-17 14:30")
            times[cell] = check_time(time)
        except InvalidInputError as error:
            cause = f'{quoted(cell)} {error}. Correct it, or leave the column out with --ignore "{column.name}".'
            raise table.source.error(cause, table.lines[column.cells.index(cell)], column.name) from None
    return [times.get(cell) for cell in column.cells]


def _day_comes_first(table: Table, column: Column, spellings: list[str], order: DateOrder | None) -> bool:
    """One date such as 25/12/2024 settles the whole column."""
    dates = {cell: (int(match[1]), int(match[3])) for cell in spellings if (match := _DAY_AND_MONTH.search(cell))}
    day_first = next((cell for cell, (first, _) in dates.items() if first > 12), None)
    month_first = next((cell for cell, (_, second) in dates.items() if second > 12), None)
    either = next((cell for cell, (first, second) in dates.items() if first != second), None)
    if order:
        culprit, cause = month_first if order == "day-first" else day_first, f"is not a {order} date."
    elif day_first:
        culprit, cause = month_first, f"has the month first, but {quoted(day_first)} has the day first."
    else:
        culprit = None if month_first else either
        cause = "could have the day or the month first. Say which with --dates day-first or --dates month-first."
    if culprit:
        raise table.source.error(f"{quoted(culprit)} {cause}", table.lines[column.cells.index(culprit)], column.name)
    return order == "day-first" or bool(day_first)


def _parse(cell: str, *, day_first: bool) -> datetime | None:
    if _NUMBER.fullmatch(cell) and len(cell) not in (8, 14):
        return _from_number(float(cell.replace(",", ".")))
    with suppress(ValueError):
        return datetime.fromisoformat(cell)
    if _NUMBER.fullmatch(cell) and not cell.isdigit():
        return _from_number(float(cell.replace(",", ".")))
    # dateutil would apply `dayfirst` to 2024/01/02 as well, and reads GMT+2 as two hours behind.
    day_first = day_first and bool(_DAY_AND_MONTH.search(cell))
    text = re.sub(r"(?:GMT|UTC)(?=[+-]\d)", "", cell)
    with suppress(ValueError, OverflowError):
        one, other = (parser.parse(text, default=day, dayfirst=day_first, tzinfos=_zone) for day in _DEFAULTS)
        return one if one == other else None
    return None


def _zone(name: str | None, offset: int | None) -> tzinfo | None:
    if offset is not None:
        return timezone(timedelta(seconds=offset))
    if name is not None and name not in _ZONE_HOURS:
        raise ValueError(name)
    return timezone(timedelta(hours=_ZONE_HOURS[name or "UTC"]))


def _from_number(number: float) -> datetime | None:
    if _SPREADSHEET_DAYS[0] < number < _SPREADSHEET_DAYS[1]:
        return _SPREADSHEET_EPOCH + timedelta(seconds=round(number * 86_400))
    for per_second in (1, 1e3, 1e6, 1e9):
        if _EPOCH_SECONDS[0] < number / per_second < _EPOCH_SECONDS[1]:
            return datetime.fromtimestamp(number / per_second, UTC)
    return None
