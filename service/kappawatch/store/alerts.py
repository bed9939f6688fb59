"""Alerts as stored. `alerting` decides what happens to them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, Select, insert, or_, select, update

from kappawatch.domain.errors import NotFoundError
from kappawatch.store.db.database import Database
from kappawatch.store.db.tables.alerting import IS_OPEN, alerts
from kappawatch.store.db.transactions import delete_in_parts


@dataclass(frozen=True)
class StoredAlert:
    id: int
    project_id: int
    key: str
    finding: dict[str, Any]
    started_at: datetime
    notified_at: datetime | None  # None for one that began in a silence
    acknowledged_at: datetime | None
    silenced_until: datetime | None
    remind_at: datetime | None
    resolved_at: datetime | None
    resolution: str | None
    acknowledged_by: str | None
    silenced_by: str | None
    was: dict[str, Any] | None


def open_ones(connection: Connection, project_id: int) -> list[StoredAlert]:
    query = select(alerts).where(alerts.c.project_id == project_id, IS_OPEN).order_by(alerts.c.id)
    return [StoredAlert(*row) for row in connection.execute(query)]


def resolved_among(connection: Connection, project_id: int, alert_ids: Iterable[int]) -> set[int]:
    resolved = select(alerts.c.id).where(alerts.c.project_id == project_id, ~IS_OPEN, alerts.c.id.in_(alert_ids))
    return set(connection.scalars(resolved))


def silences(connection: Connection, project_id: int, now: datetime) -> dict[str, StoredAlert]:
    """Return the alerts whose silence is running, resolved ones included, by their key."""
    query = select(alerts).where(alerts.c.project_id == project_id, alerts.c.silenced_until > now).order_by(alerts.c.id)
    return {row.key: StoredAlert(*row) for row in connection.execute(query)}


def page(
    connection: Connection, project_id: int, *, resolved: bool | None, before: int | None, limit: int
) -> list[StoredAlert]:
    """Return a page of the project's alerts, newest first."""
    query = select(alerts).where(alerts.c.project_id == project_id).order_by(alerts.c.id.desc()).limit(limit)
    if resolved is not None:
        query = query.where(~IS_OPEN if resolved else IS_OPEN)
    if before is not None:
        query = query.where(alerts.c.id < min(before, 2**31 - 1))
    return [StoredAlert(*row) for row in connection.execute(query)]


def find(connection: Connection, project_id: int, alert_id: int) -> StoredAlert | None:
    row = connection.execute(select(alerts).where(alerts.c.project_id == project_id, alerts.c.id == alert_id)).first()
    return None if row is None else StoredAlert(*row)


def get(connection: Connection, project_id: int, alert_id: int) -> StoredAlert:
    alert = find(connection, project_id, alert_id)
    if alert is None:
        raise NotFoundError(f"This project has no alert {alert_id}.")
    return alert


def add(connection: Connection, project_id: int, fields: Mapping[str, Any]) -> StoredAlert:
    new = insert(alerts).values(project_id=project_id, **fields).returning(alerts)
    return StoredAlert(**connection.execute(new).one()._asdict())


def change(connection: Connection, alert_id: int, **fields: Any) -> StoredAlert:
    changed = update(alerts).where(alerts.c.id == alert_id).values(fields).returning(alerts)
    return StoredAlert(**connection.execute(changed).one()._asdict())


def of_project(connection: Connection, project_id: int) -> list[StoredAlert]:
    return [StoredAlert(*row) for row in connection.execute(select(alerts).where(alerts.c.project_id == project_id))]


def prune(database: Database, before: datetime, now: datetime) -> None:
    """Delete the alerts that resolved before then, except those whose silence still keeps their subject quiet."""
    unsilenced = or_(alerts.c.silenced_until.is_(None), alerts.c.silenced_until <= now)
    delete_in_parts(database, alerts, alerts.c.resolved_at < before, unsilenced)


def projects_to_remind(now: datetime) -> Select[int]:
    """Return a query for the ids of the projects with an alert that is due to be announced again."""
    return select(alerts.c.project_id).where(alerts.c.remind_at <= now)


def end_silences(connection: Connection, project_id: int, key: str) -> None:
    connection.execute(
        update(alerts).where(alerts.c.project_id == project_id, alerts.c.key == key).values(silenced_until=None)
    )
