"""Long writes as many short transactions, so that webhooks, whose senders do not wait, are stored in between."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import ColumnElement, Connection, Table, delete, select, text, tuple_

from kappawatch.store.db.database import Database
from kappawatch.store.projects import projects

ROWS = 5_000  # deleted in one transaction
LARGEST_COUNT = 20_000  # of records written in one transaction
_FIRST_COUNT = 100
# A writer that waits for SQLite tries again every 0.1 s, so it cannot miss a pause of this length.
_PAUSE_SECONDS = 0.12
_QUEUED_PAUSE_SECONDS = 0.01  # PostgreSQL wakes the writers that wait, and serves them in order
_ANYONE_WAITS = text(
    "SELECT EXISTS (SELECT FROM pg_locks WHERE NOT granted AND pg_backend_pid() = ANY(pg_blocking_pids(pid)))"
)
_UNNOTICED_SECONDS = 0.01
# A webhook must answer within a second, and waits for at most one short transaction.
_TARGET_SECONDS = 0.15


class Pace:
    """Finds out how many records one short transaction can take."""

    def __init__(self) -> None:
        self._count = _FIRST_COUNT

    @contextmanager
    def timed(self) -> Iterator[int]:
        """Yield the number of records to take, and learn from how long the block takes."""
        began = time.monotonic()
        yield self._count
        seconds = max(time.monotonic() - began, 1e-3)
        fitting = int(self._count * _TARGET_SECONDS / seconds)
        self._count = max(1, min(fitting, self._count * 4, LARGEST_COUNT))


@contextmanager
def short_transaction(database: Database, project_id: int | None = None) -> Iterator[Connection]:
    """Yield a writing connection, with the project locked if one is given. Then pause for any that wait."""
    with database.turn_to_write():  # or a second long write would fill this one's pauses
        with database.write() as connection:
            if project_id is not None:
                projects.lock(connection, project_id)
            started = time.monotonic()
            yield connection
            is_awaited = not database.is_sqlite and connection.scalar(_ANYONE_WAITS)
        seconds = time.monotonic() - started
        if is_awaited:
            time.sleep(min(seconds, _QUEUED_PAUSE_SECONDS))
        elif database.has_waiting_writer():
            time.sleep(_PAUSE_SECONDS if seconds > _UNNOTICED_SECONDS else seconds)


def delete_in_parts(database: Database, table: Table, *conditions: ColumnElement[bool]) -> int:
    """Delete the rows that meet the conditions, and return their number. The search for them holds up no writer."""
    keys = table.primary_key.columns
    total = 0
    while True:
        with database.read() as connection:
            found = connection.execute(select(*keys).where(*conditions).limit(ROWS)).all()
        if found:
            these = tuple_(*keys).in_(found) if len(keys) > 1 else keys[0].in_([key for (key,) in found])
            with short_transaction(database) as connection:
                total += connection.execute(delete(table).where(these, *conditions)).rowcount
        if len(found) < ROWS:
            return total


def in_parts(ids: list[int], size: int | None = None) -> list[list[int]]:
    """Split ids into lists that one short transaction can take: of `size`, or else of `ROWS`."""
    size = size or ROWS
    return [ids[start : start + size] for start in range(0, len(ids), size)]
