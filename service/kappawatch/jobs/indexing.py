"""The index job: makes a large question's index of items again once enough has changed.

Lists are exact with an old index, or with none. A newer one only makes them quicker, and renews its precedents.
"""

from datetime import datetime, timedelta

from sqlalchemy import Connection

from kappawatch.domain import clock
from kappawatch.runtime import Runtime
from kappawatch.scoring.labels.loading import load_labels
from kappawatch.scoring.labels.selection import select
from kappawatch.scoring.queries.item_index import ItemIndex
from kappawatch.store.db.transactions import short_transaction
from kappawatch.store.labels import label_changes
from kappawatch.store.projects import changes, projects, questions
from kappawatch.store.projects.projects import Project
from kappawatch.store.projects.questions import Question
from kappawatch.store.results import item_indexes
from kappawatch.store.results.item_indexes import NewIndex, StoredIndex

FEWEST_LABELS = 10_000  # fewer are loaded as quickly as an excerpt
_MOST_CHANGED = 500  # items
_SHARE_CHANGED = 0.02
_LONGEST_WAIT = timedelta(minutes=15)
_AFTER_A_FAILURE = timedelta(minutes=1)


def run(runtime: Runtime, project_id: int) -> None:
    """Index those of a project's questions that need it, one at a time."""
    database, now = runtime.database, clock.now()
    with database.read() as connection:
        project = projects.find_by_id(connection, project_id)
        if project is None:
            return
        asked = questions.of_project(connection, project_id).values()
        times = {question.name: _when_to_index(connection, project, question, now) for question in asked}
    again_at = min((time for time in times.values() if time and time > now), default=None)
    outdated = [name for name, time in times.items() if time and time <= now]

    def note_check(again_at: datetime | None) -> None:
        with database.write() as connection:
            item_indexes.note_check(connection, project_id, project.revision, again_at)

    if outdated:
        note_check(now + _AFTER_A_FAILURE)
    for name in outdated:
        with database.read() as snapshot:
            new = _index(snapshot, project_id, name, now)
        if new:
            with short_transaction(database, project_id) as connection:
                item_indexes.store(connection, project_id, new)
    note_check(again_at)


def _when_to_index(connection: Connection, project: Project, question: Question, now: datetime) -> datetime | None:
    """Return when a question is to be indexed if nothing more changes, or None for never."""
    if question.unsupported:
        return None
    stored = item_indexes.find(connection, project.id, question.id)
    if stored is None:
        return now if item_indexes.has_labels(connection, question.id, FEWEST_LABELS) else None
    if not stored.changed:
        return None
    return now if _has_changed_much(stored) else stored.made_at + _LONGEST_WAIT


def _has_changed_much(stored: StoredIndex) -> bool:
    return len(stored.changed) >= min(_MOST_CHANGED, _SHARE_CHANGED * stored.n_items)


def _index(snapshot: Connection, project_id: int, name: str, now: datetime) -> NewIndex | None:
    """Return a question's new index, or None if the question is gone."""
    project = projects.find_by_id(snapshot, project_id)
    question = questions.of_project(snapshot, project_id).get(name)
    if project is None or question is None:
        return None
    scored = select(load_labels(snapshot, project, question))
    whole = scored if scored.source.is_whole else select(load_labels(snapshot, project, question, whole=True))
    index = ItemIndex.of(scored, whole)
    marks, position = changes.marks(snapshot, project_id), label_changes.position(snapshot, question.id)
    return NewIndex(question.id, marks, position, len(index.keys), now, index.to_bytes())
