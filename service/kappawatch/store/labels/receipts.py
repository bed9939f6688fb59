"""Remembers the Idempotency-Key of each batch."""

from datetime import datetime

from sqlalchemy import Connection, insert, select

from kappawatch.domain.errors import InvalidInputError
from kappawatch.store.db.database import Database
from kappawatch.store.db.tables.labeling import receipts
from kappawatch.store.db.transactions import delete_in_parts


def is_first_use(connection: Connection, project_id: int, key: str, digest: str, now: datetime) -> bool:
    """Return whether the key is new, and record it if so. The caller holds the project's lock.

    Raises `InvalidInputError` if the key was used for a batch with another digest.
    """
    stored = connection.scalar(
        select(receipts.c.digest).where(receipts.c.project_id == project_id, receipts.c.key == key)
    )
    if stored is None:
        connection.execute(insert(receipts).values(project_id=project_id, key=key, digest=digest, created_at=now))
    elif stored != digest:
        # A 2xx would tell the sender that these labels are stored.
        raise InvalidInputError("This Idempotency-Key was used for other labels. Nothing was stored; use a new key.")
    return stored is None


def prune(database: Database, before: datetime) -> None:
    delete_in_parts(database, receipts, receipts.c.created_at < before)
