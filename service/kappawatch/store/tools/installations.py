"""Keeps a tool's second installation out of a project. Its ids would pass for reused ones, and replace our labels."""

from collections.abc import Collection, Iterator, Sequence
from datetime import datetime

from sqlalchemy import Connection, exists, select

from kappawatch.domain.annotations import Changes, RecordKey, Task, creation_times, ids_of_another_installation
from kappawatch.domain.clock import from_micros, to_micros
from kappawatch.domain.errors import InvalidInputError
from kappawatch.store.db.tables.sources import annotations, tasks
from kappawatch.store.tools.records import ToolRecord
from kappawatch.store.tools.stored_records import ToolRecords


def check_export(connection: Connection, project_id: int, incoming: Sequence[Task]) -> None:
    """Refuse an export whose ids belong to other tasks and annotations in the project."""
    times = creation_times(incoming)
    known = {
        key: [from_micros(record.created_at) for record in records if record.exact]
        for key, records in _stored_records(connection, project_id, times)
    }
    if clashing := ids_of_another_installation(times, known):
        raise InvalidInputError(
            f"{len(clashing):,} tasks and annotations of this export have the ids of others in this project, so it "
            "seems to come from another installation of the tool. Import it into a project of its own."
        )


def holds_older(connection: Connection, project_id: int, began_at: datetime) -> bool:
    """Return whether there are annotations from before a tool's project began, which are therefore another's."""
    older = exists().where(
        annotations.c.project_id == project_id,
        annotations.c.deleted_at.is_(None),
        annotations.c.created_at < to_micros(began_at),
    )
    return bool(connection.scalar(select(older)))


def replaces_older(connection: Connection, project_id: int, changes: Changes, began_at: datetime) -> bool:
    """Return whether changes from a tool's project would replace or delete something older than that project."""
    times = {key: to_micros(time) for key, time in creation_times(changes.tasks).items()}
    keys: set[RecordKey] = {*times, *((deletion.kind, deletion.name) for deletion in changes.deletions)}
    return any(
        record.deleted_at is None and record.created_at < to_micros(began_at) and record.created_at != times.get(key)
        for key, records in _stored_records(connection, project_id, keys)
        for record in records
    )


def _stored_records(
    connection: Connection, project_id: int, keys: Collection[RecordKey]
) -> Iterator[tuple[RecordKey, list[ToolRecord]]]:
    for kind, table in (("task", tasks), ("annotation", annotations)):
        names = [name for its_kind, name in keys if its_kind == kind]
        stored = ToolRecords(connection, project_id, table, ToolRecord)
        stored.load("name", names)
        yield from (((kind, name), stored[name]) for name in names)
