"""What reviewing adds to the labels. A ruling itself is a label."""

from sqlalchemy import BigInteger, Column, ForeignKey, Table, Text

from kappawatch.store.db.tables.base import Timestamp, belongs_to, metadata

# A note goes with its label, whatever deletes that.
ruling_notes = Table(
    "ruling_notes",
    metadata,
    belongs_to("labels", primary_key=True),
    Column("note", Text, nullable=False),
)

# The item that the queue has handed to each person who is signed in.
review_claims = Table(
    "review_claims",
    metadata,
    belongs_to("questions", primary_key=True),
    Column("session_id", Text, ForeignKey("sessions.id", ondelete="CASCADE"), primary_key=True),
    Column("item_id", BigInteger, nullable=False),
    Column("expires_at", Timestamp, nullable=False),
)
