"""Projects, their labels, and who may reach them."""

from sqlalchemy import JSON, BigInteger, Boolean, Column, Index, Integer, Table, Text, UniqueConstraint, true

from kappawatch.store.db.tables.base import BigId, Timestamp, belongs_to, metadata

service_facts = Table(
    "service_facts",
    metadata,
    Column("name", Text, primary_key=True),
    Column("value", Text, nullable=False),
)

projects = Table(
    "projects",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("slug", Text, nullable=False, unique=True),
    Column("title", Text),
    Column("overrides", JSON, nullable=False),
    Column("remind_hours", Integer),
    Column("revision", BigInteger, nullable=False),
    Column("label_changes", BigInteger, nullable=False, server_default="0"),  # revisions that changed only labels
    Column("label_stamps", JSON, nullable=False, server_default="{}"),  # by question id: new at each such change to it
    Column("created_at", Timestamp, nullable=False),
    Column("last_label_at", Timestamp),
    Column("stale_since", Timestamp),  # the last change that found the published results up to date
    Column("deleted_at", Timestamp),  # from then on its rows only wait to be removed
    sqlite_autoincrement=True,  # a queued job must never meet another project under the same id
)

tokens = Table(
    "tokens",
    metadata,
    Column("id", Integer, primary_key=True),
    belongs_to("projects", nullable=True),
    Column("role", Text, nullable=False),
    Column("name", Text),
    Column("digest", Text, nullable=False, unique=True),
    Column("created_at", Timestamp, nullable=False),
    Column("revoked_at", Timestamp),
    Column("rater_id", Integer),  # whose own view it opens; their erasure deletes it
    sqlite_autoincrement=True,
)

questions = Table(
    "questions",
    metadata,
    Column("id", Integer, primary_key=True),
    belongs_to("projects"),
    Column("name", Text, nullable=False),
    Column("declaration", JSON, nullable=False),
    Column("overrides", JSON, nullable=False),
    Column("unsupported", Text),  # why its labels cannot be scored at all, such as "text spans"
    Column("deleted_at", Timestamp),  # from then on its rows only wait to be removed
    Column("imported_by", Integer),  # the import that brought it, until someone else sets something of it
    UniqueConstraint("project_id", "name"),
    sqlite_autoincrement=True,
)

raters = Table(
    "raters",
    metadata,
    Column("id", Integer, primary_key=True),
    belongs_to("projects"),
    Column("name", Text, nullable=False),
    Column("display_name", Text),
    Column("role", Text, nullable=False, server_default="human"),
    Column("excluded", Boolean, nullable=False, server_default="0"),
    Column("erased", Boolean, nullable=False, server_default="0"),  # and waiting for their rows to be removed
    Column("imported_by", Integer),  # as for a question
    Column("team", Text),
    UniqueConstraint("project_id", "name"),
    sqlite_autoincrement=True,
)
IS_ERASED = raters.c.erased == true()
Index("raters_erased_idx", raters.c.id, sqlite_where=IS_ERASED, postgresql_where=IS_ERASED)

erasures = Table(
    "erasures",
    metadata,
    belongs_to("projects", primary_key=True),
    Column("digest", Text, primary_key=True),  # of the rater's name, keyed with the secret key
)

items = Table(
    "items",
    metadata,
    Column("id", BigId, primary_key=True),
    belongs_to("projects"),
    Column("name", Text, nullable=False),
    Column("url", Text),
    Column("text", Text),
    UniqueConstraint("project_id", "name"),
)

attributes = Table(
    "attributes",
    metadata,
    Column("id", Integer, primary_key=True),
    belongs_to("projects"),
    Column("name", Text, nullable=False),
    UniqueConstraint("project_id", "name"),
)

item_attributes = Table(
    "item_attributes",
    metadata,
    belongs_to("items", primary_key=True),
    belongs_to("attributes", primary_key=True),
    Column("value", Text, nullable=False),
    Index(None, "attribute_id", "value", "item_id"),  # holds each slice's items together
    sqlite_with_rowid=False,
)

# The raw values: each value of a question as it was sent.
spellings = Table(
    "spellings",
    metadata,
    Column("id", BigId, primary_key=True),
    belongs_to("questions"),
    Column("digest", Text, nullable=False),  # of `value`, which may be too long for an index
    Column("value", Text, nullable=False),  # JSON
    UniqueConstraint("question_id", "digest"),
)

# Every version of every label; `store.labels.versions` explains the columns. Times are plain microseconds. There are no
# foreign keys: checking four of them for each row would take longer than writing it.
labels = Table(
    "labels",
    metadata,
    Column("id", BigId, primary_key=True),
    Column("question_id", Integer, nullable=False),
    Column("item_id", BigInteger, nullable=False),
    Column("rater_id", Integer, nullable=False),
    Column("adjudication", Boolean, nullable=False),
    Column("spelling_id", BigInteger),
    Column("labeled_at", BigInteger),
    Column("received_at", BigInteger, nullable=False),
    Column("made_at", BigInteger),
    Column("entered_by", Integer),
    Column("annotation_id", BigInteger),
    Column("withdrawn", Boolean, nullable=False),
    Column("current", Boolean, nullable=False),
    Column("import_step", Integer),
    Column("import_file", BigInteger),
    Column("retest", Boolean, nullable=False, server_default="0"),
    Index(None, "item_id", "rater_id"),
    Index(None, "question_id", "current", "adjudication"),  # leads a recompute through the table in its stored order
)
# SQLite uses a partial index only for a query that spells the same condition.
IS_CURRENT = labels.c.current == true()
IS_RETEST = labels.c.retest == true()
IS_CORRECTION = labels.c.entered_by.is_not(None)
Index(
    "labels_current_key",
    *labels.c["question_id", "item_id", "rater_id", "adjudication", "retest"],
    unique=True,
    sqlite_where=IS_CURRENT,
    postgresql_where=IS_CURRENT,
)
Index("labels_retests_idx", labels.c.question_id, sqlite_where=IS_RETEST, postgresql_where=IS_RETEST)
Index("labels_corrections_idx", labels.c.question_id, sqlite_where=IS_CORRECTION, postgresql_where=IS_CORRECTION)

receipts = Table(
    "receipts",
    metadata,
    belongs_to("projects", primary_key=True),
    Column("key", Text, primary_key=True),  # the batch's Idempotency-Key
    Column("digest", Text, nullable=False),
    Column("created_at", Timestamp, nullable=False),
)

# Long writes, made in many transactions.
imports = Table(
    "imports",
    metadata,
    Column("id", Integer, primary_key=True),
    belongs_to("projects"),
    Column("digest", Text, nullable=False),
    Column("name", Text, nullable=False),
    Column("total", BigInteger, nullable=False),
    Column("written", BigInteger, nullable=False),
    Column("started_at", Timestamp, nullable=False),
    Column("heartbeat_at", Timestamp, nullable=False),
    Column("finished_at", Timestamp),
    Column("counts", JSON(none_as_null=True)),  # of its labels by outcome; NULL where it has no steps to undo
    Column("ending", Text),  # "replaced", "undone" or "forgotten": its files then count as never imported
    Column("imported_by", Text),  # a token's name, like the next; NULL for a command or a connected tool
    Column("undone_by", Text),
    Index(None, "project_id", "digest"),
    sqlite_autoincrement=True,  # an undo that is sent twice must never meet another import
)

# What keeps a project's labels from being complete, such as a source that keeps failing.
faults = Table(
    "faults",
    metadata,
    belongs_to("projects", primary_key=True),
    Column("name", Text, primary_key=True),
    Column("message", Text, nullable=False),
    Column("since", Timestamp, nullable=False),
)
