"""Reads all of a project's items, for an export."""

from collections.abc import Iterator

from sqlalchemy import Connection, exists, select

from kappawatch.domain.attributes import Slice
from kappawatch.store.db.tables.labeling import items
from kappawatch.store.labels import ids, item_attributes


def in_parts(
    connection: Connection, project_id: int, where: Slice | None, size: int
) -> Iterator[dict[int, ids.StoredItem]]:
    """Yield the items by id, oldest first, so many at a time."""
    query = select(items.c.id).where(items.c.project_id == project_id)
    if where:
        query = query.where(item_attributes.in_slice(project_id, where, items.c.id))
    item_ids = sorted(connection.scalars(query))
    for start in range(0, len(item_ids), size):
        yield dict(sorted(ids.items_by_id(connection, item_ids[start : start + size]).items()))


def details_in_use(connection: Connection, project_id: int) -> list[str]:
    """Return which of "url" and "text" any of the project's items has."""
    own = items.c.project_id == project_id
    return [
        name for name in ("url", "text") if connection.scalar(select(exists().where(own, items.c[name].is_not(None))))
    ]
