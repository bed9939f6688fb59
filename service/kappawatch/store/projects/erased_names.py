"""Recognises the names of erased raters, of which only a keyed digest is kept."""

from collections.abc import Collection

from sqlalchemy import Connection, bindparam, delete, select

from kappawatch.domain.values import typed_key
from kappawatch.store.db.database import upsert, vault_of
from kappawatch.store.db.tables.labeling import erasures

_DIGESTS = select(erasures.c.digest).where(erasures.c.project_id == bindparam("project"))


def add(connection: Connection, project_id: int, name: str) -> None:
    row = {"project_id": project_id, "digest": _digest(connection, project_id, name)}
    connection.execute(upsert(connection, erasures).values(row).on_conflict_do_nothing())


def among(connection: Connection, project_id: int, names: Collection[str]) -> set[str]:
    """Those that have been erased, in any letter case, since a file may spell a name either way."""
    digests = set(connection.scalars(_DIGESTS, {"project": project_id})) if names else ()
    return {name for name in names if _digest(connection, project_id, name) in digests} if digests else set()


def remove(connection: Connection, project_id: int, name: str) -> None:
    this = erasures.c.project_id == project_id, erasures.c.digest == _digest(connection, project_id, name)
    connection.execute(delete(erasures).where(*this))


def _digest(connection: Connection, project_id: int, name: str) -> str:
    return vault_of(connection).digest(f"{project_id} {typed_key(name)}")
