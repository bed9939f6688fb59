"""Deletes many rows in short transactions, so that labels keep coming in meanwhile."""

from sqlalchemy import ColumnElement, Table, delete, select, tuple_

from kappawatch.store.db.database import Database
from kappawatch.store.db.turns import turn

ROWS = 5_000  # in one transaction


def sweep(database: Database, table: Table, *conditions: ColumnElement[bool]) -> int:
    """Deletes the rows that meet the conditions, and says how many. The search for them holds up no writer."""
    keys = table.primary_key.columns
    total = 0
    while True:
        with database.read() as connection:
            found = connection.execute(select(*keys).where(*conditions).limit(ROWS)).all()
        if found:
            these = tuple_(*keys).in_(found) if len(keys) > 1 else keys[0].in_([key for (key,) in found])
            with turn(database) as connection:
                total += connection.execute(delete(table).where(these, *conditions)).rowcount
        if len(found) < ROWS:
            return total


def in_parts(ids: list[int], size: int = ROWS) -> list[list[int]]:
    """Split ids into as many as one transaction takes."""
    return [ids[start : start + size] for start in range(0, len(ids), size)]
