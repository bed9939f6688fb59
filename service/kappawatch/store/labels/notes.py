"""Reads and writes the notes on rulings."""

from collections.abc import Collection, Iterable

from sqlalchemy import Connection, bindparam, func, select

from kappawatch.store.db.database import upsert
from kappawatch.store.db.look_up import LookUp
from kappawatch.store.db.tables.labeling import IS_CURRENT, labels
from kappawatch.store.db.tables.review import ruling_notes
from kappawatch.store.labels.versions import Version

_OF_LABELS = LookUp(select(ruling_notes), ruling_notes.c.label_id)
# The sums keep the database to the index by item.
_NEWEST = (
    select(func.max(labels.c.id + 0))
    .where(labels.c.item_id == bindparam("item"), labels.c.rater_id == bindparam("rater"))
    .where(labels.c.question_id + 0 == bindparam("question"), labels.c.adjudication)
    .scalar_subquery()
)


def of_labels(connection: Connection, label_ids: Iterable[int]) -> dict[int, str]:
    """Return the notes of those labels that have one, by the label's id."""
    return {row.label_id: row.note for row in _OF_LABELS(connection, label_ids)}


def of_questions(connection: Connection, question_ids: Collection[int]) -> dict[tuple[int, int, int], str]:
    """Return the notes of the current adjudications, by the ids of their question, item and rater."""
    query = select(*labels.c["question_id", "item_id", "rater_id"], ruling_notes.c.note).join_from(ruling_notes, labels)
    rows = connection.execute(query.where(labels.c.question_id.in_(question_ids), IS_CURRENT, labels.c.adjudication))
    return {(row.question_id, row.item_id, row.rater_id): row.note for row in rows}


def add(connection: Connection, noted: Iterable[tuple[Version, str]]) -> None:
    """Store the notes of adjudications that have just been stored, each as the newest version of its label."""
    rows = [
        {"question": version.question_id, "item": version.item_id, "rater": version.rater_id, "text": note}
        for version, note in noted
    ]
    if rows:
        new = upsert(connection, ruling_notes).values(label_id=_NEWEST, note=bindparam("text"))
        connection.execute(new.on_conflict_do_nothing().inline(), rows)
