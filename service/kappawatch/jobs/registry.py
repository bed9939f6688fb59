"""The scheduled jobs, shared by the embedded scheduler and the Celery workers.

Every tick asks the database what is due, so a lost, late or repeated message costs time and nothing else.
"""

import logging
from collections.abc import Callable
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection, Select, literal, union_all

from kappawatch.alerting import lifecycle
from kappawatch.consensus import job as consensus
from kappawatch.domain import clock
from kappawatch.domain.errors import NotFoundError
from kappawatch.intake import reconcile, resettling, webhooks
from kappawatch.intake.imports import previewing
from kappawatch.jobs import housekeeping, indexing, recompute, removal
from kappawatch.notify import delivery, digest
from kappawatch.runtime import Runtime
from kappawatch.store import alerts, channels, deliveries, schedule
from kappawatch.store.consensus import fits
from kappawatch.store.db.database import UNAVAILABLE
from kappawatch.store.imports import previews
from kappawatch.store.labels import sizes
from kappawatch.store.projects import erasure, project_deletion, question_deletion
from kappawatch.store.results import item_indexes, recomputes
from kappawatch.store.tools import config_history, sources

logger = logging.getLogger(__name__)


class Job(NamedTuple):
    due: Callable[[datetime], Select[int]]  # selects the ids that have work waiting
    run: Callable[[Runtime, int], object]  # checks again that there is, since it may be called twice
    threads: int  # for the runs that are expected to be quick
    slow_threads: int  # for those that have lately been slow
    is_small: Callable[[Connection, int], bool] | None = None  # those runs get as many `threads` of their own


JOBS = {
    "backlog": Job(sources.with_backlog, webhooks.catch_up, threads=2, slow_threads=2),
    "erase": Job(erasure.due, removal.finish_erasing, threads=1, slow_threads=1),
    "resettle": Job(config_history.to_resettle, resettling.run, threads=1, slow_threads=1),
    "recompute": Job(recomputes.due, recompute.recompute, threads=3, slow_threads=1, is_small=sizes.is_small),
    "index": Job(item_indexes.due, indexing.run, threads=1, slow_threads=1),
    consensus.NAME: Job(fits.due, consensus.run, threads=1, slow_threads=1, is_small=sizes.is_small),
    "remind": Job(alerts.projects_to_remind, lifecycle.remind, threads=1, slow_threads=1),
    "digest": Job(channels.digests_due, digest.queue, threads=1, slow_threads=1),
    "deliver": Job(deliveries.channels_due, delivery.deliver, threads=32, slow_threads=32),
    "reconcile": Job(sources.due, reconcile.reconcile, threads=4, slow_threads=4),
    "delete": Job(project_deletion.due, removal.finish_deleting, threads=1, slow_threads=1),
    "delete_question": Job(question_deletion.due, removal.finish_deleting_question, threads=1, slow_threads=1),
    "delete_previews": Job(previews.due, previewing.delete_ended, threads=1, slow_threads=1),
    "housekeeping": Job(schedule.housekeeping_due, housekeeping.run, threads=1, slow_threads=1),
}


def due(runtime: Runtime) -> list[tuple[str, int]]:
    """Return each job's name with each id that it should run for, in one query for all projects."""
    now = clock.now()
    query = union_all(*(job.due(now).add_columns(literal(name)) for name, job in JOBS.items()))
    with runtime.database.read() as connection:
        return list(dict.fromkeys((name, number) for number, name in connection.execute(query)))


class Ticker:
    """Asks what is due, and now and then leaves a sign of life."""

    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._noted_at: datetime | None = None

    def tick(self) -> list[tuple[str, int]]:
        now = clock.now()
        try:
            if self._noted_at is None or abs(now - self._noted_at) >= schedule.HEARTBEAT:
                with self._runtime.database.write() as connection:
                    schedule.note_tick(connection, self._runtime.settings.recompute_seconds, now)
                self._noted_at = now
            return due(self._runtime)
        except UNAVAILABLE as error:
            logger.error("The database is unavailable: %s", getattr(error, "orig", error))
            return []


def is_small(runtime: Runtime, name: str, number: int) -> bool:
    """Return whether a job is known to have little to do."""
    check = JOBS[name].is_small
    if check is None:
        return False
    try:
        with runtime.database.read() as connection:
            return check(connection, number)
    except UNAVAILABLE:
        return False  # the job will meet the same error, and log it


def run(runtime: Runtime, name: str, number: int) -> None:
    """Runs one job, unless someone else is running it. A failure is logged, and the job comes due again."""
    about = {"job": name, "id": number}
    try:
        with runtime.database.try_lock(name, number) as ours:
            if ours:
                JOBS[name].run(runtime, number)
    except UNAVAILABLE as error:
        logger.error("The database is unavailable: %s", getattr(error, "orig", error), extra=about)
    except NotFoundError:
        logger.debug("What the job %s was for has been deleted", name, extra=about)
    except Exception:
        logger.exception("The job %s failed for id %d", name, number, extra=about)
