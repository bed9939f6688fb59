"""Erases a rater: their name at once, and their labels in short transactions afterwards.

Only a keyed digest of the name is kept, by which later labels under it are dropped.
"""

import secrets
from collections.abc import Collection
from datetime import datetime
from typing import get_args

from sqlalchemy import Connection, Exists, Select, bindparam, delete, exists, or_, select, update

from kappawatch.domain.policy import Window
from kappawatch.domain.values import typed_key
from kappawatch.store.db import transactions
from kappawatch.store.db.database import Database, upsert, vault_of
from kappawatch.store.db.tables.alerting import alerts
from kappawatch.store.db.tables.journal import overwrites
from kappawatch.store.db.tables.labeling import IS_ERASED, erasures, imports, labels, questions, raters, tokens
from kappawatch.store.db.tables.scoring import history, markers, results
from kappawatch.store.db.tables.sources import annotations, feed_entries
from kappawatch.store.db.transactions import short_transaction
from kappawatch.store.projects import projects
from kappawatch.store.results import item_indexes, recomputes

_ABOUT_RATERS = ("pair", "rater", "human", "model", "gold", "neglect")
_ACTORS = (
    *alerts.c["acknowledged_by", "silenced_by"],
    *imports.c["imported_by", "undone_by"],
    *markers.c["added_by", "changed_by"],
)
_ANNOTATIONS = 500  # in one transaction
_DIGESTS = select(erasures.c.digest).where(erasures.c.project_id == bindparam("project"))


def begin(connection: Connection, project_id: int, rater_id: int, name: str) -> str:
    """Exclude and rename the rater, end their tokens, and return the placeholder name. The caller holds the lock."""
    placeholder = f"erased rater {secrets.token_hex(3)}"
    row = {"project_id": project_id, "digest": _digest(connection, project_id, name)}
    connection.execute(upsert(connection, erasures).values(row).on_conflict_do_nothing())
    connection.execute(delete(tokens).where(tokens.c.rater_id == rater_id))
    _forget_actions(connection, project_id, rater_id)
    nameless = {"name": placeholder, "display_name": None, "excluded": True, "erased": True}
    connection.execute(update(raters).where(raters.c.id == rater_id).values(nameless))
    _unpublish(connection, project_id, name)
    return placeholder


def due(_now: datetime) -> Select[int]:
    """Return a query for the ids of the erased raters whose rows are still to be removed."""
    return select(raters.c.id).where(IS_ERASED)


def project_of(connection: Connection, rater_id: int) -> int | None:
    """Return the id of the rater's project, or None unless the rater waits for `finish`."""
    project_id: int | None = connection.scalar(select(raters.c.project_id).where(raters.c.id == rater_id, IS_ERASED))
    return project_id


def finish(database: Database, project_id: int, rater_id: int) -> None:
    """Remove an erased rater's rows. This may be cut off at any point and run again.

    What they corrected in others' labels stays, as someone's correction: their id then leads to no name.
    """
    # Every step asks again, since a restore may bring the rater back meanwhile.
    erased = exists().where(raters.c.id == rater_id, IS_ERASED)
    _remove_feed_entries(database, project_id, erased)
    # Annotations go before labels, which are derived from them again whenever their item changes.
    with database.read() as connection:
        theirs = select(annotations.c.id).where(
            annotations.c.project_id == project_id, annotations.c.rater_id == rater_id
        )
        annotation_ids = list(connection.scalars(theirs))
    for part in transactions.in_parts(annotation_ids, _ANNOTATIONS):
        with short_transaction(database, project_id) as connection:
            gone = delete(annotations).where(annotations.c.id.in_(part), annotations.c.rater_id == rater_id, erased)
            removed = connection.execute(gone.returning(annotations.c.id, annotations.c.item_id)).all()
            on_their_items = labels.c.item_id.in_([row.item_id for row in removed])
            # This includes gold that was made of their annotation.
            connection.execute(
                delete(labels).where(on_their_items, labels.c.annotation_id.in_([row.id for row in removed]))
            )

    with database.read() as connection:  # one search, since no index leads to a rater's labels
        label_ids = list(connection.scalars(select(labels.c.id).where(labels.c.rater_id == rater_id)))
    for part in transactions.in_parts(label_ids):
        with short_transaction(database, project_id) as connection:
            connection.execute(delete(labels).where(labels.c.id.in_(part), labels.c.rater_id == rater_id, erased))

    transactions.delete_in_parts(database, overwrites, overwrites.c.rater_id == rater_id, erased)
    with database.write() as connection:
        projects.lock(connection, project_id)
        last = delete(raters).where(raters.c.id == rater_id, IS_ERASED).returning(raters.c.name)
        if placeholder := connection.scalar(last):
            _unpublish(connection, project_id, placeholder)


def erased_among(connection: Connection, project_id: int, names: Collection[str]) -> set[str]:
    """Return the names that have been erased, in any letter case, since a file may write a name either way."""
    if not names:
        return set()
    digests = set(connection.scalars(_DIGESTS, {"project": project_id}))
    if not digests:
        return set()
    return {name for name in names if _digest(connection, project_id, name) in digests}


def readmit(connection: Connection, project_id: int, name: str) -> None:
    """Forget that a name was erased, so that labels are taken under it again."""
    this = erasures.c.project_id == project_id, erasures.c.digest == _digest(connection, project_id, name)
    connection.execute(delete(erasures).where(*this))


def _remove_feed_entries(database: Database, project_id: int, erased: Exists) -> None:
    """Remove the erased raters' entries of feeds. These hold names, which only their digests now tell."""
    ours = feed_entries.c.project_id == project_id
    with database.read() as connection:
        present = select(raters.c.name).where(raters.c.project_id == project_id)
        others = select(feed_entries.c.rater).where(ours, feed_entries.c.rater.not_in(present)).distinct()
        names = erased_among(connection, project_id, connection.scalars(others).all())
    if names:
        transactions.delete_in_parts(database, feed_entries, ours, feed_entries.c.rater.in_(names), erased)


def _digest(connection: Connection, project_id: int, name: str) -> str:
    """Return the keyed digest of a name. These are stored, so any change here would let erased raters back in."""
    return vault_of(connection).digest(f"{project_id} {typed_key(name)}")


def _forget_actions(connection: Connection, project_id: int, rater_id: int) -> None:
    """Take the rater's names off what a token of that name has done, and off revoked tokens, which no list shows."""
    row = connection.execute(select(*raters.c["name", "display_name"]).where(raters.c.id == rater_id)).one()
    names = [name for name in row if name]
    revoked = tokens.c.project_id == project_id, tokens.c.revoked_at.is_not(None), tokens.c.name.in_(names)
    connection.execute(update(tokens).where(*revoked).values(name=None))
    for column in _ACTORS:
        theirs = column.table.c.project_id == project_id, column.in_(names)
        connection.execute(update(column.table).where(*theirs).values({column: None}))


def _unpublish(connection: Connection, project_id: int, name: str) -> None:
    """Delete the results and history that name a rater, and have the project scored again."""
    recomputes.void_running(connection, project_id)
    item_indexes.forget(connection, project_id)
    its_questions = select(questions.c.id).where(questions.c.project_id == project_id)
    named = or_(results.c.name == name, results.c.other_name == name)
    connection.execute(
        delete(results).where(results.c.question_id.in_(its_questions), results.c.kind.in_(_ABOUT_RATERS), named)
    )
    connection.execute(
        delete(history).where(
            history.c.question_id.in_(its_questions),
            history.c.window.in_(get_args(Window)),  # leads the database to the index
            history.c.kind.in_(_ABOUT_RATERS),
            history.c.name == name,
        )
    )
    projects.raise_revision(connection, project_id)
