"""Published results: lists of JSON rows for each question and window, in the order in which they are read."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Literal, NamedTuple

from sqlalchemy import Connection, bindparam, delete, select

from kappawatch.domain.policy import Window
from kappawatch.store.db.database import insert_many
from kappawatch.store.db.look_up import LookUp
from kappawatch.store.db.tables.scoring import results

ListName = Literal["scores", "pairs", "categories", "raters", "confusions", "flags", "trend", "markers"]


# A plain tuple, since thousands of named ones would set off a full garbage collection. Positions count from 1.
ResultRow = tuple[Window, ListName, int, str, str | None, str | None, str | None, str]
_COLUMNS = ("window", "list", "position", "kind", "name", "other_name", "status", "body")  # of a `ResultRow`
_OF_QUESTIONS = LookUp(
    select(*results.c["question_id", "body"])
    .where(results.c.window == bindparam("window"), results.c.list == bindparam("list"))
    .order_by(results.c.position),
    results.c.question_id,
)


class ResultFilter(NamedTuple):
    kind: str | None = None
    name: str | None = None  # either of a pair's
    status: str | None = None


def replace(connection: Connection, question_id: int, rows: Iterable[ResultRow]) -> None:
    connection.execute(delete(results).where(results.c.question_id == question_id))
    insert_many(connection, results, ("question_id", *_COLUMNS), [(question_id, *row) for row in rows])


def by_question(
    connection: Connection, question_ids: Iterable[int], window: Window, name: ListName
) -> dict[int, list[str]]:
    """Return the bodies of a whole list by question id, for the questions that have any."""
    found = defaultdict(list)
    for question_id, body in _OF_QUESTIONS(connection, question_ids, window=window, list=name):
        found[question_id].append(body)
    return dict(found)


def page(
    connection: Connection,
    question_id: int,
    window: Window,
    name: ListName,
    only: ResultFilter,
    after: int,
    limit: int,
) -> list[tuple[int, str]]:
    """Return the positions and bodies of a list's rows after a position."""
    query = select(results.c.position, results.c.body).where(
        results.c.question_id == question_id,
        results.c.window == window,
        results.c.list == name,
        results.c.position > min(after, 2**31 - 1),
    )
    if only.kind is not None:
        query = query.where(results.c.kind == only.kind)
    if only.name is not None:
        query = query.where((results.c.name == only.name) | (results.c.other_name == only.name))
    if only.status is not None:
        query = query.where(results.c.status == only.status)
    return [(position, body) for position, body in connection.execute(query.order_by(results.c.position).limit(limit))]
