"""A project's sources: the tools that send it labels, one of each kind at most."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, Select, bindparam, delete, exists, select, update

from kappawatch.domain.errors import NotFoundError
from kappawatch.store.db.database import upsert
from kappawatch.store.db.tables.sources import backlog, sources


@dataclass(frozen=True)
class Source:
    """A tool that sends labels to a project. One that only sends webhooks has no `url` and no `token`."""

    id: int
    project_id: int
    tool: str
    url: str | None
    remote_id: str | None  # of the tool's project or dataset
    remote_created_at: datetime | None  # tells it from one with the same id in another installation
    text_field: str | None
    token: str | None = field(repr=False)  # for the tool's API, encrypted
    secret: str | None = field(repr=False)  # that the tool signs with, encrypted
    webhook_id: str | None  # of the webhook that we registered
    ingest_token_id: int | None  # of the token that we gave it
    last_event_at: datetime | None
    last_reconcile_at: datetime | None  # when the last one that succeeded began
    last_error: str | None
    last_error_at: datetime | None
    failures: int  # of reconciles, in a row
    reconcile_due_at: datetime | None
    full_due_at: datetime | None  # from then on a reconcile lists every task; None is at once
    tasks_read: int | None  # by the running or the last full listing
    tasks_total: int | None
    attribute_fields: list[str] = field(default_factory=list)  # of a task, kept as its item's attributes
    options: dict[str, Any] = field(default_factory=dict)  # the tool's own, where they differ from its defaults
    notes: list[str] = field(default_factory=list)  # from its client, for the admin


_THIS = sources.c.project_id == bindparam("project"), sources.c.tool == bindparam("its_tool")
_FIELDS = [column for column in sources.c if column is not sources.c.state]  # which can be large
_BY_TOOL = select(*_FIELDS).where(*_THIS)
_NOTE_EVENT = update(sources).where(*_THIS).returning(sources.c.id)


def of_project(connection: Connection, project_id: int) -> list[Source]:
    return _where(connection, sources.c.project_id == project_id)


def find(connection: Connection, project_id: int, tool: str) -> Source | None:
    row = connection.execute(_BY_TOOL, {"project": project_id, "its_tool": tool}).mappings().first()
    return Source(**row) if row else None


def find_by_id(connection: Connection, source_id: int) -> Source | None:
    return next(iter(_where(connection, sources.c.id == source_id)), None)


def get(connection: Connection, project_id: int, tool: str) -> Source:
    """Return the project's source of this tool. Raise `NotFoundError` if there is none."""
    source = find(connection, project_id, tool)
    if source is None:
        raise NotFoundError(f"The project has no source {tool}.")
    return source


def state_of(connection: Connection, source_id: int) -> dict[str, Any]:
    """Return what a source's client keeps between reconciles."""
    return connection.scalar(select(sources.c.state).where(sources.c.id == source_id)) or {}


def put(connection: Connection, project_id: int, tool: str, **values: Any) -> Source:
    """Set the given fields of a source, which is created if need be, and return it."""
    new = upsert(connection, sources).values(project_id=project_id, tool=tool, **values)
    stored = new.on_conflict_do_update(index_elements=["project_id", "tool"], set_=values).returning(*_FIELDS)
    return Source(**connection.execute(stored).mappings().one())


def note_event(connection: Connection, project_id: int, tool: str, now: datetime) -> int:
    """Record that a webhook arrived, and return the id of its source, which is created if need be."""
    known = connection.scalar(_NOTE_EVENT, {"project": project_id, "its_tool": tool, "last_event_at": now})
    return known or put(connection, project_id, tool, last_event_at=now).id


def change(connection: Connection, source_id: int, **values: Any) -> None:
    connection.execute(update(sources).where(sources.c.id == source_id).values(values))


def remove(connection: Connection, source_id: int) -> None:
    connection.execute(delete(sources).where(sources.c.id == source_id))


def due(now: datetime) -> Select[int]:
    """Return the query for the sources that are due to be reconciled."""
    return select(sources.c.id).where(sources.c.reconcile_due_at <= now)


def with_backlog(_now: datetime) -> Select[int]:
    """Return the query for the sources that have a backlog."""
    return select(sources.c.id).where(exists().where(backlog.c.source_id == sources.c.id))


def _where(connection: Connection, *conditions: Any) -> list[Source]:
    query = select(*_FIELDS).where(*conditions).order_by(sources.c.id)
    return [Source(**row) for row in connection.execute(query).mappings()]
