"""Reads the records of some tasks or annotations, lets the caller change them, and writes back what changed."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import fields
from functools import cache
from operator import attrgetter
from typing import Generic

from sqlalchemy import Connection, Table, bindparam, select, update

from kappawatch.store.db.database import insert_many, insert_one
from kappawatch.store.db.look_up import LookUp
from kappawatch.store.tools.records import AnyToolRecord


class ToolRecords(Generic[AnyToolRecord]):
    """The records that have been read from one table, by the tool's id. The caller holds the project's lock."""

    def __init__(self, connection: Connection, project_id: int, table: Table, kind: type[AnyToolRecord]) -> None:
        self._connection = connection
        self._project_id = project_id
        self._table = table
        self._kind = kind
        self._columns = tuple(field.name for field in fields(kind))
        self._written = tuple(name for name in self._columns if name != "id")
        self._row = attrgetter(*self._written)
        self._by_name: defaultdict[str, list[AnyToolRecord]] = defaultdict(list)
        self._as_stored: dict[int | None, tuple[object, ...]] = {}

    def __iter__(self) -> Iterator[AnyToolRecord]:
        return (record for records in self._by_name.values() for record in records)

    def __getitem__(self, name: str) -> list[AnyToolRecord]:
        return self._by_name[name]

    def load(self, column: str, values: Iterable[object]) -> None:
        """Read the records with one of these values in the column. Those already read stay as they are."""
        for record in self._read(column, values):
            if record.id not in self._as_stored:
                self._by_name[record.name].append(record)
                self._as_stored[record.id] = self._row(record)

    def save(self) -> list[AnyToolRecord]:
        """Write the new and the changed records, and return them. New ones get their ids."""
        changed = [record for record in self if self._row(record) != self._as_stored.get(record.id)]
        if old := [record for record in changed if record.id is not None]:
            self._connection.execute(
                update(self._table).where(self._table.c.id == bindparam("record")),
                [{"record": record.id, **dict(zip(self._written, self._row(record), strict=True))} for record in old],
            )
        self._insert([record for record in changed if record.id is None])
        self._as_stored.update((record.id, self._row(record)) for record in changed)
        return changed

    def _insert(self, new: list[AnyToolRecord]) -> None:
        """Insert records, and give them their ids."""
        columns = ("project_id", *self._written)
        rows = [(self._project_id, *self._row(record)) for record in new]
        if len(new) == 1:
            new[0].id = insert_one(self._connection, self._table, columns, rows[0])
            return
        insert_many(self._connection, self._table, columns, rows)  # the quickest way in returns nothing
        stored = self._read("name", (record.name for record in new))
        ids = {(record.name, record.created_at): record.id for record in stored}
        for record in new:
            record.id = ids[record.name, record.created_at]

    def _read(self, column: str, values: Iterable[object]) -> Iterator[AnyToolRecord]:
        look_up = _look_up(self._table, self._columns, column)
        return (self._kind(*row) for row in look_up(self._connection, values, project=self._project_id))


@cache
def _look_up(table: Table, columns: tuple[str, ...], key: str) -> LookUp:
    query = select(*table.c[columns]).order_by(table.c.id)
    if key == "name":  # ids are the project's own already, and this would draw SQLite to the wrong index
        query = query.where(table.c.project_id == bindparam("project"))
    return LookUp(query, table.c[key])
