"""The rows of the labels CSV, which hold all that `files.own_export` needs to restore each label."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from sqlalchemy import Connection, Row

from kappawatch.domain.clock import from_micros
from kappawatch.store.db.tables.labeling import labels
from kappawatch.store.labels import current_labels
from kappawatch.store.labels.current_labels import LabelFilter
from kappawatch.store.labels.versions import LabelKey
from kappawatch.store.projects.questions import Question

_ROWS_AT_ONCE = 5_000


def rows(
    connection: Connection, project_id: int, asked: Sequence[Question], only: LabelFilter
) -> Iterator[dict[str, Any]]:
    """Yield the current labels item by item, in the order of their arrival, on which `score_first` may rest."""
    by_id = {question.id: question for question in asked}
    corrections = _corrections(connection, project_id, list(by_id), only)
    undeclared = dict(by_id)
    query = current_labels.matching(project_id, only).where(labels.c.question_id.in_(by_id))
    query = query.order_by(labels.c.item_id, labels.c.id).execution_options(yield_per=_ROWS_AT_ONCE)
    with connection.execute(query) as found:
        for row in found:
            question = by_id[row.question_id]
            label = current_labels.label_of(row, question)
            is_first = undeclared.pop(question.id, None) is not None
            yield label.model_dump(mode="json") | {
                "value_type": "text" if isinstance(label.value, str) else "json",
                "made_at": _time(row.made_at),
                "corrections": corrections.get(_key(row)),
                "display_name": row.display_name,
                "role_if_included": row.role if row.excluded else None,
                "unsupported": question.unsupported,
                "declaration": _declaration(question) if is_first else None,
            }


def _corrections(
    connection: Connection, project_id: int, question_ids: list[int], only: LabelFilter
) -> dict[LabelKey, list[dict[str, Any]]]:
    """Return the reviewers' corrections that are kept beside a rater's own answer, by label."""
    query = current_labels.matching(project_id, only._replace(corrections=True))
    query = query.where(labels.c.question_id.in_(question_ids), ~labels.c.current).order_by(labels.c.id)
    found = defaultdict(list)
    for row in connection.execute(query):
        if row.editor is not None:  # an erased reviewer has no name to export
            times = {"labeled_at": _time(row.labeled_at), "received_at": _time(row.received_at)}
            found[_key(row)].append({"value": json.loads(row.value or "null"), "entered_by": row.editor, **times})
    return found


def _key(row: Row[Any]) -> LabelKey:
    return row.question_id, row.item_id, row.rater_id, row.adjudication


def _time(micros: int | None) -> str | None:
    return None if micros is None else from_micros(micros).isoformat().replace("+00:00", "Z")


def _declaration(question: Question) -> dict[str, Any] | None:
    return question.declaration.model_dump(exclude_none=True) or None
