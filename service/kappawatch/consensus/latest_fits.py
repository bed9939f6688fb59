"""Keeps large questions' latest fits in this process's memory. Losing them costs only time."""

import threading
from datetime import datetime
from typing import NamedTuple

from kappawatch.consensus.fitting import QuestionFit
from kappawatch.store.projects.projects import Project

_MOST_LABELS = 3_000_000  # in all that is kept; each takes about 45 bytes


class StoredState(NamedTuple):
    """A kept fit is of use only while these are as they were when it was stored."""

    n_general: int
    version: int  # of the stored consensus


_lock = threading.Lock()
_kept: dict[tuple[int, datetime], tuple[StoredState, dict[int, QuestionFit]]] = {}  # the oldest first


def take(project: Project, state: StoredState) -> dict[int, QuestionFit]:
    """Remove a project's fits, and return them by question id if they still hold."""
    with _lock:
        kept_in, fits = _kept.pop((project.id, project.created_at), (None, {}))
    return fits if kept_in == state else {}


def keep(project: Project, state: StoredState, fits: dict[int, QuestionFit]) -> None:
    if not fits:
        return
    with _lock:
        _kept[project.id, project.created_at] = state, fits
        while sum(fit.n_labels for _, each in _kept.values() for fit in each.values()) > _MOST_LABELS:
            del _kept[next(iter(_kept))]
