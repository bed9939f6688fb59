"""Deletes a project: at once for its callers, and row by row afterwards."""

from datetime import datetime

from sqlalchemy import ColumnElement, Connection, Select, Table, delete, exists, select, update

from kappawatch.store.db import transactions
from kappawatch.store.db.database import Database
from kappawatch.store.db.tables import alerting, channels, journal, labeling, scoring, sources
from kappawatch.store.imports import previews
from kappawatch.store.projects import projects
from kappawatch.store.results import recomputes

_ITEMS = 1_000  # whose labels are looked for at once


def begin(connection: Connection, project_id: int, now: datetime) -> None:
    """Hide the project, free its slug, and end its tokens, notifications and jobs."""
    projects.lock(connection, project_id)
    recomputes.hold(connection, project_id)
    previews.end_all(connection, project_id)
    for table in (scoring.recomputes, labeling.tokens, labeling.erasures, channels.channels, sources.sources):
        connection.execute(delete(table).where(table.c.project_id == project_id))
    connection.execute(update(alerting.alerts).where(alerting.alerts.c.project_id == project_id).values(remind_at=None))
    this = update(labeling.projects).where(labeling.projects.c.id == project_id)
    connection.execute(this.values(slug=f"deleted {project_id}", deleted_at=now))  # no real slug holds a space


def due(_now: datetime) -> Select[int]:
    """Return a query for the ids of the deleted projects whose rows are still to be removed."""
    return select(labeling.projects.c.id).where(labeling.projects.c.deleted_at.is_not(None))


def finish(database: Database, project_id: int) -> None:
    """Remove a deleted project's rows, and none of any other. This may be cut off at any point and run again."""
    # Every step asks again, since a restore may bring the project back meanwhile.
    project = labeling.projects.alias()
    deleted = exists().where(project.c.id == project_id, project.c.deleted_at.is_not(None))

    def remove(table: Table, condition: ColumnElement[bool]) -> None:
        transactions.delete_in_parts(database, table, condition, deleted)

    def some_items() -> list[int]:
        query = select(labeling.items.c.id).where(labeling.items.c.project_id == project_id, deleted).limit(_ITEMS)
        with database.read() as connection:
            return list(connection.scalars(query))

    remove(journal.overwrites, journal.overwrites.c.project_id == project_id)
    its_imports = select(labeling.imports.c.id).where(labeling.imports.c.project_id == project_id)
    remove(journal.import_steps, journal.import_steps.c.import_id.in_(its_imports))
    # SQLite gives a deleted item's id out again, so whatever names an item must go before it does.
    remove(sources.annotations, sources.annotations.c.project_id == project_id)
    while item_ids := some_items():
        remove(labeling.labels, labeling.labels.c.item_id.in_(item_ids))
        remove(labeling.items, labeling.items.c.id.in_(item_ids))
    its_questions = select(labeling.questions.c.id).where(labeling.questions.c.project_id == project_id)
    for table in (scoring.history, scoring.results, labeling.spellings):
        remove(table, table.c.question_id.in_(its_questions))
    for table in (sources.tasks, sources.feed_entries, labeling.receipts, labeling.raters, alerting.alerts):
        remove(table, table.c.project_id == project_id)
    remove(labeling.projects, labeling.projects.c.id == project_id)
