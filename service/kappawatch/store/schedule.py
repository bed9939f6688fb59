"""The scheduler's signs of life, and when housekeeping is next due."""

from datetime import datetime, timedelta

from sqlalchemy import Connection, Select, select, update

from kappawatch.store.db.database import upsert
from kappawatch.store.db.tables.scoring import schedule

# Ticks in between leave no trace, so that an idle service hardly writes.
HEARTBEAT = timedelta(seconds=20)


def note_tick(connection: Connection, tick_seconds: float, now: datetime) -> None:
    signs = {"ticked_at": now, "tick_seconds": tick_seconds}
    first = upsert(connection, schedule).values(id=1, housekeeping_at=now, **signs)
    connection.execute(first.on_conflict_do_update(index_elements=["id"], set_=signs))


def last_tick(connection: Connection) -> datetime | None:
    ticked_at: datetime | None = connection.scalar(select(schedule.c.ticked_at))
    return ticked_at


def housekeeping_due(now: datetime) -> Select[int]:
    return select(schedule.c.id).where(schedule.c.housekeeping_at <= now)


def claim_housekeeping(connection: Connection, now: datetime, next_at: datetime) -> bool:
    """Return whether housekeeping is due, and if so put the next off until `next_at`."""
    claim = update(schedule).where(schedule.c.housekeeping_at <= now).values(housekeeping_at=next_at)
    return bool(connection.execute(claim).rowcount)
