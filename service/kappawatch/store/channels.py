"""Channels as stored."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, Select, delete, insert, select, update

from kappawatch.domain.errors import NotFoundError
from kappawatch.store.db.tables.channels import channels


@dataclass(frozen=True)
class StoredChannel:
    id: int
    project_id: int
    kind: str
    name: str | None
    target: str
    encrypted_settings: str = field(repr=False)
    created_at: datetime
    retry_at: datetime | None
    next_digest_at: datetime | None


def add(connection: Connection, project_id: int, **fields: Any) -> StoredChannel:
    new = insert(channels).values(project_id=project_id, **fields).returning(channels)
    return StoredChannel(**connection.execute(new).one()._asdict())


def of_project(connection: Connection, project_id: int) -> list[StoredChannel]:
    query = select(channels).where(channels.c.project_id == project_id).order_by(channels.c.id)
    return [StoredChannel(*row) for row in connection.execute(query)]


def ids_to_notify(connection: Connection, project_id: int) -> list[int]:
    """Return the ids of the project's channels, and keep them from being deleted until this transaction ends."""
    query = select(channels.c.id).where(channels.c.project_id == project_id).order_by(channels.c.id)
    return list(connection.scalars(query.with_for_update(read=True, key_share=True)))


def get(connection: Connection, project_id: int, channel_id: int) -> StoredChannel:
    query = select(channels).where(channels.c.project_id == project_id, channels.c.id == channel_id)
    row = connection.execute(query).first()
    if row is None:
        raise NotFoundError(f"This project has no channel {channel_id}.")
    return StoredChannel(*row)


def find(connection: Connection, channel_id: int) -> StoredChannel | None:
    row = connection.execute(select(channels).where(channels.c.id == channel_id)).first()
    return StoredChannel(*row) if row else None


def lock(connection: Connection, channel_id: int) -> StoredChannel | None:
    """Lock the channel's queue for this transaction, and return the channel, or None if it has been deleted."""
    query = select(channels).where(channels.c.id == channel_id).with_for_update(key_share=True)
    row = connection.execute(query).first()
    return StoredChannel(*row) if row else None


def wait_until(connection: Connection, channel_id: int, retry_at: datetime | None) -> None:
    """Hold the channel's queue back until a time. None ends the wait."""
    connection.execute(update(channels).where(channels.c.id == channel_id).values(retry_at=retry_at))


def set_next_digest(connection: Connection, channel_id: int, at: datetime | None) -> None:
    """Set when the channel's next digest is due. None switches digests off."""
    connection.execute(update(channels).where(channels.c.id == channel_id).values(next_digest_at=at))


def digests_due(now: datetime) -> Select[int]:
    """Return a query for the ids of the channels whose digest is due."""
    return select(channels.c.id).where(channels.c.next_digest_at <= now)


def remove(connection: Connection, channel_id: int) -> None:
    connection.execute(delete(channels).where(channels.c.id == channel_id))
