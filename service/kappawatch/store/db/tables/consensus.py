"""Each item's consensus, and how up to date it is."""

from sqlalchemy import JSON, BigInteger, Boolean, Column, Float, Index, Integer, Table, Text, true

from kappawatch.store.db.tables.base import Timestamp, belongs_to, metadata

# A row for every item with a vote. Rulings and gold are not copied here, so that they count at once.
consensus_labels = Table(
    "consensus_labels",
    metadata,
    belongs_to("questions", primary_key=True),
    belongs_to("items", primary_key=True),
    Column("value", Text, nullable=False),  # JSON, as the API shows it
    Column("confidence", Float, nullable=False),
    Column("n_labels", Integer, nullable=False),
    Column("disputed", Boolean, nullable=False),
    Index(None, "item_id"),  # for the deletion of an item
    sqlite_with_rowid=False,
)
IS_DISPUTED = consensus_labels.c.disputed == true()
Index(
    "consensus_labels_disputed_idx",
    *consensus_labels.c["question_id", "confidence", "item_id"],
    sqlite_where=IS_DISPUTED,
    postgresql_where=IS_DISPUTED,
)

# A project gets its row when the job first runs for it.
consensus_fits = Table(
    "consensus_fits",
    metadata,
    belongs_to("projects", primary_key=True),
    Column("revision", BigInteger, nullable=False, server_default="0"),  # of the project, as the last fit saw it
    Column("n_general", BigInteger, nullable=False, server_default="0"),  # of its `ChangeMarks`, likewise
    Column("inputs", JSON, nullable=False, server_default="{}"),  # by question id: a digest of what was fitted
    Column("writes", BigInteger, nullable=False, server_default="0"),  # transactions that changed `consensus_labels`
    Column("seconds", Float, nullable=False, server_default="0"),  # of processor time that the last fit took
    Column("attempts", Integer, nullable=False, server_default="0"),  # since the last success
    Column("retry_at", Timestamp),
    Column("rest_until", Timestamp),  # the job waits so long after a few new labels
    Column("short_rest_until", Timestamp),  # and so long if it is `wanted`, or after any other change
    Column("wanted", Boolean, nullable=False, server_default="0"),  # a reader has found it stale
    Column("wake_at_label", BigInteger, nullable=False, server_default="0"),  # the id of a label that ends any rest
)
