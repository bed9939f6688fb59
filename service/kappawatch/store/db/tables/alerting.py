"""Alerts."""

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
    Index(None, "project_id", "id"),
    Index(None, "remind_at"),
    sqlite_autoincrement=True,
)
IS_OPEN = alerts.c.resolved_at.is_(None)
Index("alerts_open_key", alerts.c.project_id, alerts.c.key, unique=True, sqlite_where=IS_OPEN, postgresql_where=IS_OPEN)
