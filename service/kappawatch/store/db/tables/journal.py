"""What it takes to undo imports. `journal` and `overwrites` in `store.imports` explain the columns."""

from sqlalchemy import JSON, BigInteger, Column, ForeignKey, Index, Integer, Table, Text

from kappawatch.store.db.tables.base import BigId, belongs_to, metadata

import_steps = Table(
    "import_steps",
    metadata,
    Column("id", Integer, primary_key=True),
    belongs_to("imports"),
    Column("item_runs", JSON, nullable=False),
    Column("made_at", JSON, nullable=False),
    Index(None, "import_id"),
    sqlite_autoincrement=True,  # labels name their step, and must never meet another under its id
)

import_repeats = Table(
    "import_repeats",
    metadata,
    Column("id", BigId, primary_key=True),
    Column("step_id", ForeignKey("import_steps.id", ondelete="CASCADE"), nullable=False),
    Column("import_file", BigInteger),
    Column("of_step", Integer, nullable=False),
    Column("label_runs", JSON, nullable=False),
    Index(None, "step_id"),
    Index(None, "of_step"),
)

overwrites = Table(
    "overwrites",
    metadata,
    Column("id", BigId, primary_key=True),
    Column("project_id", Integer, nullable=False),
    Column("step_id", ForeignKey("import_steps.id", ondelete="CASCADE"), nullable=False),
    Column("subject", Text, nullable=False),
    Column("before", Text),  # JSON; NULL where the import repeated the value
    belongs_to("questions", nullable=True),
    belongs_to("raters", nullable=True),
    Index(None, "project_id", "subject"),
    Index(None, "step_id"),
)
for _owner in overwrites.c["question_id", "rater_id"]:
    Index(None, _owner, sqlite_where=_owner.is_not(None), postgresql_where=_owner.is_not(None))
