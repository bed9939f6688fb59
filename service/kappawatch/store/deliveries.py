"""Deliveries as stored: one notification on its way to one channel, with each attempt to send it."""

import uuid
from collections import defaultdict
from collections.abc import Iterable, Set
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

from sqlalchemy import Connection, Select, and_, func, insert, or_, select, update

from kappawatch.domain.errors import NotFoundError
from kappawatch.store.db.database import Database
from kappawatch.store.db.tables.channels import IS_NO_TEST, attempts, channels, deliveries
from kappawatch.store.db.transactions import delete_in_parts

DeliveryState = Literal["pending", "delivered", "failed"]
AttemptResult = Literal["delivered", "temporary", "refused", "permanent", "unknown"]

_PENDING = deliveries.c.state == "pending"
_FAILED = deliveries.c.state == "failed"
_TRIES_TO_WARN = 3


@dataclass(frozen=True)
class StoredDelivery:
    id: int
    channel_id: int
    message_id: str
    notification: dict[str, Any]
    state: DeliveryState
    queued_at: datetime
    tries: int
    reached: list[str]
    finished_at: datetime | None


@dataclass(frozen=True)
class Attempt:
    started_at: datetime
    finished_at: datetime | None
    result: AttemptResult
    status: int | None  # of HTTP or SMTP
    detail: str


_ATTEMPT = attempts.c["started_at", "finished_at", "result", "status", "detail"]


def new_message_id() -> str:
    return f"msg_{uuid.uuid4().hex}"


def add(connection: Connection, channel_id: int, notification: dict[str, Any], now: datetime, **fields: Any) -> int:
    fresh = {"message_id": new_message_id(), "state": "pending", "tries": 0, "reached": [], **fields}
    new = insert(deliveries).values(channel_id=channel_id, notification=notification, queued_at=now, **fresh)
    delivery_id: int = connection.execute(new.returning(deliveries.c.id)).scalar_one()
    return delivery_id


def change(connection: Connection, delivery_id: int, **fields: Any) -> None:
    connection.execute(update(deliveries).where(deliveries.c.id == delivery_id).values(fields))


def channels_due(now: datetime) -> Select[int]:
    """Return a query for the ids of the channels that have a pending delivery and need not wait."""
    return select(channels.c.id).where(
        channels.c.id.in_(select(deliveries.c.channel_id).where(_PENDING)),
        or_(channels.c.retry_at.is_(None), channels.c.retry_at <= now),
    )


def first_pending(connection: Connection, channel_id: int) -> StoredDelivery | None:
    query = select(deliveries).where(deliveries.c.channel_id == channel_id, _PENDING).order_by(deliveries.c.id)
    row = connection.execute(query.limit(1)).first()
    return StoredDelivery(*row) if row else None


def get(connection: Connection, channel_id: int, delivery_id: int) -> StoredDelivery:
    query = select(deliveries).where(deliveries.c.channel_id == channel_id, deliveries.c.id == delivery_id)
    row = connection.execute(query).first()
    if row is None:
        raise NotFoundError(f"This channel has no delivery {delivery_id}.")
    return StoredDelivery(*row)


def page(
    connection: Connection, channel_id: int, *, state: DeliveryState | None, before: int | None, limit: int
) -> list[StoredDelivery]:
    """Return a page of the channel's deliveries, newest first."""
    query = select(deliveries).where(deliveries.c.channel_id == channel_id).order_by(deliveries.c.id.desc())
    if state:
        query = query.where(deliveries.c.state == state)
    if before is not None:
        query = query.where(deliveries.c.id < min(before, 2**31 - 1))
    return [StoredDelivery(*row) for row in connection.execute(query.limit(limit))]


def sent_after(connection: Connection, delivery: StoredDelivery) -> list[dict[str, Any]]:
    """Return the channel's later notifications that have arrived, or may be arriving just now."""
    query = select(deliveries.c.notification).where(
        deliveries.c.channel_id == delivery.channel_id,
        deliveries.c.id > delivery.id,
        or_(deliveries.c.state == "delivered", and_(_PENDING, deliveries.c.tries > 0)),
    )
    return list(connection.scalars(query))


def count(connection: Connection, channel_id: int, state: DeliveryState) -> int:
    query = select(func.count()).where(deliveries.c.channel_id == channel_id, deliveries.c.state == state)
    return connection.execute(query).scalar_one()


def projects_with_a_channel_down(connection: Connection, only: int | None) -> set[int]:
    """Return the ids of the projects with a channel that is down, of one project or with None of all."""
    query = _projects_of_channels_down()
    return set(connection.scalars(query if only is None else query.where(channels.c.project_id == only)))


def is_down(connection: Connection, channel_id: int) -> bool:
    return connection.scalar(_projects_of_channels_down().where(channels.c.id == channel_id)) is not None


def _projects_of_channels_down() -> Select[int]:
    """Return a query for the projects of the channels that are down.

    One is down while a message waits after a few tries, or if nothing has arrived since one was given up.
    """
    later = deliveries.alias()
    arrived_since = select(later.c.id).where(
        later.c.channel_id == deliveries.c.channel_id,
        later.c.state == "delivered",
        later.c.finished_at >= deliveries.c.finished_at,
    )
    is_stuck = and_(_PENDING, deliveries.c.tries >= _TRIES_TO_WARN)
    is_lost = and_(_FAILED, ~arrived_since.exists())
    return select(channels.c.project_id).join(deliveries).where(or_(is_stuck, is_lost), IS_NO_TEST).distinct()


def count_undelivered(connection: Connection, project_id: int, open_alert_ids: Set[int]) -> int:
    """Return how many messages were given up that name an open alert of which their channel has not heard since."""
    is_firing = deliveries.c.notification["type"].as_string() == "alert.firing"
    query = select(deliveries).join(channels).where(channels.c.project_id == project_id, is_firing)
    given_up = [StoredDelivery(*row) for row in connection.execute(query.where(_FAILED))] if open_alert_ids else []
    if not given_up:
        return 0
    arrived = query.where(deliveries.c.state == "delivered", deliveries.c.id > min(each.id for each in given_up))
    heard: dict[int, set[int]] = defaultdict(set)
    for row in connection.execute(arrived):
        heard[row.channel_id] |= _alert_ids(row.notification)
    unheard = (_alert_ids(each.notification) - heard[each.channel_id] for each in given_up)
    return sum(not open_alert_ids.isdisjoint(each) for each in unheard)


def _alert_ids(notification: dict[str, Any]) -> set[int]:
    return {alert["id"] for alert in notification["data"]["alerts"]}


def of_project(connection: Connection, project_id: int) -> list[StoredDelivery]:
    query = select(deliveries).join(channels).where(channels.c.project_id == project_id)
    return [StoredDelivery(*row) for row in connection.execute(query)]


def prune(database: Database, before: datetime) -> int:
    """Delete the deliveries that were delivered or given up before this time, and return how many."""
    return delete_in_parts(database, deliveries, deliveries.c.finished_at < before)


def add_attempt(connection: Connection, delivery_id: int, attempt: Attempt) -> int:
    new = insert(attempts).values(delivery_id=delivery_id, **vars(attempt))
    attempt_id: int = connection.execute(new.returning(attempts.c.id)).scalar_one()
    return attempt_id


def replace_attempt(connection: Connection, attempt_id: int, attempt: Attempt) -> None:
    connection.execute(update(attempts).where(attempts.c.id == attempt_id).values(vars(attempt)))


def attempts_of(connection: Connection, delivery_ids: Iterable[int]) -> dict[int, list[Attempt]]:
    """Return each delivery's attempts, oldest first, by the delivery's id."""
    found: dict[int, list[Attempt]] = {delivery_id: [] for delivery_id in delivery_ids}
    query = select(attempts.c.delivery_id, *_ATTEMPT).where(attempts.c.delivery_id.in_(found)).order_by(attempts.c.id)
    for delivery_id, *fields in connection.execute(query):
        found[delivery_id].append(Attempt(*fields))
    return found


def last_attempt(connection: Connection, channel_id: int) -> Attempt | None:
    query = select(*_ATTEMPT).join_from(attempts, deliveries).where(deliveries.c.channel_id == channel_id)
    row = connection.execute(query.order_by(attempts.c.id.desc()).limit(1)).first()
    return Attempt(*row) if row else None
