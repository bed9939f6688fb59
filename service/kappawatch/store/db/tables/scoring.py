"""Published results and their history."""

from sqlalchemy import JSON, BigInteger, Boolean, Column, Float, Index, Integer, Table, Text

from kappawatch.store.db.tables.base import BigId, Timestamp, belongs_to, metadata

# Apart from `projects`, so that publishing never waits for a writer of labels, nor they for it.
recomputes = Table(
    "recomputes",
    metadata,
    belongs_to("projects", primary_key=True),
    Column("revision", BigInteger, nullable=False),  # of the project, as the published results saw it
    Column("computed_at", Timestamp),  # when their labels were read
    Column("seconds", Float),  # that it took to compute them
    Column("attempts", Integer, nullable=False),  # since the last success
    Column("retry_at", Timestamp),
    Column("publications", BigInteger, nullable=False, server_default="0"),  # transactions that have published
    Column("version", Text),  # of the kappawatch that finished the last recompute
    Column("inputs", JSON, nullable=False, server_default="{}"),  # by question id: what its results were made from
    # By question id: when its labels were last all read, where the last recompute scored only its recent window.
    Column("lagging", JSON(none_as_null=True)),
)

# One row, made by the first tick.
schedule = Table(
    "schedule",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("ticked_at", Timestamp, nullable=False),
    Column("tick_seconds", Float, nullable=False),
    Column("housekeeping_at", Timestamp, nullable=False),
)

results = Table(
    "results",
    metadata,
    belongs_to("questions", primary_key=True),
    Column("window", Text, primary_key=True),
    Column("list", Text, primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("kind", Text, nullable=False),
    Column("name", Text),
    Column("other_name", Text),
    Column("status", Text),
    Column("body", Text, nullable=False),  # JSON
)

history = Table(
    "history",
    metadata,
    Column("id", BigId, primary_key=True),
    belongs_to("questions"),
    Column("window", Text, nullable=False),
    Column("kind", Text, nullable=False),
    Column("name", Text, nullable=False),
    Column("computed_at", Timestamp, nullable=False),
    Column("body", Text, nullable=False),  # JSON
    Index(None, "question_id", "window", "kind", "name", "computed_at"),
    Index(None, "question_id", "kind", "computed_at"),
)

markers = Table(
    "markers",
    metadata,
    Column("id", Integer, primary_key=True),
    belongs_to("projects"),
    Column("note", Text, nullable=False),
    Column("at", Timestamp, nullable=False),
    Column("starts_scoring", Boolean, nullable=False),
    Column("added_by", Text),  # a token's name, like the next
    Column("changed_by", Text),
    Index(None, "project_id"),
    sqlite_autoincrement=True,
)
