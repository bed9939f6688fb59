"""Sign-in sessions of the dashboard."""

from sqlalchemy import Column, Table, Text

from kappawatch.store.db.tables.base import Timestamp, metadata

sessions = Table(
    "sessions",
    metadata,
    Column("id", Text, primary_key=True),  # opens nothing without the token, which is not stored
    Column("expires_at", Timestamp, nullable=False),
    Column("encrypted_notice", Text),  # for the next page; it may hold a new secret
)
