"""The record of each import: what it holds, how much of that has been written, and whether it has been undone."""

from collections import Counter
from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel, Field
from sqlalchemy import ColumnElement, Connection, Row, insert, select, update

from kappawatch.domain.errors import ConflictError, NotFoundError
from kappawatch.store.db.tables.labeling import imports
from kappawatch.store.projects import projects
from kappawatch.store.projects.faults import IMPORT_SILENCE, import_was_interrupted

State = Literal["running", "interrupted", "finished", "replaced", "undoing", "partly undone", "undone"]

SOURCE = "source "  # starts the digest of a connected tool's first listing
_NOT_FORGOTTEN = imports.c.ending.is_distinct_from("forgotten")


class Import(BaseModel):
    id: int
    name: str = Field(examples=["labels.csv"])
    state: State = Field(description="`replaced` was interrupted, and another file of its name has come since.")
    total: int = Field(description="Its records: labels, or the tasks of a tool's export.")
    written: int
    started_at: datetime
    finished_at: datetime | None
    new: int | None = Field(description="Labels that the project did not have. Null where they were not counted.")
    changed: int | None = Field(description="Labels that got another value.")
    unchanged: int | None = Field(description="Labels that kept their value.")
    removed: int | None = Field(description="Labels that it retracted.")
    cannot_undo: str | None = Field(description="Why it cannot be undone, if it cannot.")
    imported_by: str | None = Field(default=None, description="The token's name. Null for a command or a tool.")
    undone_by: str | None = None


def begin(connection: Connection, project_id: int, digest: str, name: str, total: int, now: datetime) -> int | None:
    """Return the id of a new or unfinished import of this content, or None if it has been imported already."""
    projects.lock(connection, project_id)
    earlier = find(connection, project_id, digest, now)
    if earlier and earlier.state == "finished":
        return None
    return begin_anyway(connection, project_id, digest, name, total, now)


def begin_anyway(
    connection: Connection, project_id: int, digest: str, name: str, total: int, now: datetime, by: str | None = None
) -> int:
    """Return the id of an unfinished import of this content, or else of a new one."""
    projects.lock(connection, project_id)
    projects.raise_revision(connection, project_id)
    earlier = find(connection, project_id, digest, now)
    if earlier and earlier.state != "finished":
        note_alive(connection, earlier.id, now)
        return earlier.id
    fields = {"name": name, "total": total, "written": 0, "started_at": now, "heartbeat_at": now}
    counts: dict[str, int] | None = None if digest.startswith(SOURCE) else {}
    new = insert(imports).values(project_id=project_id, digest=digest, counts=counts, imported_by=by, **fields)
    import_id: int = connection.execute(new.returning(imports.c.id)).scalar_one()
    return import_id


def find(connection: Connection, project_id: int, digest: str, now: datetime) -> Import | None:
    """Return the last import of this content that has not been undone, replaced or removed, if any."""
    found = _read(connection, project_id, now, imports.c.digest == digest, imports.c.ending.is_(None), most=1)
    return found[0] if found else None


def get(connection: Connection, project_id: int, import_id: int, now: datetime) -> Import:
    """Return the import, or raise `NotFoundError`."""
    found = _read(connection, project_id, now, imports.c.id == import_id)
    if not found:
        raise NotFoundError(f"There is no import {import_id}.")
    return found[0]


def progress(connection: Connection, import_id: int) -> tuple[int, Counter[str]]:
    """Return how many records are written, and the counts of their labels.

    The caller holds the project's lock, since the same import may run twice.
    """
    row = connection.execute(select(imports).where(imports.c.id == import_id, imports.c.ending.is_(None))).first()
    if row is None:
        raise ConflictError("The import was undone or removed while it ran. Run it again to complete it.")
    return row.written, Counter(row.counts or {})


def advance(connection: Connection, import_id: int, count: int, now: datetime) -> None:
    connection.execute(update(imports).where(imports.c.id == import_id).values(written=count, heartbeat_at=now))


def change_total(connection: Connection, import_id: int, total: int) -> None:
    connection.execute(update(imports).where(imports.c.id == import_id).values(total=total))


def note_counts(connection: Connection, import_id: int, counts: Counter[str]) -> None:
    """Store the counts of an import's labels.

    An import that 0.1.0 began keeps none, since its first part can be neither counted nor undone.
    """
    this = imports.c.id == import_id, imports.c.counts.is_not(None)
    connection.execute(update(imports).where(*this).values(counts=dict(counts)))


def note_alive(connection: Connection, import_id: int, now: datetime) -> None:
    connection.execute(update(imports).where(imports.c.id == import_id).values(heartbeat_at=now))


def finish(connection: Connection, project_id: int, import_id: int, name: str, now: datetime) -> None:
    """Mark the import as finished, and any interrupted one of the same name as replaced."""
    connection.execute(update(imports).where(imports.c.id == import_id).values(finished_at=now))
    namesakes = imports.c.project_id == project_id, imports.c.name == name, imports.c.ending.is_(None)
    interrupted = update(imports).where(*namesakes, import_was_interrupted(now))
    connection.execute(interrupted.values(ending="replaced", finished_at=now))
    projects.raise_revision(connection, project_id)


def abandon(connection: Connection, import_id: int, now: datetime) -> None:
    """Show the import or its undo as interrupted at once, without waiting for `IMPORT_SILENCE`."""
    note_alive(connection, import_id, now - IMPORT_SILENCE)


def begin_undo(connection: Connection, project_id: int, import_id: int, now: datetime, by: str | None) -> Import:
    """Mark the import as being undone, and return it as it was. Raises `ConflictError` if it cannot be."""
    projects.lock(connection, project_id)
    found = get(connection, project_id, import_id, now)
    if found.cannot_undo:
        raise ConflictError(f"Import {import_id} cannot be undone. {found.cannot_undo}")
    undoing = {"ending": "undone", "finished_at": None, "heartbeat_at": now, "undone_by": by}
    connection.execute(update(imports).where(imports.c.id == import_id).values(undoing))
    projects.raise_revision(connection, project_id)
    return found


def finish_undo(connection: Connection, project_id: int, import_id: int, now: datetime) -> None:
    projects.lock(connection, project_id)
    connection.execute(update(imports).where(imports.c.id == import_id).values(finished_at=now, heartbeat_at=now))
    projects.raise_revision(connection, project_id)


def rename(connection: Connection, import_id: int, name: str) -> None:
    connection.execute(update(imports).where(imports.c.id == import_id).values(name=name))


def remove(connection: Connection, project_id: int, import_id: int, now: datetime) -> None:
    """Take the import off the list, and with it any fault. Its labels stay for good.

    A nameless row stays too, since its steps keep those labels when an earlier import of them is undone.
    """
    projects.lock(connection, project_id)
    if get(connection, project_id, import_id, now).state in ("running", "undoing"):
        raise ConflictError("The import is still running.")
    forgotten = {"ending": "forgotten", "name": "", "finished_at": now}
    digest = select(imports.c.digest).where(imports.c.id == import_id, imports.c.ending.is_(None)).scalar_subquery()
    # `--again` leaves several records of one content, and any of them would make the files a repeat.
    twins = imports.c.project_id == project_id, imports.c.digest == digest, imports.c.finished_at.is_not(None)
    connection.execute(update(imports).where(*twins).values(digest=""))
    connection.execute(update(imports).where(imports.c.id == import_id).values(forgotten))
    projects.raise_revision(connection, project_id)


def of_project(connection: Connection, project_id: int, now: datetime, *, most: int | None = None) -> list[Import]:
    """Return the project's imports: the unfinished ones first, and otherwise the newest."""
    return _read(connection, project_id, now, most=most)


def _read(
    connection: Connection, project_id: int, now: datetime, *conditions: ColumnElement[bool], most: int | None = None
) -> list[Import]:
    query = select(imports).where(imports.c.project_id == project_id, _NOT_FORGOTTEN, *conditions)
    order = imports.c.finished_at.is_not(None), imports.c.id.desc()
    found = []
    for row in connection.execute(query.order_by(*order).limit(most)):
        state = _state(row, now)
        counts = {
            name: None if row.counts is None else row.counts.get(name, 0)
            for name in ("new", "changed", "unchanged", "removed")
        }
        found.append(Import(**row._asdict(), **counts, state=state, cannot_undo=_why_no_undo(row, state)))
    return found


def _state(row: Row[Any], now: datetime) -> State:
    if row.finished_at:
        ending: State | None = row.ending
        return ending or "finished"
    is_alive = row.heartbeat_at > now - IMPORT_SILENCE
    if row.ending == "undone":
        return "undoing" if is_alive else "partly undone"
    return "running" if is_alive else "interrupted"


def _why_no_undo(row: Row[Any], state: State) -> str | None:
    if row.digest.startswith(SOURCE):
        return "Its labels came from a connected tool, which would send them again."
    if row.counts is None:
        return "It was made by kappawatch 0.1.0, which kept no record of what an import changed."
    reasons = {
        "running": "It is still running.",
        "undoing": "It is being undone.",
        "undone": "It has been undone already.",
    }
    return reasons.get(state)
