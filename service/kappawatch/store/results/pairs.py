"""Reads a question's published pairs in two steps, since a page shows few of the thousands that there can be."""

from collections.abc import Iterable, Sequence

from sqlalchemy import Connection, bindparam, select

from kappawatch.store.db.look_up import LookUp
from kappawatch.store.db.tables.scoring import results

_PAIRS = results.c.question_id == bindparam("question"), results.c.window == "all", results.c.list == "pairs"
_NAMES = select(*results.c["position", "name", "other_name"]).where(*_PAIRS).order_by(results.c.position)
_STATUSES = select(*results.c["position", "status"]).where(*_PAIRS)
_BODIES = LookUp(select(*results.c["position", "body"]).where(*_PAIRS), results.c.position)


def names(connection: Connection, question_id: int) -> Sequence[tuple[int, str, str]]:
    """Return each pair's position and its raters' names, the lowest pair first."""
    return connection.execute(_NAMES, {"question": question_id}).all()


def statuses(connection: Connection, question_id: int) -> dict[int, str]:
    """Return each pair's status by its position."""
    return dict(connection.execute(_STATUSES, {"question": question_id}).all())


def bodies(connection: Connection, question_id: int, positions: Iterable[int]) -> list[str]:
    """Return the pairs at these positions, the lowest first."""
    return [body for _, body in sorted(map(tuple, _BODIES(connection, positions, question=question_id)))]
