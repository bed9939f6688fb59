"""Channels, and the outbox of messages to them."""

from sqlalchemy import JSON, Column, ForeignKey, Index, Integer, Table, Text

from kappawatch.store.db.tables.base import Timestamp, belongs_to, metadata

channels = Table(
    "channels",
    metadata,
    Column("id", Integer, primary_key=True),
    belongs_to("projects"),
    Column("kind", Text, nullable=False),
    Column("name", Text),
    Column("target", Text, nullable=False),  # as much of the destination as may be shown
    Column("encrypted_settings", Text, nullable=False),
    Column("created_at", Timestamp, nullable=False),
    Column("retry_at", Timestamp),  # the whole queue waits, since it goes out in order
    Column("next_digest_at", Timestamp),  # null while the weekly digest is off
    Index(None, "project_id"),
    sqlite_autoincrement=True,
)

deliveries = Table(
    "deliveries",
    metadata,
    Column("id", Integer, primary_key=True),
    belongs_to("channels"),
    Column("message_id", Text, nullable=False),
    Column("notification", JSON, nullable=False),
    Column("state", Text, nullable=False),
    Column("queued_at", Timestamp, nullable=False),
    Column("tries", Integer, nullable=False),  # since it was last queued
    Column("reached", JSON, nullable=False),  # the recipients of a mail who already have it
    Column("finished_at", Timestamp),
    Index(None, "channel_id", "id"),
    Index(None, "state", "channel_id", "id"),
    sqlite_autoincrement=True,
)
IS_NO_TEST = deliveries.c.notification["type"].as_string() != "test"  # whoever sent a test has seen how it went

attempts = Table(
    "attempts",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("delivery_id", ForeignKey("deliveries.id", ondelete="CASCADE"), nullable=False),
    Column("started_at", Timestamp, nullable=False),
    Column("finished_at", Timestamp),
    Column("result", Text, nullable=False),
    Column("status", Integer),
    Column("detail", Text, nullable=False),
    Index(None, "delivery_id", "id"),
    sqlite_autoincrement=True,
)
