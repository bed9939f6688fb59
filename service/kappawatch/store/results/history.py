"""Past scores of the project, its categories, raters and models."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from itertools import groupby, pairwise, product
from typing import NamedTuple, get_args

from sqlalchemy import ColumnElement, Connection, and_, bindparam, delete, func, select

from kappawatch.domain.clock import from_micros, to_micros
from kappawatch.domain.policy import Window
from kappawatch.store.db.database import Database, insert_many
from kappawatch.store.db.tables.labeling import questions
from kappawatch.store.db.tables.scoring import history
from kappawatch.store.db.transactions import delete_in_parts

# A subject keeps only its last point in each such period.
PERIODS = {
    "project": timedelta(seconds=1),
    "category": timedelta(minutes=5),
    "rater": timedelta(minutes=5),
    "model": timedelta(minutes=5),
}
# From each age on, only the last point in each such period. Every period is a multiple of the one before.
THINNING = {
    timedelta(hours=1): timedelta(minutes=5),
    timedelta(days=1): timedelta(hours=1),
    timedelta(days=7): timedelta(days=1),
    timedelta(days=90): timedelta(days=7),
}


class Point(NamedTuple):
    window: Window
    kind: str
    name: str  # empty for the project
    body: str


def record(connection: Connection, question_id: int, points: Sequence[Point], now: datetime) -> None:
    """Store a publication's points, in place of any others of their windows in the same period of `PERIODS`."""
    in_their_windows = history.c.window.in_({point.window for point in points})
    for kind, period in PERIODS.items():
        period_start = now - (now - from_micros(0)) % period
        of_kind = history.c.question_id == question_id, history.c.kind == kind
        connection.execute(delete(history).where(*of_kind, history.c.computed_at >= period_start, in_their_windows))
    rows = [(question_id, to_micros(now), *point) for point in points]
    insert_many(connection, history, ("question_id", "computed_at", *Point._fields), rows)


def thin(database: Database, now: datetime) -> None:
    """Delete old points by `THINNING`. Whole publications go, so that the points that stay remain comparable."""
    with database.read() as connection:
        question_ids = list(connection.scalars(select(questions.c.id)))
    for question_id, kind, window in product(question_ids, PERIODS, get_args(Window)):
        of_kind = history.c.question_id == question_id, history.c.kind == kind, history.c.window == window
        with database.read() as connection:
            times = sorted(connection.scalars(select(history.c.computed_at).where(*of_kind).distinct()))
        # By ranges: given a list of times and one of ids, SQLite looks up every combination, while writers wait.
        for spare, run in groupby(pairwise(times), lambda pair: _share_a_period(pair[0], pair[1], now)):
            if spare:
                pairs = list(run)
                delete_in_parts(database, history, *of_kind, history.c.computed_at.between(pairs[0][0], pairs[-1][0]))


def _share_a_period(time: datetime, following: datetime, now: datetime) -> bool:
    period = max((period for age, period in THINNING.items() if now - time >= age), default=None)
    return period is not None and (time - from_micros(0)) // period == (following - from_micros(0)) // period


def page(
    connection: Connection,
    question_id: int,
    window: Window,
    subject: tuple[str, str],
    *,
    after: datetime | None,
    until: datetime | None,
    limit: int,
) -> list[tuple[datetime, str]]:
    """Return the times and bodies of a subject's points, oldest first. The subject is a kind and a name."""
    query = select(history.c.computed_at, history.c.body)
    query = query.where(history.c.question_id == question_id, _of_subject(window, subject))
    if after:
        query = query.where(history.c.computed_at > after)
    if until:
        query = query.where(history.c.computed_at <= until)
    return [(time, body) for time, body in connection.execute(query.order_by(history.c.computed_at).limit(limit))]


def last_before(
    connection: Connection, question_id: int, window: Window, subject: tuple[str, str], time: datetime
) -> str | None:
    """Return the body of the subject's point that stood at a time."""
    earlier = history.c.question_id == question_id, _of_subject(window, subject), history.c.computed_at <= time
    query = select(history.c.body).where(*earlier).order_by(history.c.computed_at.desc())
    body: str | None = connection.scalar(query.limit(1))
    return body


def samples(
    connection: Connection, question_ids: Sequence[int], window: Window, subject: tuple[str, str], most: int
) -> dict[int, list[str]]:
    """Return the bodies of evenly spaced points by question id, oldest first and ending with the latest."""
    # Written into the statement, since SQLite takes only so many parameters.
    asked = history.c.question_id.in_(bindparam("questions", question_ids, literal_execute=True))
    age = func.row_number().over(partition_by=history.c.question_id, order_by=history.c.computed_at.desc())
    total = func.count().over(partition_by=history.c.question_id)
    numbered = select(history.c.id, age.label("age"), total.label("total"))
    points = numbered.where(asked, _of_subject(window, subject)).subquery()
    step = (points.c.total + most - 1) // most
    chosen = history.c.id.in_(select(points.c.id).where((points.c.age - 1) % step == 0))
    query = select(*history.c["question_id", "body"]).where(chosen).order_by(history.c.computed_at)
    found: dict[int, list[str]] = {question_id: [] for question_id in question_ids}
    for question_id, body in connection.execute(query):
        found[question_id].append(body)
    return found


def _of_subject(window: Window, subject: tuple[str, str]) -> ColumnElement[bool]:
    kind, name = subject
    return and_(history.c.window == window, history.c.kind == kind, history.c.name == name)
