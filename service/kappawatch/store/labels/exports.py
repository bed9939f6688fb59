"""The rows of the labels CSV, which hold all that `files.own_export` needs to restore each label."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain
from typing import Any

from sqlalchemy import Connection, Result, Row

from kappawatch.domain.clock import iso_from_micros
from kappawatch.store.db.tables.labeling import items, labels, spellings
from kappawatch.store.labels import current_labels, item_attributes, notes
from kappawatch.store.labels.current_labels import LabelFilter
from kappawatch.store.labels.versions import LabelKey
from kappawatch.store.projects import raters
from kappawatch.store.projects.questions import Question

_ROWS_AT_ONCE = 500  # larger parts outlive the young generations, and then set off full garbage collections
_VALUES_REMEMBERED = 10_000
_READ = (
    *labels.c["question_id", "item_id", "rater_id", "adjudication", "retest", "entered_by"],
    *labels.c["labeled_at", "made_at", "received_at"],
    *items.c["name", "url", "text"],
    spellings.c.value,
)


def rows(
    connection: Connection, project_id: int, asked: Sequence[Question], only: LabelFilter
) -> Iterator[tuple[Any, ...]]:
    """Yield the `EXPORT_COLUMNS` of each current label.

    They come item by item, in the order of their arrival, on which `score_first` may rest.
    """
    by_id = {question.id: question for question in asked}
    rater_by_id = {rater.id: rater for rater in raters.of_project(connection, project_id)}
    corrections = _corrections(connection, project_id, list(by_id), only)
    noted = notes.of_questions(connection, list(by_id))
    unwritten_declarations = {question.id: _declaration(question) for question in asked}

    @lru_cache(_VALUES_REMEMBERED)
    def decode(question_id: int, raw_value: str) -> tuple[Any, str | None]:
        """Return a value, and why it cannot be scored."""
        value = json.loads(raw_value)
        return value, current_labels.why_unscored(by_id[question_id], value)

    query = current_labels.matching(project_id, only).with_only_columns(*_READ)
    query = query.where(labels.c.question_id.in_(by_id)).order_by(labels.c.item_id, labels.c.id)
    attributes: dict[int, dict[str, str]] = {}
    has_attributes = bool(item_attributes.names(connection, project_id))

    def with_attributes(found: Result[Any]) -> Iterator[Any]:
        """Yield the rows in parts, while `attributes` holds those of the part's items."""
        for part in found.partitions():
            attributes.clear()
            attributes.update(item_attributes.of_items(connection, (row.item_id for row in part)))
            yield part

    with connection.execute(query.execution_options(yield_per=_ROWS_AT_ONCE)) as found:
        # Rows are unpacked, since reading their fields by name would take longer than all the rest.
        row: Any
        for row in chain.from_iterable(with_attributes(found) if has_attributes else found.partitions()):
            (
                question_id,
                item_id,
                rater_id,
                adjudication,
                retest,
                editor_id,
                labeled_at,
                made_at,
                received_at,
                item,
                url,
                text,
                raw_value,
            ) = row
            question = by_id[question_id]
            rater = rater_by_id[rater_id]
            editor = rater_by_id.get(editor_id)
            value, unscored = decode(question_id, raw_value)
            yield (
                item,
                rater.name,
                question.name,
                value,
                _time(labeled_at),
                adjudication,
                url,
                text,
                "excluded" if rater.excluded else rater.role,
                "text" if isinstance(value, str) else "json",
                editor.name if editor else None,
                _time(made_at),
                _time(received_at),
                corrections.get((question_id, item_id, rater_id, adjudication, retest)) if corrections else None,
                unscored,
                rater.display_name,
                rater.role if rater.excluded else None,
                question.unsupported,
                unwritten_declarations.pop(question_id, None),
                attributes.get(item_id),
                rater.team,
                retest or None,
                noted.get((question_id, item_id, rater_id)) if adjudication else None,
            )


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
    return row.question_id, row.item_id, row.rater_id, row.adjudication, row.retest


@lru_cache(maxsize=16)  # a label's times are mostly the same, and a batch shares its time of arrival
def _time(micros: int | None) -> str | None:
    return None if micros is None else iso_from_micros(micros)


def _declaration(question: Question) -> dict[str, Any] | None:
    return question.declaration.model_dump(exclude_none=True) or None
