"""The mappings that a project remembers: for each shape of file, the flags that were chosen in its preview."""

import json
from typing import Any

from sqlalchemy import Connection, delete, insert, select

from kappawatch.domain.values import folded
from kappawatch.store.db.tables.previews import remembered_mappings
from kappawatch.store.projects import projects

Flags = dict[str, Any]  # by field of `ReadOptions`


def find(connection: Connection, project_id: int, shape: str) -> Flags:
    """Return the flags for files of this shape, which are empty if none are remembered."""
    stored = connection.scalar(select(remembered_mappings.c.flags).filter_by(project_id=project_id, shape=shape))
    flags: Flags = json.loads(stored or "{}")
    return flags


def put(connection: Connection, project_id: int, shape: str, flags: Flags, import_id: int | None) -> None:
    """Remember these flags in place of earlier ones. Empty flags leave the shape to the guess again."""
    projects.lock(connection, project_id)
    if flags == find(connection, project_id, shape):
        return
    _forget(connection, project_id=project_id, shape=shape)
    if flags:
        row = {"project_id": project_id, "shape": shape, "import_id": import_id, "flags": json.dumps(flags)}
        connection.execute(insert(remembered_mappings).values(row))


def forget_import(connection: Connection, project_id: int, import_id: int) -> None:
    """Forget the mapping that was chosen for this import."""
    _forget(connection, project_id=project_id, import_id=import_id)


def forget_naming(connection: Connection, project_id: int, name: str) -> None:
    """Forget the mappings that hold a rater's or question's name, even as part of a column's."""
    query = select(*remembered_mappings.c["shape", "flags"]).filter_by(project_id=project_id)
    for shape, flags in connection.execute(query).all():
        values = (value if isinstance(value, list) else [value] for value in json.loads(flags).values())
        if any(folded(name) in folded(str(text)) for texts in values for text in texts):
            _forget(connection, project_id=project_id, shape=shape)


def _forget(connection: Connection, **columns: object) -> None:
    connection.execute(delete(remembered_mappings).filter_by(**columns))
