"""Uploads that wait to be confirmed, and the mappings that confirmed ones leave behind."""

from sqlalchemy import Column, Integer, LargeBinary, Table, Text

from kappawatch.store.db.tables.base import Timestamp, belongs_to, metadata

previews = Table(
    "previews",
    metadata,
    Column("id", Integer, primary_key=True),
    belongs_to("projects"),
    # No foreign key, or signing out would delete a large file in one transaction.
    Column("session_id", Text, nullable=False),
    Column("expires_at", Timestamp, nullable=False),
    Column("encrypted_state", Text),  # None while the files are written, and once the preview has ended
    sqlite_autoincrement=True,  # an old page must not confirm a newer preview
)

preview_chunks = Table(
    "preview_chunks",
    metadata,
    belongs_to("previews", primary_key=True),
    Column("file", Integer, primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("encrypted", LargeBinary, nullable=False),
)

remembered_mappings = Table(
    "remembered_mappings",
    metadata,
    belongs_to("projects", primary_key=True),
    Column("shape", Text, primary_key=True),  # a keyed digest, since columns may be named for raters
    Column("import_id", Integer),  # whose undo forgets it
    Column("flags", Text, nullable=False),  # JSON
)
