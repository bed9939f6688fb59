"""Which projects' consensus is out of date, and when it is worth fitting again.

A fit reads all of a question's labels. So after a costly one the job rests, and a trickle of labels stays cheap.
"""

from collections.abc import Mapping
from datetime import datetime, timedelta
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, Select, func, or_, select, update

from kappawatch.store.db.database import upsert
from kappawatch.store.db.tables.consensus import consensus_fits as fits
from kappawatch.store.db.tables.labeling import labels, projects
from kappawatch.store.db.tables.scoring import recomputes
from kappawatch.store.projects.faults import import_is_running
from kappawatch.store.results.recomputes import retry_wait

_FREE_SECONDS = 0.1  # of processor time; so cheap a fit needs no rest
_REST, _SHORT_REST = 500, 5  # times the rest of a fit's processor time
_LONGEST_REST = timedelta(minutes=30)
_WAKING_GROWTH = 0.005  # so many more labels end a rest
_QUICK_SECONDS = 0.5  # a reader can wait for such a fit

_IS_BEHIND = projects.c.revision > func.coalesce(fits.c.revision, 0)
_LAST_LABEL = select(func.coalesce(func.max(labels.c.id), 0)).scalar_subquery()
_HAS_GROWN = or_(fits.c.rest_until.is_(None), fits.c.wake_at_label <= _LAST_LABEL)
_HAS_GENERAL_CHANGE = fits.c.n_general != projects.c.revision - projects.c.label_changes


class FittedQuestion(NamedTuple):
    digest: str  # of everything that its consensus depends on
    n_labels: int


class FittedProject(NamedTuple):
    """What a run of the job has seen and spent."""

    revision: int
    n_general: int
    last_label: int
    questions: Mapping[int, FittedQuestion]  # by id
    seconds: float


def _behind(now: datetime) -> Select[int]:
    """Return a query for the projects that could be fitted now, if they were not resting."""
    return (
        select(projects.c.id)
        .outerjoin(fits)
        .where(_IS_BEHIND, projects.c.deleted_at.is_(None), ~import_is_running(projects.c.id, now))
    )


def _may_retry(now: datetime) -> ColumnElement[bool]:
    return or_(fits.c.retry_at.is_(None), fits.c.retry_at <= now)


def due(now: datetime) -> Select[int]:
    """Return a query for the ids of the projects whose consensus is to be fitted now."""
    is_urgent = or_(fits.c.wanted, _HAS_GENERAL_CHANGE) & (fits.c.short_rest_until <= now)
    return _behind(now).where(_may_retry(now), or_(_HAS_GROWN, is_urgent, fits.c.rest_until <= now))


def is_stale(connection: Connection, project_id: int) -> bool:
    """Return whether the project has changed since its stored consensus was fitted."""
    return bool(connection.scalar(select(_IS_BEHIND).outerjoin_from(projects, fits).where(projects.c.id == project_id)))


def is_behind_scores(connection: Connection, project_id: int) -> bool:
    """Return whether the published scores hold a change that the stored consensus does not."""
    scored = connection.scalar(select(recomputes.c.revision).where(recomputes.c.project_id == project_id)) or 0
    return scored > revision(connection, project_id)


def is_worth_waiting_for(connection: Connection, project_id: int, now: datetime) -> bool:
    """Return whether a reader should wait for a fit: a quick one, or one after more than a trickle of labels."""
    matters = or_(fits.c.seconds < _QUICK_SECONDS, _HAS_GROWN, _HAS_GENERAL_CHANGE)
    return connection.scalar(_behind(now).where(projects.c.id == project_id, matters)) is not None


def is_wanted(connection: Connection, project_id: int) -> bool:
    return bool(connection.scalar(select(fits.c.wanted).where(fits.c.project_id == project_id)))


def want(connection: Connection, project_id: int) -> None:
    """Shorten the job's rest, since someone is reading."""
    connection.execute(update(fits).where(fits.c.project_id == project_id).values(wanted=True))


def revision(connection: Connection, project_id: int) -> int:
    """Return the project's revision as its stored consensus saw it."""
    return connection.scalar(select(fits.c.revision).where(fits.c.project_id == project_id)) or 0


def version(connection: Connection, project_id: int) -> int:
    """Return a number that rises whenever the project's stored consensus changes."""
    return connection.scalar(select(fits.c.writes).where(fits.c.project_id == project_id)) or 0


def begin(connection: Connection, project_id: int, now: datetime, *, at_once: bool) -> bool:
    """Return whether to fit the project, and if so record an attempt, which counts as failed until `finish`."""
    ready = _behind(now).where(_may_retry(now)) if at_once else due(now)
    found = connection.execute(ready.add_columns(fits.c.attempts).where(projects.c.id == project_id)).first()
    if found is None:
        return False
    attempts = found.attempts or 0
    attempt = {"attempts": attempts + 1, "retry_at": now + retry_wait(attempts)}
    row = upsert(connection, fits).values(project_id=project_id, **attempt)
    connection.execute(row.on_conflict_do_update(index_elements=["project_id"], set_=attempt))
    return True


def questions(connection: Connection, project_id: int) -> dict[int, FittedQuestion]:
    """Return by question id what its stored consensus was fitted to."""
    stored = connection.scalar(select(fits.c.inputs).where(fits.c.project_id == project_id)) or {}
    return {int(question_id): FittedQuestion(*fields) for question_id, fields in stored.items()}


def last_label(connection: Connection) -> int:
    return int(connection.execute(select(_LAST_LABEL)).scalar_one())


def start_writing(connection: Connection, project_id: int, n_general: int) -> bool:
    """Return whether this transaction may store rows. After a general change, an item's id may be another item's."""
    unchanged = select(projects.c.id).where(
        projects.c.id == project_id, projects.c.revision - projects.c.label_changes == n_general
    )
    counted = update(fits).where(fits.c.project_id.in_(unchanged)).values(writes=fits.c.writes + 1)
    return bool(connection.execute(counted).rowcount)


def give_way(connection: Connection, project_id: int) -> None:
    """Record that a run stopped for a newer change, which is no failure."""
    connection.execute(update(fits).where(fits.c.project_id == project_id).values(attempts=0, retry_at=None))


def finish(connection: Connection, project_id: int, fitted: FittedProject, now: datetime) -> None:
    cost = timedelta(seconds=max(fitted.seconds - _FREE_SECONDS, 0))
    n_labels = sum(question.n_labels for question in fitted.questions.values())
    connection.execute(
        update(fits)
        .where(fits.c.project_id == project_id)
        .values(
            revision=fitted.revision,
            n_general=fitted.n_general,
            inputs=fitted.questions,
            seconds=fitted.seconds,
            attempts=0,
            retry_at=None,
            rest_until=now + min(_REST * cost, _LONGEST_REST),
            short_rest_until=now + min(_SHORT_REST * cost, _LONGEST_REST),
            wanted=False,
            wake_at_label=fitted.last_label + int(_WAKING_GROWTH * n_labels) + 1,
        )
    )
