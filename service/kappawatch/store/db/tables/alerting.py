"""Alerts, and the items that they mean."""

from sqlalchemy import JSON, Column, Index, Integer, Table, Text

from kappawatch.store.db.tables.base import Timestamp, belongs_to, metadata

alerts = Table(
    "alerts",
    metadata,
    Column("id", Integer, primary_key=True),
    belongs_to("projects"),
    Column("key", Text, nullable=False),  # a digest of question, kind and subject
    Column("finding", JSON, nullable=False),
    Column("started_at", Timestamp, nullable=False),
    Column("notified_at", Timestamp),
    Column("acknowledged_at", Timestamp),
    Column("silenced_until", Timestamp),
    Column("remind_at", Timestamp),
    Column("resolved_at", Timestamp),
    Column("resolution", Text),
    Column("acknowledged_by", Text),  # a token's name, like the next
    Column("silenced_by", Text),
    Column("was", JSON),  # its figures when it was raised
    Index(None, "project_id", "id"),
    Index(None, "remind_at"),
    sqlite_autoincrement=True,
)
IS_OPEN = alerts.c.resolved_at.is_(None)
Index("alerts_open_key", alerts.c.project_id, alerts.c.key, unique=True, sqlite_where=IS_OPEN, postgresql_where=IS_OPEN)

alert_items = Table(
    "alert_items",
    metadata,
    Column("id", Integer, primary_key=True),
    belongs_to("alerts"),
    belongs_to("questions"),
    Column("item_ids", JSON, nullable=False),
    Column("total", Integer, nullable=False),
    Column("listed_at", Timestamp, nullable=False),
    Column("sent_at", Timestamp),  # when a message last linked to it
    Index(None, "alert_id", "id"),
    sqlite_autoincrement=True,  # an old link must never meet another list under the same id
)
