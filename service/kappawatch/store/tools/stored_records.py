"""Reads the lives of some tasks or annotations, lets the caller change them, and writes back what changed."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import fields
from functools import cache
from operator import attrgetter
from typing import Generic

from sqlalchemy import Connection, Table, bindparam, select, update

from kappawatch.store.db.database import insert_many
from kappawatch.store.db.look_up import LookUp
from kappawatch.store.tools.records import L


class Register(Generic[L]):
    """The caller holds the project's lock."""

    def __init__(self, connection: Connection, project_id: int, table: Table, kind: type[L]) -> None:
        self._connection = connection
        self._project_id = project_id
        self._table = table
        self._kind = kind
        self._columns = tuple(field.name for field in fields(kind))
        self._written = tuple(name for name in self._columns if name != "id")
        self._row = attrgetter(*self._written)
        self._by_name: defaultdict[str, list[L]] = defaultdict(list)
        self._as_stored: dict[int | None, tuple[object, ...]] = {}

    def __iter__(self) -> Iterator[L]:
        return (life for lives in self._by_name.values() for life in lives)

    def __getitem__(self, name: str) -> list[L]:
        return self._by_name[name]

    def load(self, column: str, values: Iterable[object]) -> None:
        """Adds the lives with one of these values in the column, and keeps those already read as they are."""
        for life in self._read(column, values):
            if life.id not in self._as_stored:
                self._by_name[life.name].append(life)
                self._as_stored[life.id] = self._row(life)

    def save(self) -> list[L]:
        """Returns the lives that were new or changed. New ones get their ids."""
        changed = [life for life in self if self._row(life) != self._as_stored.get(life.id)]
        if old := [life for life in changed if life.id is not None]:
            self._connection.execute(
                update(self._table).where(self._table.c.id == bindparam("life")),
                [{"life": life.id, **dict(zip(self._written, self._row(life), strict=True))} for life in old],
            )
        new = [life for life in changed if life.id is None]
        rows = [(self._project_id, *self._row(life)) for life in new]
        insert_many(self._connection, self._table, ("project_id", *self._written), rows)
        ids = {(life.name, life.created_at): life.id for life in self._read("name", (life.name for life in new))}
        for life in new:
            life.id = ids[life.name, life.created_at]
        self._as_stored.update((life.id, self._row(life)) for life in changed)
        return changed

    def _read(self, column: str, values: Iterable[object]) -> Iterator[L]:
        look_up = _look_up(self._table, self._columns, column)
        return (self._kind(*row) for row in look_up(self._connection, values, project=self._project_id))


@cache
def _look_up(table: Table, columns: tuple[str, ...], key: str) -> LookUp:
    query = select(*table.c[columns]).order_by(table.c.id)
    if key == "name":  # ids are the project's own already, and this would draw SQLite to the wrong index
        query = query.where(table.c.project_id == bindparam("project"))
    return LookUp(query, table.c[key])
