"""Tells which items' labels have changed since a point in a question's history.

A project has one writer at a time, so its rows get their ids in the order of their commits. Deleted rows leave no
trace here: every deletion is a general change (`store.projects.changes`), after which a position means nothing.
"""

from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import Connection, func, select

from kappawatch.store.db.database import insert_many
from kappawatch.store.db.tables.item_indexes import withdrawals
from kappawatch.store.db.tables.labeling import labels


class LabelPosition(NamedTuple):
    last_label: int
    last_withdrawal: int


def position(connection: Connection, question_id: int) -> LabelPosition:
    """Return the point that this snapshot has reached. It takes a pass over an index of the question's labels."""
    # The sum keeps PostgreSQL from searching backwards through all other questions' rows.
    last_ids = (
        select(func.coalesce(func.max(table.c.id + 0), 0)).where(table.c.question_id == question_id).scalar_subquery()
        for table in (labels, withdrawals)
    )
    return LabelPosition(*connection.execute(select(*last_ids)).one())


def position_after(connection: Connection, question_id: int, earlier: LabelPosition) -> LabelPosition:
    """Return what `position` does, by a pass over only the rows that are newer than an earlier point."""
    # The sum keeps the database from the indexes by question, which would lead it through all labels.
    last_ids = (
        select(func.coalesce(func.max(table.c.id + 0), last))
        .where(table.c.id > last, table.c.question_id + 0 == question_id)
        .scalar_subquery()
        for table, last in zip((labels, withdrawals), earlier, strict=True)
    )
    return LabelPosition(*connection.execute(select(*last_ids)).one())


def items_since(connection: Connection, question_id: int, since: LabelPosition, most: int) -> set[int] | None:
    """Return the ids of the items whose labels have changed, or None after more than `most` changes."""
    # The sum keeps the database from the indexes by question, which would lead it through all labels.
    added = select(labels.c.item_id).where(labels.c.id > since.last_label, labels.c.question_id + 0 == question_id)
    withdrawn = select(withdrawals.c.item_id).where(
        withdrawals.c.question_id == question_id, withdrawals.c.id > since.last_withdrawal
    )
    item_ids = list(connection.scalars(added.order_by(labels.c.id).limit(most + 1)).all())
    item_ids += connection.scalars(withdrawn.limit(most + 1)).all()
    return set(item_ids) if len(item_ids) <= most else None


def note_withdrawals(connection: Connection, places: Collection[tuple[int, int]]) -> None:
    """Record changes that add no row to `labels`, each as the ids of its question and item."""
    insert_many(connection, withdrawals, ("question_id", "item_id"), sorted(places))
