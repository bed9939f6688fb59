"""Reads and writes the notes on rulings."""

from collections.abc import Iterable

from sqlalchemy import Connection, insert, select

from kappawatch.store.db.look_up import LookUp
from kappawatch.store.db.tables.review import ruling_notes

_OF_LABELS = LookUp(select(ruling_notes), ruling_notes.c.label_id)


def of_labels(connection: Connection, label_ids: Iterable[int]) -> dict[int, str]:
    """Return the notes of those labels that have one, by the label's id."""
    return {row.label_id: row.note for row in _OF_LABELS(connection, label_ids)}


def add(connection: Connection, label_id: int, note: str) -> None:
    connection.execute(insert(ruling_notes).values(label_id=label_id, note=note))
