"""Keeps large questions' latest fits in this process's memory. Losing them costs only time."""

import threading
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection

from kappawatch.consensus.fitting import QuestionFit
from kappawatch.store.consensus import fits
from kappawatch.store.projects import changes
from kappawatch.store.projects.projects import Project

_MOST_LABELS = 3_000_000  # in all that is kept; each takes about 45 bytes


class StoredState(NamedTuple):
    """What is remembered of a stored consensus is of use only while these stay the same."""

    n_general: int  # a general change may delete items, and their rows with them
    version: int  # of the stored consensus


_lock = threading.Lock()
_kept: dict[tuple[int, datetime], tuple[StoredState, dict[int, QuestionFit]]] = {}  # the oldest first


def stored_state(connection: Connection, project_id: int) -> StoredState:
    return StoredState(changes.marks(connection, project_id).n_general, fits.version(connection, project_id))


def take(project: Project, state: StoredState) -> dict[int, QuestionFit]:
    """Remove a project's fits, and return them by question id if they still hold."""
    with _lock:
        kept_in, kept = _kept.pop((project.id, project.created_at), (None, {}))
    return kept if kept_in == state else {}


def keep(project: Project, state: StoredState, latest: dict[int, QuestionFit]) -> None:
    if not latest:
        return
    with _lock:
        _kept[project.id, project.created_at] = state, latest
        while sum(fit.n_labels for _, each in _kept.values() for fit in each.values()) > _MOST_LABELS:
            del _kept[next(iter(_kept))]
