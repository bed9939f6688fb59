"""Connected labeling tools and their annotations."""

from typing import Any

from sqlalchemy import JSON, BigInteger, Boolean, Column, Index, Integer, Table, Text, UniqueConstraint

from kappawatch.store.db.tables.base import BigId, Timestamp, belongs_to, metadata

# `store.sources` explains the columns.
sources = Table(
    "sources",
    metadata,
    Column("id", Integer, primary_key=True),
    belongs_to("projects"),
    Column("tool", Text, nullable=False),
    Column("url", Text),
    Column("remote_id", Text),
    Column("remote_created_at", Timestamp),
    Column("text_field", Text),
    Column("token", Text),
    Column("secret", Text),
    Column("webhook_id", Text),
    Column("ingest_token_id", Integer),
    Column("last_event_at", Timestamp),
    Column("last_reconcile_at", Timestamp),
    Column("last_error", Text),
    Column("last_error_at", Timestamp),
    Column("failures", Integer, nullable=False, server_default="0"),
    Column("reconcile_due_at", Timestamp),
    Column("full_due_at", Timestamp),
    Column("tasks_read", BigInteger),
    Column("tasks_total", BigInteger),
    Column("attribute_fields", JSON, nullable=False, server_default="[]"),
    Column("options", JSON, nullable=False, server_default="{}"),
    Column("state", JSON, nullable=False, server_default="{}"),
    Column("notes", JSON, nullable=False, server_default="[]"),
    UniqueConstraint("project_id", "tool"),
    sqlite_autoincrement=True,
)

# Slices of webhooks that were too large to store within the tool's timeout.
backlog = Table(
    "backlog",
    metadata,
    Column("id", BigId, primary_key=True),
    belongs_to("sources"),
    Column("received_at", Timestamp, nullable=False),
    Column("changes", Text, nullable=False),  # JSON
    Index(None, "source_id"),
)

# What a tool last said of a question, by which a change in the tool is told from one made by hand.
tool_questions = Table(
    "tool_questions",
    metadata,
    belongs_to("questions", primary_key=True),
    Column("declared", JSON, nullable=False),
    Column("configured_at", Timestamp),
)

# `store.config_history` explains the columns.
config_histories = Table(
    "config_histories",
    metadata,
    belongs_to("projects", primary_key=True),
    Column("history", Text, nullable=False),  # JSON
    Column("resettled_up_to", Text),
)


def _record_columns() -> list[Any]:
    """Return the columns of a tool's record, which `store.tools.records` explains. Times are plain microseconds."""
    return [
        Column("id", BigId, primary_key=True),
        belongs_to("projects"),
        Column("name", Text, nullable=False),
        Column("created_at", BigInteger, nullable=False),
        Column("exact", Boolean, nullable=False),
        Column("received_at", BigInteger, nullable=False),
        Column("deleted_at", BigInteger),
        Column("superseded", Boolean, nullable=False),
        Index(None, "project_id", "name"),
    ]


tasks = Table("tasks", metadata, *_record_columns(), Column("origin", Text), Column("tool_id", Text))

annotations = Table(
    "annotations",
    metadata,
    *_record_columns(),
    Column("task_id", BigInteger),
    Column("item_id", BigInteger),
    Column("rater_id", Integer),
    Column("snapshots", Text, nullable=False),  # JSON, as `store.tools.snapshots` writes it
    Index(None, "item_id"),
)

# `domain.feeds.FeedEntry` explains the columns.
feed_entries = Table(
    "feed_entries",
    metadata,
    Column("id", BigId, primary_key=True),
    belongs_to("projects"),
    *(Column(name, Text, nullable=False) for name in ("origin", "name", "item", "part", "question", "rater", "role")),
    Column("value", JSON, nullable=False),
    Column("record", JSON, nullable=False),
    Column("given_at", Timestamp, nullable=False),
    Column("edited_at", Timestamp),
    Column("seen_at", Timestamp, nullable=False),  # when the tool last listed it
    UniqueConstraint("project_id", "origin", "name"),
    Index(None, "project_id", "origin", "item"),
)
