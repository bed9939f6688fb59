"""Which projects' results are out of date."""

from collections.abc import Mapping
from datetime import datetime, timedelta
from importlib.metadata import version
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row, Select, func, or_, select, update

from kappawatch.domain import clock
from kappawatch.domain.clock import from_micros, to_micros
from kappawatch.domain.errors import NotFoundError
from kappawatch.domain.policy import Window
from kappawatch.store.db.tables.labeling import imports, projects
from kappawatch.store.db.tables.scoring import recomputes, schedule
from kappawatch.store.projects.faults import import_is_running
from kappawatch.store.projects.projects import raise_revision

VERSION = version("kappawatch")
_IS_BEHIND = projects.c.revision > recomputes.c.revision
_IS_STALE = _IS_BEHIND | recomputes.c.lagging.is_not(None)
_FIRST_WAIT = timedelta(seconds=5)
_LONGEST_WAIT = timedelta(minutes=15)
# Results are overdue after this long, plus so many times the schedule's period and the project's last recompute.
_GRACE, _ROUNDS = timedelta(minutes=1), 3


class Freshness(NamedTuple):
    """How up to date all of a project's results are. `of` gives the same for one question and window."""

    computed_at: datetime | None
    stale: bool
    importing: bool
    attempts: int
    revision: int  # of the published results
    overdue: bool  # the scheduler has stopped, or the results have been stale for longer than it explains
    lag: timedelta  # how long the oldest change that is not in the results has waited, at most
    seconds: float | None  # that the last recompute took
    publications: int  # transactions that have published
    recomputed_at: datetime | None  # when the last recompute read the labels
    has_news: bool  # labels or settings have changed since then
    lagging: Mapping[int, datetime]  # by question id: the earlier time of its results over all labels

    @property
    def only_lags(self) -> bool:
        """Whether recent windows are being kept up to date, while results over all labels wait for a whole pass."""
        return self.computed_at != self.recomputed_at

    def of(self, question_id: int | None, window: Window) -> "Freshness":
        """Return how up to date one question's results are in one window."""
        if window == "all" and question_id is not None and question_id in self.lagging:
            return self._replace(computed_at=self.lagging[question_id], stale=True)
        return self._replace(computed_at=self.recomputed_at, stale=self.has_news)


class ScoredInputs(NamedTuple):
    """What a question's published results and alerts were made from."""

    digest: str
    holds_until: int | None  # microseconds; later, the same inputs may raise other alerts


def due(now: datetime) -> Select[int]:
    """Return a query for the ids of the projects that are to be scored now."""
    by_another_version = recomputes.c.computed_at.is_not(None) & recomputes.c.version.is_distinct_from(VERSION)
    return (
        select(recomputes.c.project_id)
        .join(projects)
        .where(
            or_(_IS_STALE, by_another_version),
            or_(recomputes.c.retry_at.is_(None), recomputes.c.retry_at <= now),
            ~import_is_running(projects.c.id, now),
        )
    )


def freshness(connection: Connection, project_id: int, now: datetime) -> Freshness:
    """Return how up to date the project's results are. Raises `NotFoundError` if it has been deleted."""
    found = freshness_by_project(connection, project_id, now)
    if not found:
        raise NotFoundError("The project has been deleted.")
    return found[project_id]


def freshness_by_project(connection: Connection, only: int | None, now: datetime) -> dict[int, Freshness]:
    """Return how up to date the results are by project id, of one project or with None of all."""
    last_import = select(func.max(imports.c.heartbeat_at)).where(imports.c.project_id == projects.c.id)
    query = select(
        *recomputes.c["project_id", "revision", "computed_at", "seconds", "attempts", "publications", "lagging"],
        *projects.c["created_at", "stale_since"],
        _IS_BEHIND.label("behind"),
        import_is_running(projects.c.id, now).label("importing"),
        last_import.scalar_subquery().label("imported_at"),
        *(select(column).scalar_subquery().label(column.name) for column in schedule.c["ticked_at", "tick_seconds"]),
    ).join_from(recomputes, projects)
    rows = connection.execute(query if only is None else query.where(projects.c.id == only))
    return {row.project_id: _freshness(row, now) for row in rows}


def _freshness(row: Row[*tuple[Any, ...]], now: datetime) -> Freshness:
    lagging = {int(question_id): from_micros(time) for question_id, time in (row.lagging or {}).items()}
    has_news = bool(row.behind or row.importing)
    stale = has_news or bool(lagging)
    lag = timedelta(0)
    if stale:
        # A busy project is stale all the time, but what is missing is never older than its last read.
        lag = max(lag, now - max(filter(None, (row.created_at, row.stale_since, row.computed_at))))
    # Nothing is computed during an import, so the wait for a recompute begins at its end.
    waited = min(lag, now - row.imported_at) if row.imported_at else lag
    allowed = _GRACE + _ROUNDS * timedelta(seconds=row.tick_seconds or 0)
    stopped = now - (row.ticked_at or row.created_at) > allowed
    overdue = stopped or waited > allowed + _ROUNDS * timedelta(seconds=row.seconds or 0)
    return Freshness(
        computed_at=min(lagging.values(), default=row.computed_at),
        stale=stale,
        importing=bool(row.importing),
        attempts=row.attempts,
        revision=row.revision,
        overdue=overdue,
        lag=lag,
        seconds=row.seconds,
        publications=row.publications,
        recomputed_at=row.computed_at,
        has_news=has_news,
        lagging=lagging,
    )


def begin(connection: Connection, project_id: int, now: datetime) -> bool:
    """Return whether the project is due, and if so record an attempt to score it.

    The attempt counts as failed until `finish`, so that even a project that kills its worker waits longer each time.
    """
    this = recomputes.c.project_id == project_id
    found = connection.execute(due(now).where(this).with_only_columns(recomputes.c.attempts, _IS_STALE)).first()
    if found is None:
        return False
    attempts, is_stale = found
    if not is_stale:  # another version's results, which count as stale from now on
        raise_revision(connection, project_id)
    connection.execute(
        update(recomputes).where(this).values(attempts=attempts + 1, retry_at=now + retry_wait(attempts))
    )
    return True


def retry_wait(attempts: int) -> timedelta:
    """Return how long a job waits before it tries again, after so many earlier failures."""
    return min(_FIRST_WAIT * (1 << min(attempts, 20)), _LONGEST_WAIT)


def start_publishing(
    connection: Connection, project_id: int, revision: int, publications: int, inputs: Mapping[int, ScoredInputs]
) -> bool:
    """Return whether this transaction may publish, and if so store its `inputs`. Other publishers wait for it.

    It may publish only over the results that it knows, which have this revision and number of publications.
    """
    unchanged = update(recomputes).where(
        recomputes.c.project_id == project_id,
        recomputes.c.revision == revision,
        recomputes.c.publications == publications,
    )
    return bool(connection.execute(unchanged.values(publications=publications + 1, inputs=inputs)).rowcount)


def finish(
    connection: Connection, project_id: int, revision: int, lagging: Mapping[int, datetime], now: datetime
) -> None:
    """Record a recompute's end, in the transaction that publishes the last of its results."""
    this = update(recomputes).where(recomputes.c.project_id == project_id)
    seconds = max(0, (clock.now() - now).total_seconds())
    published = this.values(revision=revision, version=VERSION, computed_at=now, seconds=seconds)
    times = {question_id: to_micros(time) for question_id, time in lagging.items()}
    connection.execute(published.values(attempts=0, retry_at=None, lagging=times or None))


def scored_inputs(connection: Connection, project_id: int) -> dict[int, ScoredInputs]:
    """Return the inputs of the published results by question id, for the questions whose inputs are known."""
    stored = connection.execute(select(recomputes.c.inputs).where(recomputes.c.project_id == project_id)).scalar_one()
    return {int(question_id): ScoredInputs(*fields) for question_id, fields in stored.items()}


def hold(connection: Connection, project_id: int) -> None:
    """Keep a publisher from changing the project's alerts until this transaction ends."""
    connection.execute(select(recomputes.c.project_id).where(recomputes.c.project_id == project_id).with_for_update())


def void_running(connection: Connection, project_id: int) -> None:
    """Keep a recompute that is under way from publishing, since it no longer finds the revision that it saw."""
    this = update(recomputes).where(recomputes.c.project_id == project_id)
    connection.execute(this.values(revision=recomputes.c.revision - 1, attempts=0, retry_at=None))
