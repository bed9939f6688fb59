"""Reads a column of times, as people and their programs spell them."""

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta, timezone, tzinfo

from dateutil import parser

from kappawatch.domain.errors import InvalidInputError
from kappawatch.domain.fields import check_time
from kappawatch.domain.quoting import quoted
from kappawatch.files.mapping import DateOrder
from kappawatch.files.missing import NO_TIME
from kappawatch.files.tables import Column, Table

_DAY_AND_MONTH = re.compile(r"(?<![\d:./-])(\d{1,2})([/. -])\s?(\d{1,2})\2\s?(?:\d{4}|\d{2})(?![\d:])")
_NUMBER = re.compile(r"\d+(?:[.,]\d+)?")
_SPREADSHEET_EPOCH = datetime(1899, 12, 30, tzinfo=UTC)
_SPREADSHEET_DAYS = (30_000, 80_000)
_EPOCH_SECONDS = (3e8, 1e10)
_ZONE_HOURS = {"UTC": 0, "GMT": 0, "Z": 0, "CET": 1, "CEST": 2, "JST": 9}
_ZONE_HOURS |= {"PST": -8, "PDT": -7, "MST": -7, "MDT": -6, "CDT": -5, "EST": -5, "EDT": -4}
# A part that the text leaves out comes back different under these two.
_DEFAULTS = (datetime(2001, 1, 1), datetime(2002, 3, 3))  # noqa: DTZ001


def read_times(table: Table, column: Column, order: DateOrder | None) -> list[datetime | None]:
    """Return each row's time, or None where it has none."""
    spellings = [cell for cell in dict.fromkeys(column.cells) if cell.lower() not in NO_TIME]
    _check_order(table, column, spellings, order)
    times = {}
    for cell in spellings:
        try:
            time = parse_time(cell, day_first=order == "day-first")
            if time is None:
                raise InvalidInputError("is not a date with a known time zone, such as 2024-05-17 14:30")
            times[cell] = check_time(time)
        except InvalidInputError as error:
            cause = f'{quoted(cell)} {error}. Correct it, or leave the column out with --ignore "{column.name}".'
            raise table.cell_error(cause, column, cell) from None
    return [times.get(cell) for cell in column.cells]


def days_and_months(spellings: list[str]) -> dict[str, tuple[int, int]]:
    """Return the first two numbers of each date that is written like 25/12/2024 or 12/25/2024."""
    year_not_first = (cell for cell in spellings if not cell[:4].isdigit())
    matches = ((cell, _DAY_AND_MONTH.search(cell)) for cell in year_not_first)
    return {cell: (int(match[1]), int(match[3])) for cell, match in matches if match}


def _check_order(table: Table, column: Column, spellings: list[str], order: DateOrder | None) -> None:
    """Refuse a date that is impossible in this order, or that needs an order when there is none."""
    for cell, (first, second) in days_and_months(spellings).items():
        if order is None and first != second:
            cause = "could have the day or the month first. Say which with --dates day-first or --dates month-first."
            raise table.cell_error(f"{quoted(cell)} {cause}", column, cell)
        month = second if order == "day-first" else first
        if order and month > 12:
            raise table.cell_error(f"{quoted(cell)} is not a {order} date.", column, cell)


def parse_time(cell: str, *, day_first: bool) -> datetime | None:
    """Return the moment that the text spells in full, or None."""
    is_number = _NUMBER.fullmatch(cell)
    if is_number and len(cell) not in (8, 14):  # the lengths of 20240517 and 20240517143000
        return _from_number(float(cell.replace(",", ".")))
    with suppress(ValueError):
        return datetime.fromisoformat(cell)
    if is_number and not cell.isdigit():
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
