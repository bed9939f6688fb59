"""Published results: lists of JSON rows for each question and window, in the order in which they are read."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from sqlalchemy import Connection, delete, select

from kappawatch.domain.policy import Window
from kappawatch.store.db.database import insert_many
from kappawatch.store.db.tables.scoring import results

ListName = Literal["scores", "pairs", "categories", "raters", "confusions", "flags", "trend", "markers"]


class Result(NamedTuple):
    window: Window
    list: ListName
    position: int  # from 1
    kind: str
    name: str | None
    other_name: str | None
    status: str | None
    body: str


ResultRow = tuple[Window, ListName, int, str, str | None, str | None, str | None, str]  # the fields of a `Result`


class ResultFilter(NamedTuple):
    kind: str | None = None
    name: str | None = None  # either of a pair's
    status: str | None = None


def replace(connection: Connection, question_id: int, rows: Iterable[ResultRow]) -> None:
    connection.execute(delete(results).where(results.c.question_id == question_id))
    insert_many(connection, results, ("question_id", *Result._fields), [(question_id, *row) for row in rows])


def page(
    connection: Connection,
    question_id: int,
    window: Window,
    name: ListName,
    only: ResultFilter,
    after: int,
    limit: int,
) -> list[tuple[int, str]]:
    """Bodies with their positions."""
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
