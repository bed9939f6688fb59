"""Whether a column holds times, and whether its dates have the day or the month first."""

from kappawatch.domain.quoting import quoted
from kappawatch.files.mapping import DateOrder
from kappawatch.files.missing import NO_TIME
from kappawatch.files.read.times import days_and_months, parse_time
from kappawatch.files.tables import Column, Table


def holds_times(column: Column) -> bool:
    """Say whether a column called "time" or "date" holds moments, rather than durations or years."""
    sample = [cell for cell in column.cells[:200] if cell.lower() not in NO_TIME][:20]
    return sum(parse_time(cell, day_first=False) is not None for cell in sample) > len(sample) / 2


def find_date_order(table: Table, column: Column) -> DateOrder | None:
    """Return the order that a date such as 25/12/2024 shows for the whole column, or None if no date shows one."""
    dates = days_and_months(list(dict.fromkeys(column.cells)))
    day_first = next((cell for cell, (first, _) in dates.items() if first > 12), None)
    month_first = next((cell for cell, (_, second) in dates.items() if second > 12), None)
    if day_first and month_first:
        cause = f"{quoted(month_first)} has the month first, but {quoted(day_first)} has the day first."
        raise table.cell_error(cause, column, month_first)
    if day_first:
        return "day-first"
    return "month-first" if month_first else None
