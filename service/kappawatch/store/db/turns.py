"""Long work takes turns with webhooks, whose senders do not wait."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import Connection

from kappawatch.store.db.database import Database
from kappawatch.store.projects import projects

# A writer that waits for SQLite tries again every 0.1 s, so it cannot miss a pause of this length.
_PAUSE_SECONDS = 0.12
_UNNOTICED_SECONDS = 0.01
# A webhook must answer within a second, and waits for at most one turn.
_TURN_SECONDS = 0.15
_FIRST_COUNT, LARGEST_COUNT = 100, 20_000


class Pace:
    """Finds out how many records one turn can take."""

    def __init__(self) -> None:
        self._count = _FIRST_COUNT

    @contextmanager
    def timed(self) -> Iterator[int]:
        """Yield the number of records to take, and learn from how long the block takes."""
        began = time.monotonic()
        yield self._count
        seconds = max(time.monotonic() - began, 1e-3)
        self._count = max(1, min(int(self._count * _TURN_SECONDS / seconds), self._count * 4, LARGEST_COUNT))


@contextmanager
def turn(database: Database, project_id: int | None = None) -> Iterator[Connection]:
    """One short transaction of many, with the project locked if one is given. A pause lets other writers follow."""
    with database.write() as connection:
        if project_id is not None:
            projects.lock(connection, project_id)
        started = time.monotonic()
        yield connection
    seconds = time.monotonic() - started
    if database.path or not database.is_sqlite:  # nobody waits for a database in memory
        time.sleep(_PAUSE_SECONDS if seconds > _UNNOTICED_SECONDS else seconds)
