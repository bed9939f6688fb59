"""The items that an alert means. Each list that a message has linked to is kept, so that the link stays true."""

from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, delete, func, insert, select, update

from kappawatch.domain.clock import to_micros
from kappawatch.store.db.database import Database
from kappawatch.store.db.look_up import LookUp
from kappawatch.store.db.tables.alerting import alert_items
from kappawatch.store.db.tables.labeling import labels
from kappawatch.store.db.transactions import delete_in_parts

_RECEIVED_BY = LookUp(
    select(labels.c.item_id, labels.c.question_id).where(labels.c.received_at <= bindparam("then")), labels.c.item_id
)


class MeantItems(NamedTuple):
    item_ids: list[int]  # the most disputed first; of very many, only the first
    total: int


@dataclass(frozen=True)
class SentItems:
    item_ids: list[int]
    total: int
    listed_at: datetime


def put(connection: Connection, alert_id: int, question_id: int, items: MeantItems, now: datetime) -> None:
    """Store the items that an alert means now. They replace those that no message has linked to."""
    if _newest(connection, alert_id) == items:
        return
    own = alert_items.c.alert_id == alert_id
    connection.execute(delete(alert_items).where(own, alert_items.c.sent_at.is_(None)))
    row = {"alert_id": alert_id, "question_id": question_id, "listed_at": now, **items._asdict()}
    connection.execute(insert(alert_items).values(row))


def keep(connection: Connection, alert_id: int, now: datetime) -> int | None:
    """Keep the items that an alert means now for a link, and return the list's id. Return None if it has none."""
    newest = select(func.max(alert_items.c.id)).where(alert_items.c.alert_id == alert_id)
    list_id: int | None = connection.scalar(newest)
    connection.execute(update(alert_items).where(alert_items.c.id == list_id).values(sent_at=now))
    return list_id


def is_whole(connection: Connection, alert_id: int) -> bool:
    """Return whether the alert has a list that holds all the items that it means now."""
    items = _newest(connection, alert_id)
    return items is not None and len(items.item_ids) == items.total


def _newest(connection: Connection, alert_id: int) -> MeantItems | None:
    own = select(*alert_items.c["item_ids", "total"]).where(alert_items.c.alert_id == alert_id)
    row = connection.execute(own.order_by(alert_items.c.id.desc()).limit(1)).first()
    return None if row is None else MeantItems(*row)


def find(connection: Connection, question_id: int, alert_id: int, list_id: int) -> SentItems | None:
    this = alert_items.c.id == list_id, alert_items.c.alert_id == alert_id, alert_items.c.question_id == question_id
    row = connection.execute(select(*alert_items.c["item_ids", "total", "listed_at"]).where(*this)).first()
    return None if row is None else SentItems(*row)


def still_there(connection: Connection, question_id: int, sent: SentItems) -> set[int]:
    """Return the ids of the items that have a label from that time. SQLite gives a removed item's id out again."""
    rows = _RECEIVED_BY(connection, sent.item_ids, then=to_micros(sent.listed_at))
    return {row.item_id for row in rows if row.question_id == question_id}


def forget(connection: Connection, alert_id: int) -> None:
    connection.execute(delete(alert_items).where(alert_items.c.alert_id == alert_id))


def prune(database: Database, before: datetime) -> None:
    """Delete the lists that no message has linked to since then."""
    delete_in_parts(database, alert_items, alert_items.c.sent_at < before)
