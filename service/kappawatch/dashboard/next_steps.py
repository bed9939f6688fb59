"""How much is left to settle, for the overview's steps from a verdict to the finished data set."""

from dataclasses import dataclass

from sqlalchemy import Connection

from kappawatch.consensus import lists
from kappawatch.scoring.queries.item_filters import ItemFilter
from kappawatch.scoring.queries.item_labels import ItemLabels
from kappawatch.scoring.queries.remembered import Remembered
from kappawatch.store.consensus import fits
from kappawatch.store.projects import changes
from kappawatch.store.projects.projects import Project
from kappawatch.store.projects.questions import Question

_MOST_LABELS_COUNTED = 100_000  # counting the queue of more would slow the overview down
_lengths = Remembered[int](256)  # until the question's labels or the consensus change


@dataclass(frozen=True)
class QueueLength:
    n_items: int
    is_exact: bool  # or else the consensus has yet to take in the latest changes


def queue_length(connection: Connection, project: Project, question: Question) -> QueueLength | None:
    """Return the length of the whole review queue, or None if it is not known at once."""
    fitted = fits.questions(connection, project.id).get(question.id)
    if fitted is None or fitted.n_labels > _MOST_LABELS_COUNTED:
        return None
    labels_state = changes.marks(connection, project.id).of_question(question.id)
    key = connection.engine, project.created_at, question.id, labels_state, fits.version(connection, project.id)
    n_items = _lengths.get(key, lambda: _count(connection, project, question))
    is_exact = not fits.is_stale(connection, project.id)
    return QueueLength(n_items, is_exact) if n_items or is_exact else None


def _count(connection: Connection, project: Project, question: Question) -> int:
    return len(lists.queue(ItemLabels(connection, project, question), "all", ItemFilter()))
