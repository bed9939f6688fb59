"""The named locks that are held on PostgreSQL. SQLite locks files instead, and leaves this table empty."""

from sqlalchemy import BigInteger, Column, Table, Text

from kappawatch.store.db.tables.base import Timestamp, metadata

leases = Table(
    "leases",
    metadata,
    Column("name", Text, primary_key=True),
    Column("number", BigInteger, primary_key=True),
    Column("holder", Text, nullable=False),  # random, and new each time that the lock is taken
    Column("expires_at", Timestamp, nullable=False),  # not indexed, so that renewing leaves little to vacuum
)
