"""Published results: lists of JSON rows for each question and window, in the order in which they are read."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Literal, NamedTuple, get_args

from sqlalchemy import Connection, bindparam, delete, exists, select

from kappawatch.domain.policy import Window
from kappawatch.store.db.database import insert_many
from kappawatch.store.db.look_up import LookUp
from kappawatch.store.db.tables.labeling import questions
from kappawatch.store.db.tables.scoring import results
from kappawatch.store.db.transactions import in_parts
from kappawatch.store.results import positions

ListName = Literal[
    "scores", "pairs", "categories", "raters", "confusions", "flags", "trend", "markers", "slices", "teams"
]


# A plain tuple, since thousands of named ones would set off a full garbage collection.
ResultRow = tuple[str, str | None, str | None, str | None, str]
_COLUMNS = ("kind", "name", "other_name", "status", "body")  # of a `ResultRow`
_REMOVE = delete(results).where(
    results.c.question_id == bindparam("question"),
    results.c.window == bindparam("window"),
    results.c.list == bindparam("list"),
    results.c.position.in_(bindparam("positions", expanding=True)),
)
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


@dataclass(frozen=True)
class StoredList:
    """One of a question's lists, as it is stored."""

    question_id: int
    window: Window
    name: ListName
    rows: dict[int, ResultRow]  # by position

    def edit_to(self, rows: Sequence[ResultRow]) -> "ListEdit":
        """Return what to write so that the list holds these rows, in this order."""
        position_of = {row: position for position, row in self.rows.items()}
        wanted = dict(zip(positions.assign(map(position_of.get, rows)), rows, strict=True))
        removed = [position for position, row in self.rows.items() if wanted.get(position) != row]
        added = [(position, *row) for position, row in wanted.items() if self.rows.get(position) != row]
        return ListEdit(self.question_id, self.window, self.name, removed, added)


@dataclass(frozen=True)
class ListEdit:
    """The rows of a list that change. It holds only for as long as nobody else changes the list."""

    question_id: int
    window: Window
    name: ListName
    removed: list[int]  # positions
    added: list[tuple[int, *ResultRow]]

    def store(self, connection: Connection) -> None:
        if self.removed:
            this_list = {"question": self.question_id, "window": self.window, "list": self.name}
            for part in in_parts(self.removed):
                connection.execute(_REMOVE, {**this_list, "positions": part})
        rows = [(self.question_id, self.window, self.name, *row) for row in self.added]
        insert_many(connection, results, ("question_id", "window", "list", "position", *_COLUMNS), rows)


def load(
    connection: Connection, question_id: int, windows: Sequence[Window]
) -> dict[tuple[Window, ListName], StoredList]:
    """Return every list that a question can have in these windows, by window and name."""
    keys = product(windows, get_args(ListName))
    found = {(window, name): StoredList(question_id, window, name, {}) for window, name in keys}
    query = select(*results.c["window", "list", "position"], *results.c[_COLUMNS])
    for row in connection.execute(
        query.where(results.c.question_id == question_id, results.c.window.in_(windows))
    ).all():
        found[row[:2]].rows[row[2]] = row[3:]
    return found


def by_question(
    connection: Connection, question_ids: Iterable[int], window: Window, name: ListName
) -> dict[int, list[str]]:
    """Return the bodies of a whole list by question id, for the questions that have any."""
    found = defaultdict(list)
    for question_id, body in _OF_QUESTIONS(connection, question_ids, window=window, list=name):
        found[question_id].append(body)
    return dict(found)


def has_rows(connection: Connection, project_id: int, name: ListName) -> bool:
    """Return whether any question of the project has a row in this list over all labels."""
    rows = exists().where(results.c.question_id == questions.c.id, results.c.window == "all", results.c.list == name)
    query = select(questions.c.id).where(questions.c.project_id == project_id, rows)
    return connection.scalar(query.limit(1)) is not None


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
        results.c.position > min(after, positions.END),
    )
    if only.kind is not None:
        query = query.where(results.c.kind == only.kind)
    if only.name is not None:
        query = query.where((results.c.name == only.name) | (results.c.other_name == only.name))
    if only.status is not None:
        query = query.where(results.c.status == only.status)
    return [(position, body) for position, body in connection.execute(query.order_by(results.c.position).limit(limit))]
