"""Faults: what keeps a project's labels from being complete. Each is shown with the project and raises an alert."""

from datetime import datetime, timedelta
from typing import Any

from pydantic import BaseModel
from sqlalchemy import ColumnElement, Connection, Exists, Row, bindparam, delete, exists, insert, select, update

from kappawatch.store.db.tables.labeling import faults, imports
from kappawatch.store.projects import projects

# An import that has written nothing for this long has died.
IMPORT_SILENCE = timedelta(seconds=30)
_CLEAR = delete(faults).where(faults.c.project_id == bindparam("project"), faults.c.name == bindparam("fault"))


class Fault(BaseModel):
    name: str
    message: str
    since: datetime


def report(connection: Connection, project_id: int, name: str, message: str, now: datetime) -> None:
    """Record a fault, or reword the one of this name. The message says what is wrong and what to do."""
    projects.lock(connection, project_id)
    this = (faults.c.project_id == project_id, faults.c.name == name)
    stored = connection.scalar(select(faults.c.message).where(*this))
    if stored == message:
        return
    if stored is None:
        connection.execute(insert(faults).values(project_id=project_id, name=name, message=message, since=now))
    else:
        connection.execute(update(faults).where(*this).values(message=message))
    projects.raise_revision(connection, project_id)


def clear(connection: Connection, project_id: int, name: str) -> None:
    projects.lock(connection, project_id)
    if connection.execute(_CLEAR, {"project": project_id, "fault": name}).rowcount:
        projects.raise_revision(connection, project_id)


def of_project(connection: Connection, project_id: int, now: datetime) -> list[Fault]:
    """Return the faults that were reported, and then one for each interrupted import or undo."""
    reported = connection.execute(select(faults).where(faults.c.project_id == project_id).order_by(faults.c.since))
    interrupted = connection.execute(
        select(imports).where(imports.c.project_id == project_id, import_was_interrupted(now))
    )
    return [Fault(name=row.name, message=row.message, since=row.since) for row in reported] + [
        Fault(name=f"import {row.id}", message=_on_interrupted(row), since=row.heartbeat_at) for row in interrupted
    ]


def _on_interrupted(row: Row[Any]) -> str:
    if row.ending == "undone":
        return (
            f"The undo of {row.name} stopped, so a part of that import is still scored. Undo it again to complete it."
        )
    of_total = f" of {row.total:,}" if row.total > row.written else ""  # a feed tells no total
    return (
        f"The import of {row.name} stopped after {row.written:,}{of_total} records, so the scores cover only a "
        "part of it. Run the same import again to complete it."
    )


def import_was_interrupted(now: datetime) -> ColumnElement[bool]:
    return imports.c.finished_at.is_(None) & (imports.c.heartbeat_at <= now - IMPORT_SILENCE)


def import_is_running(project_id: int | ColumnElement[int], now: datetime) -> Exists:
    return exists().where(
        imports.c.project_id == project_id,
        imports.c.finished_at.is_(None),
        imports.c.heartbeat_at > now - IMPORT_SILENCE,
    )
