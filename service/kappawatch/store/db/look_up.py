"""Finds rows by many keys in one statement, which is built once: building one takes longer than running it."""

import json
from collections.abc import Iterable, Sequence
from typing import Any

from sqlalchemy import ARRAY, Column, Connection, Row, Select, bindparam, func, select, true


class LookUp:
    """The rows of a query whose `column` holds one of some keys. The query's order holds among the rows of each key."""

    def __init__(self, query: Select[*tuple[Any, ...]], column: Column[Any]) -> None:
        self._by_one = query.where(column == bindparam("key"))
        listed = func.json_each(bindparam("keys")).table_valued("value")
        self._on_sqlite = query.where(column.in_(select(listed.c.value)))
        # One probe of the index for each key. With IN, PostgreSQL would scan a project that it still takes for empty.
        keys = func.unnest(bindparam("keys", type_=ARRAY(column.type))).table_valued("key").render_derived()
        found = query.where(column == keys.c.key).correlate(keys).offset(0).lateral()
        self._on_postgresql = select(found).select_from(keys).join(found, true())

    def __call__(
        self, connection: Connection, keys: Iterable[object], **parameters: object
    ) -> Sequence[Row[*tuple[Any, ...]]]:
        distinct = list(dict.fromkeys(keys))
        if not distinct:
            return []
        if len(distinct) == 1:
            return connection.execute(self._by_one, {"key": distinct[0], **parameters}).all()
        if connection.dialect.name == "sqlite":
            as_json = json.dumps(distinct, ensure_ascii=False)
            return connection.execute(self._on_sqlite, {"keys": as_json, **parameters}).all()
        return connection.execute(self._on_postgresql, {"keys": distinct, **parameters}).all()

    def query(self, connection: Connection, keys: Iterable[object]) -> Select[*tuple[Any, ...]]:
        """Return the query for these keys, to build a larger one on."""
        distinct = list(dict.fromkeys(keys))
        if connection.dialect.name == "sqlite":
            return self._on_sqlite.params(keys=json.dumps(distinct, ensure_ascii=False))
        return self._on_postgresql.params(keys=distinct)
