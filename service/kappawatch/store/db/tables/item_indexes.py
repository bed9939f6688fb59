"""What lets a list of items be read without loading all labels."""

from sqlalchemy import BigInteger, Column, Index, LargeBinary, Table, Text

from kappawatch.store.db.tables.base import BigId, Timestamp, belongs_to, metadata

item_indexes = Table(
    "item_indexes",
    metadata,
    belongs_to("questions", primary_key=True),
    Column("digest", Text, nullable=False),  # of `body`
    Column("version", Text, nullable=False),  # of the kappawatch that made it
    Column("n_general", BigInteger, nullable=False),  # this and the next are the question's `ChangeMarks`
    Column("label_stamp", Text),
    Column("last_label", BigInteger, nullable=False),  # this and the next are its `LabelPosition`
    Column("last_withdrawal", BigInteger, nullable=False),
    Column("n_items", BigInteger, nullable=False),
    Column("made_at", Timestamp, nullable=False),
    Column("body", LargeBinary, nullable=False),  # last, so that SQLite reads the rest without it
)

# When a project's indexes were last held against its labels.
item_index_checks = Table(
    "item_index_checks",
    metadata,
    belongs_to("projects", primary_key=True),
    Column("revision", BigInteger, nullable=False),
    Column("version", Text, nullable=False),
    Column("again_at", Timestamp),  # even if nothing changes
)

# Items on which a label went out of force, or came back, without a new row in `labels`.
withdrawals = Table(
    "withdrawals",
    metadata,
    Column("id", BigId, primary_key=True),
    belongs_to("questions"),
    Column("item_id", BigInteger, nullable=False),
    Index(None, "question_id", "id"),
    sqlite_autoincrement=True,
)
