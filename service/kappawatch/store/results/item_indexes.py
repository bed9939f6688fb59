"""Stores each large question's index of items, and tells how far its labels have moved on since."""

import hashlib
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection, Select, bindparam, delete, func, insert, select

from kappawatch.store.db.database import upsert
from kappawatch.store.db.tables.item_indexes import item_index_checks as checks
from kappawatch.store.db.tables.item_indexes import item_indexes
from kappawatch.store.db.tables.labeling import IS_CURRENT, labels, projects, questions
from kappawatch.store.labels import label_changes
from kappawatch.store.labels.label_changes import LabelPosition
from kappawatch.store.projects import changes
from kappawatch.store.projects.changes import ChangeMarks
from kappawatch.store.projects.faults import import_is_running
from kappawatch.store.results.recomputes import VERSION

MOST_CHANGES = 5_000  # labels; after more, an index is of no use until it is made again
_OF_QUESTION = item_indexes.c.question_id == bindparam("question")
_HEADER = select(*(column for column in item_indexes.c if column.name != "body")).where(_OF_QUESTION)


class StoredIndex(NamedTuple):
    digest: str
    made_at: datetime
    n_items: int
    changed: set[int]  # the ids of the items whose labels have changed since


def find(connection: Connection, project_id: int, question_id: int) -> StoredIndex | None:
    """Return what is known of a question's index, or None if it has none that still holds."""
    row = connection.execute(_HEADER, {"question": question_id}).first()
    if row is None or row.version != VERSION:
        return None
    n_general, label_stamp = changes.marks(connection, project_id).of_question(question_id)
    if n_general != row.n_general:
        return None
    changed: set[int] | None = set()
    if label_stamp != row.label_stamp:
        since = LabelPosition(row.last_label, row.last_withdrawal)
        changed = label_changes.items_since(connection, question_id, since, MOST_CHANGES)
    return None if changed is None else StoredIndex(row.digest, row.made_at, row.n_items, changed)


def body(connection: Connection, question_id: int) -> bytes:
    found: bytes = connection.execute(
        select(item_indexes.c.body).where(_OF_QUESTION), {"question": question_id}
    ).scalar_one()
    return found


def has_labels(connection: Connection, question_id: int, n: int) -> bool:
    """Return whether a question has at least `n` labels, without counting further."""
    first = select(labels.c.question_id).where(labels.c.question_id == question_id, IS_CURRENT).limit(n).subquery()
    return connection.execute(select(func.count()).select_from(first)).scalar_one() >= n


class NewIndex(NamedTuple):
    question_id: int
    marks: ChangeMarks
    position: LabelPosition
    n_items: int
    made_at: datetime
    body: bytes


def store(connection: Connection, project_id: int, new: NewIndex) -> None:
    """Replace a question's index, unless a general change has outdated the new one. The caller holds the lock."""
    n_general, label_stamp = new.marks.of_question(new.question_id)
    if changes.marks(connection, project_id).n_general != n_general:
        return
    connection.execute(delete(item_indexes).where(_OF_QUESTION), {"question": new.question_id})
    row = insert(item_indexes).values(
        question_id=new.question_id,
        digest=hashlib.blake2b(new.body, digest_size=16).hexdigest(),
        version=VERSION,
        n_general=n_general,
        label_stamp=label_stamp,
        **new.position._asdict(),
        n_items=new.n_items,
        made_at=new.made_at,
        body=new.body,
    )
    connection.execute(row)


def forget(connection: Connection, project_id: int) -> None:
    """Delete a project's indexes, which say who labelled what."""
    its_questions = select(questions.c.id).where(questions.c.project_id == project_id)
    connection.execute(delete(item_indexes).where(item_indexes.c.question_id.in_(its_questions)))


def due(now: datetime) -> Select[int]:
    """Return a query for the ids of the projects whose indexes are to be checked now."""
    has_changed = (projects.c.revision != func.coalesce(checks.c.revision, 0)) | (checks.c.version != VERSION)
    return (
        select(projects.c.id)
        .outerjoin(checks)
        .where(has_changed | (checks.c.again_at <= now), projects.c.deleted_at.is_(None))
        .where(~import_is_running(projects.c.id, now))
    )


def note_check(connection: Connection, project_id: int, revision: int, again_at: datetime | None) -> None:
    """Record that a project's indexes will do until its next revision, or until `again_at`."""
    values = {"revision": revision, "version": VERSION, "again_at": again_at}
    new = upsert(connection, checks).values(project_id=project_id, **values)
    connection.execute(new.on_conflict_do_update(index_elements=[checks.c.project_id], set_=values))
