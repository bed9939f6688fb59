"""Deletes a question: at once for its readers, and row by row afterwards."""

import secrets
from datetime import datetime

from sqlalchemy import Connection, Exists, Select, bindparam, delete, exists, select, update

from kappawatch.store.db import transactions
from kappawatch.store.db.database import Database
from kappawatch.store.db.tables.consensus import consensus_labels
from kappawatch.store.db.tables.labeling import labels, questions, spellings
from kappawatch.store.db.tables.scoring import history, results
from kappawatch.store.db.tables.sources import annotations, feed_entries, tool_questions
from kappawatch.store.db.transactions import short_transaction
from kappawatch.store.imports import overwrites, remembered, tool_journal
from kappawatch.store.projects import projects
from kappawatch.store.projects.questions import Question
from kappawatch.store.results import recomputes
from kappawatch.store.tools import config_history, snapshots
from kappawatch.store.tools.snapshots import Snapshot

_ANNOTATIONS = 500  # in one transaction
_IS_DELETED = questions.c.deleted_at.is_not(None)
_REWRITE = update(annotations).where(annotations.c.id == bindparam("annotation"))


def begin(connection: Connection, project_id: int, question: Question, now: datetime) -> None:
    """Hide the question and free its name. The caller holds the lock."""
    # Or the undo of an import would write its past onto a new question of this name.
    overwrites.keep(connection, project_id, [("declaration", question.name), ("tool_question", question.name)])
    remembered.forget_naming(connection, project_id, question.name)
    placeholder = f"deleted question {secrets.token_hex(8)}"
    connection.execute(update(questions).where(questions.c.id == question.id).values(name=placeholder, deleted_at=now))
    if connection.execute(delete(tool_questions).where(tool_questions.c.question_id == question.id)).rowcount:
        past = config_history.load(connection, project_id)
        past.forget(question)
        config_history.save(connection, project_id, past)
        overwrites.keep(connection, project_id, [tool_journal.CONFIG_HISTORY])
    recomputes.void_running(connection, project_id)
    projects.raise_revision(connection, project_id)


def due(_now: datetime) -> Select[int]:
    """Select the questions whose rows are still to be removed."""
    return select(questions.c.id).where(_IS_DELETED)


def finish(database: Database, question_id: int) -> None:
    """Remove a deleted question's rows. This may be cut off at any point and run again."""
    with database.read() as connection:
        project_id = connection.scalar(select(questions.c.project_id).where(questions.c.id == question_id, _IS_DELETED))
    if project_id is None:
        return
    _remove_feed_entries(database, project_id, question_id)
    # Annotations go before labels, which are derived from them again whenever their item changes.
    _strip_annotations(database, project_id, question_id)
    for table in (labels, consensus_labels, history, results, spellings):
        transactions.delete_in_parts(database, table, table.c.question_id == question_id, _still_deleted(question_id))
    transactions.delete_in_parts(database, questions, questions.c.id == question_id, _IS_DELETED)


def _still_deleted(question_id: int) -> Exists:
    """Return a condition for each step, since a restore may bring the question back meanwhile."""
    return exists().where(questions.c.id == question_id, _IS_DELETED)


def _remove_feed_entries(database: Database, project_id: int, question_id: int) -> None:
    """Remove the deleted questions' entries of feeds. These hold names, which only the config history now tells."""
    with database.read() as connection:
        present = connection.scalars(select(questions.c.name).where(questions.c.project_id == project_id)).all()
        names = set(config_history.load(connection, project_id).deleted).difference(present)
    if names:
        theirs = feed_entries.c.project_id == project_id, feed_entries.c.question.in_(names)
        transactions.delete_in_parts(database, feed_entries, *theirs, _still_deleted(question_id))


def _strip_annotations(database: Database, project_id: int, question_id: int) -> None:
    with database.read() as connection:
        annotation_ids = list(
            connection.scalars(select(annotations.c.id).where(annotations.c.project_id == project_id))
        )
    for part in transactions.in_parts(annotation_ids, _ANNOTATIONS):
        these = annotations.c.id.in_(part)
        with short_transaction(database, project_id) as connection:
            changed = []
            for row in connection.execute(
                select(*annotations.c["id", "snapshots"]).where(these, _still_deleted(question_id))
            ):
                stored = snapshots.load(row.snapshots)
                stripped = [_without(snapshot, question_id) for snapshot in stored]
                if stripped != stored:
                    changed.append({"annotation": row.id, "snapshots": snapshots.dump(stripped)})
            if changed:
                connection.execute(_REWRITE, changed)


def _without(snapshot: Snapshot, question_id: int) -> Snapshot:
    return snapshot._replace(
        answers={question: value for question, value in snapshot.answers.items() if question != question_id},
        rewrites=tuple(rewrite for rewrite in snapshot.rewrites if rewrite.question_id != question_id),
    )
