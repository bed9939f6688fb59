"""Keeps a tool's second installation out of a project. Its ids would pass for reused ones, and replace our labels."""

from collections.abc import Collection, Iterator, Sequence
from datetime import datetime

from sqlalchemy import Connection, exists, select

from kappawatch.domain.annotations import Changes, Task, creation_times
from kappawatch.domain.errors import InvalidInputError
from kappawatch.store.db.tables.base import to_micros
from kappawatch.store.db.tables.sources import annotations, tasks
from kappawatch.store.tools.records import Life
from kappawatch.store.tools.stored_records import Register

Key = tuple[str, str]  # a kind and an id


def check_export(connection: Connection, project_id: int, incoming: Sequence[Task]) -> None:
    times = creation_times(incoming)
    same = [
        to_micros(times[key]) in known
        for key, lives in _lives(connection, project_id, times)
        if (known := [life.created_at for life in lives if life.exact])
    ]
    if same.count(False) > max(same.count(True), 1):
        raise InvalidInputError(
            f"{same.count(False):,} tasks and annotations of this export have the ids of others in this project, so it "
            "seems to come from another installation of the tool. Import it into a project of its own."
        )


def holds_older(connection: Connection, project_id: int, began_at: datetime) -> bool:
    """Whether there are annotations from before a tool's project began, which are therefore another's."""
    older = exists().where(
        annotations.c.project_id == project_id,
        annotations.c.deleted_at.is_(None),
        annotations.c.created_at < to_micros(began_at),
    )
    return bool(connection.scalar(select(older)))


def replaces_older(connection: Connection, project_id: int, changes: Changes, began_at: datetime) -> bool:
    """Whether changes from a tool's project would replace or delete something that is older than that project."""
    times = {key: to_micros(time) for key, time in creation_times(changes.tasks).items()}
    keys: set[Key] = {*times, *((deletion.kind, deletion.name) for deletion in changes.deletions)}
    return any(
        life.deleted_at is None and life.created_at < to_micros(began_at) and life.created_at != times.get(key)
        for key, lives in _lives(connection, project_id, keys)
        for life in lives
    )


def _lives(connection: Connection, project_id: int, keys: Collection[Key]) -> Iterator[tuple[Key, list[Life]]]:
    for kind, table in (("task", tasks), ("annotation", annotations)):
        names = [name for its_kind, name in keys if its_kind == kind]
        register = Register(connection, project_id, table, Life)
        register.load("name", names)
        yield from (((kind, name), register[name]) for name in names)
