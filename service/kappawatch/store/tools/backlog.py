"""The parts of large webhooks that are committed but not yet turned into labels."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import datetime

from pydantic import TypeAdapter
from sqlalchemy import Connection, delete, exists, func, insert, select

from kappawatch.domain.annotations import Changes
from kappawatch.store.db.tables.sources import backlog

_CHANGES = TypeAdapter(Changes)


def pack(parts: Iterable[Changes]) -> list[str]:
    """Return the parts as JSON for `add`. The questions are left out, since the first part has declared them."""
    return [_CHANGES.dump_json(replace(part, questions={}), exclude_defaults=True).decode() for part in parts]


def add(connection: Connection, source_id: int, packed: Sequence[str], now: datetime) -> None:
    if packed:
        rows = [{"source_id": source_id, "received_at": now, "changes": changes} for changes in packed]
        connection.execute(insert(backlog), rows)


def take(connection: Connection, source_id: int) -> tuple[Changes, datetime] | None:
    """Remove the oldest part, and return it with the time that it was received."""
    oldest = select(func.min(backlog.c.id)).where(backlog.c.source_id == source_id).scalar_subquery()
    row = connection.execute(delete(backlog).where(backlog.c.id == oldest).returning(backlog)).first()
    return (_CHANGES.validate_json(row.changes), row.received_at) if row else None


def has_any(connection: Connection, source_id: int) -> bool:
    return connection.execute(select(exists().where(backlog.c.source_id == source_id))).scalar_one()
