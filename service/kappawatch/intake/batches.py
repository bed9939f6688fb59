"""Takes a batch of labels from the REST API: all of it or none."""

from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import Connection

from kappawatch.domain.errors import BadRowsError, RowProblem
from kappawatch.domain.events import LabelEvent
from kappawatch.intake import digests
from kappawatch.store.labels import receipts, write
from kappawatch.store.projects import projects, questions

# A larger batch without times is an upload of earlier work, whose order says nothing about when it was done.
LIVE_BATCH = 100


def receive(
    connection: Connection,
    project_id: int,
    events: Sequence[LabelEvent],
    idempotency_key: str | None,
    now: datetime,
    *,
    bulk: bool = False,
) -> int:
    """Store a batch, and return how many of its events were no repeat. Raises `BadRowsError` if any misfits."""
    projects.lock(connection, project_id)
    if idempotency_key is not None:
        digest = digests.of_batch(events)
        if not receipts.is_first_use(connection, project_id, idempotency_key, digest, now):
            return 0
    known = questions.of_project(connection, project_id)
    declared = {name: question.declaration for name, question in known.items()}
    if problems := [RowProblem(row, "value", cause) for row, cause in write.find_misfits(declared, events)]:
        raise BadRowsError(problems)
    live = len(events) <= LIVE_BATCH and not bulk
    return write.add_events(connection, project_id, events, now, live=live, known=known)
