"""The consensus job: fits the questions whose labels have changed, and stores the rows that differ."""

import time
from collections.abc import Iterator

import numpy as np
from pydantic_core import to_json

from kappawatch.consensus import fitting
from kappawatch.consensus.fitting import QuestionFit
from kappawatch.domain import clock
from kappawatch.runtime import Runtime
from kappawatch.stats.arrays import find
from kappawatch.store.consensus import fits, labels
from kappawatch.store.consensus.fits import Fitted, FittedQuestion
from kappawatch.store.consensus.labels import ConsensusRow
from kappawatch.store.db.database import Database
from kappawatch.store.db.transactions import Pace, short_transaction
from kappawatch.store.projects import changes, projects, questions
from kappawatch.store.results.recomputes import VERSION

NAME = "consensus"  # of the job and its lock
_CONFIDENCE_STEP = 0.01  # every new label moves every confidence a little, which is not worth a write
_PATIENCE_SECONDS = 30
_POLL_SECONDS = 0.05

_Change = tuple[int, bool, ConsensusRow | None]  # an item's id, whether it has a row, and its new row


def run(runtime: Runtime, project_id: int, *, at_once: bool = False) -> None:
    """Bring a project's consensus up to date if that is due, or `at_once` even while the job rests.

    The caller holds the job's lock.
    """
    database = runtime.database
    with database.write() as connection:
        if not fits.begin(connection, project_id, clock.now(), at_once=at_once):
            return
    fitted = _fit_and_store(database, project_id)
    with database.write() as connection:
        if fitted:
            fits.finish(connection, project_id, fitted, clock.now())
        else:
            fits.give_way(connection, project_id)


def prepare_read(runtime: Runtime, project_id: int) -> None:
    """Bring the consensus up to date for a reader. Behind only by a trickle, a costly one is just asked for sooner.

    Call this outside any transaction, and then read `fits.is_stale` with the labels.
    """
    with runtime.database.read() as connection:
        if not fits.is_stale(connection, project_id):
            return
        should_wait = fits.is_worth_waiting_for(connection, project_id, clock.now())
        is_wanted = fits.is_wanted(connection, project_id)
    if should_wait:
        catch_up(runtime, project_id)
    elif not is_wanted:
        with runtime.database.write() as connection:
            fits.want(connection, project_id)


def catch_up(runtime: Runtime, project_id: int) -> bool:
    """Fit now if need be, after any fit that is under way. Return whether the consensus holds all earlier changes."""
    database = runtime.database
    with database.read() as connection:
        project = projects.find_by_id(connection, project_id)
    deadline = time.monotonic() + _PATIENCE_SECONDS

    def is_behind() -> bool:
        with database.read() as connection:
            return project is not None and fits.revision(connection, project_id) < project.revision

    while is_behind() and time.monotonic() < deadline:
        with database.try_lock(NAME, project_id) as ours:
            if ours:
                run(runtime, project_id, at_once=True)
                break
        time.sleep(_POLL_SECONDS)
    return not is_behind()


def _fit_and_store(database: Database, project_id: int) -> Fitted | None:
    """Return what was fitted, or None if a general change has overtaken it."""
    began = time.thread_time()
    changed: dict[int, list[_Change]] = {}
    with database.read() as snapshot:
        project = projects.find_by_id(snapshot, project_id)
        if project is None:
            return None
        marks = changes.marks(snapshot, project_id)
        last_label = fits.last_label(snapshot)
        before = fits.questions(snapshot, project_id)
        after = {}
        for question in questions.of_project(snapshot, project_id).values():
            digest = to_json([VERSION, marks.of_question(question.id)]).decode()
            if question.id in before and before[question.id].digest == digest:
                after[question.id] = before[question.id]
                continue
            fit = fitting.fit(snapshot, project, question, marks.n_general)
            changed[question.id] = list(_changes(fit, labels.of_question(snapshot, question.id)))
            after[question.id] = FittedQuestion(digest, fit.n_labels)

    pace = Pace()
    for question_id, waiting in changed.items():
        while waiting:
            with short_transaction(database) as connection, pace.timed() as count:
                if not fits.start_writing(connection, project_id, marks.n_general):
                    return None
                part, waiting = waiting[:count], waiting[count:]
                labels.remove(connection, question_id, [item_id for item_id, has_row, _ in part if has_row])
                labels.add(connection, question_id, [row for _, _, row in part if row])
    return Fitted(project.revision, marks.n_general, last_label, after, time.thread_time() - began)


def _changes(fit: QuestionFit, stored: labels.ConsensusColumns) -> Iterator[_Change]:
    """Yield how the stored rows differ from a fit, in the order of the items' ids."""
    for item_id in np.setdiff1d(stored.item_id, fit.item_ids, assume_unique=True).tolist():
        yield item_id, True, None
    found = fit.consensus
    value = np.array([to_json(each).decode() for each in found.values], dtype=object)[found.value]
    place, has_row = find(stored.item_id, fit.item_ids)
    old = place[has_row]
    is_same = has_row.copy()
    is_same[has_row] = (
        (stored.value[old] == value[has_row])
        & (np.abs(stored.confidence[old] - found.confidence[has_row]) < _CONFIDENCE_STEP)
        & (stored.n_labels[old] == found.n_labels[has_row])
        & (stored.disputed[old] == found.disputed[has_row])
    )
    new = np.flatnonzero(~is_same)
    new = new[np.argsort(fit.item_ids[new])]
    columns = fit.item_ids, value, found.confidence.round(4), found.n_labels, found.disputed
    rows = map(ConsensusRow, *(column[new].tolist() for column in columns))
    for row, replaces in zip(rows, has_row[new].tolist(), strict=True):
        yield row.item_id, replaces, row
