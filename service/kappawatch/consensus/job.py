"""The consensus job: fits the questions whose labels have changed, and stores the rows that differ."""

import time

import numpy as np
from pydantic_core import to_json
from sqlalchemy import Connection

from kappawatch.consensus import fitting, latest_fits
from kappawatch.consensus.fitting import QuestionFit
from kappawatch.consensus.latest_fits import StoredState
from kappawatch.domain import clock
from kappawatch.domain.errors import BusyError
from kappawatch.runtime import Runtime
from kappawatch.stats.arrays import find
from kappawatch.store.consensus import fits, labels
from kappawatch.store.consensus.fits import FittedProject, FittedQuestion
from kappawatch.store.consensus.labels import ConsensusRow
from kappawatch.store.db.database import Database
from kappawatch.store.db.transactions import Pace, short_transaction
from kappawatch.store.projects import changes, projects, questions
from kappawatch.store.projects.projects import Project
from kappawatch.store.projects.questions import Question
from kappawatch.store.results.recomputes import VERSION

NAME = "consensus"  # of the job and its lock
_CONFIDENCE_STEP = 0.01  # every new label moves every confidence a little, which is not worth a write
_PATIENCE_SECONDS = 30
_POLL_SECONDS = 0.05

_Change = tuple[int, bool, ConsensusRow | None]  # an item's id, whether it has a row, and its new row


def run(runtime: Runtime, project_id: int, *, at_once: bool = False) -> bool:
    """Bring a project's consensus up to date if that is due, or `at_once` even while the job rests.

    Return whether it was tried. The caller holds the job's lock.
    """
    database = runtime.database
    with database.write() as connection:
        if not fits.begin(connection, project_id, clock.now(), at_once=at_once):
            return False
    fitted = _fit_and_store(database, project_id)
    with database.write() as connection:
        if fitted:
            fits.finish(connection, project_id, fitted, clock.now())
        else:
            fits.give_way(connection, project_id)
    return True


def prepare_read(runtime: Runtime, project_id: int, *, as_new_as_scores: bool = False) -> None:
    """Bring the consensus up to date for a reader. Behind only by a trickle, a costly one is just asked for sooner.

    With `as_new_as_scores`, the reader also waits for any change that the published scores hold.
    Call this outside any transaction, and then read `fits.is_stale` with the labels.
    """
    with runtime.database.read() as connection:
        if not fits.is_stale(connection, project_id):
            return
        should_wait = fits.is_worth_waiting_for(connection, project_id, clock.now())
        if as_new_as_scores and fits.is_behind_scores(connection, project_id):
            should_wait = True
        is_wanted = fits.is_wanted(connection, project_id)
    if should_wait:
        catch_up(runtime, project_id)
    elif not is_wanted:
        with runtime.database.write() as connection:
            fits.want(connection, project_id)


def prepare_download(runtime: Runtime, project_id: int) -> None:
    """Bring the consensus up to date or raise `BusyError`, since a file cannot say that it is stale."""
    if not catch_up(runtime, project_id):
        raise BusyError("The consensus does not hold the latest labels yet, as during an import. Try again shortly.")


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
            if ours and not run(runtime, project_id, at_once=True):
                break
        if not ours:
            time.sleep(_POLL_SECONDS)
    return not is_behind()


def _fit_and_store(database: Database, project_id: int) -> FittedProject | None:
    """Return what was fitted, or None if a general change has overtaken it."""
    began = time.thread_time()
    changed: dict[int, list[_Change]] = {}
    with database.read() as snapshot:
        project = projects.find_by_id(snapshot, project_id)
        if project is None:
            return None
        marks = changes.marks(snapshot, project_id)
        last_label = fits.last_label(snapshot)
        version = fits.version(snapshot, project_id)
        latest = latest_fits.take(project, StoredState(marks.n_general, version))
        before, after = fits.questions(snapshot, project_id), {}
        for question in questions.of_project(snapshot, project_id).values():
            digest = to_json([VERSION, marks.of_question(question.id)]).decode()
            if question.id in before and before[question.id].digest == digest:
                after[question.id] = before[question.id]
                continue
            fit, changed[question.id] = _refit(snapshot, project, question, latest.pop(question.id, None))
            after[question.id] = FittedQuestion(digest, fit.n_labels)
            if fit.start:
                latest[question.id] = fit

    pace = Pace()
    for question_id, waiting in changed.items():
        while waiting:
            with short_transaction(database) as connection, pace.timed() as count:
                if not fits.start_writing(connection, project_id, marks.n_general):
                    return None
                part, waiting = waiting[:count], waiting[count:]
                labels.remove(connection, question_id, [item_id for item_id, has_row, _ in part if has_row])
                labels.add(connection, question_id, [row for _, _, row in part if row])
            version += 1
    latest_fits.keep(project, StoredState(marks.n_general, version), latest)
    return FittedProject(project.revision, marks.n_general, last_label, after, time.thread_time() - began)


def _refit(
    snapshot: Connection, project: Project, question: Question, latest: QuestionFit | None
) -> tuple[QuestionFit, list[_Change]]:
    """Return a new fit with its rows as they will be stored, and the changes that lead there."""
    fit = fitting.fit(snapshot, project, question, latest.start if latest else None)
    new, old = fit.rows, latest.rows if latest else labels.of_question(snapshot, question.id)
    place, has_row = find(old.item_id, new.item_id)
    is_same = has_row.copy()
    is_same[has_row] = (
        (old.value[place[has_row]] == new.value[has_row])
        & (np.abs(old.confidence[place[has_row]] - new.confidence[has_row]) < _CONFIDENCE_STEP)
        & (old.n_labels[place[has_row]] == new.n_labels[has_row])
        & (old.disputed[place[has_row]] == new.disputed[has_row])
    )
    new.confidence[is_same] = old.confidence[place[is_same]]

    gone = np.setdiff1d(old.item_id, new.item_id, assume_unique=True).tolist()
    rows = map(ConsensusRow, *(column[~is_same].tolist() for column in new))
    found: list[_Change] = [(item_id, True, None) for item_id in gone]
    found += [(row.item_id, replaces, row) for row, replaces in zip(rows, has_row[~is_same].tolist(), strict=True)]
    return fit, found
