"""Reads labels one by one, for people. Scoring reads them as arrays, through `label_arrays`."""

import json
from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import Any, NamedTuple

from pydantic import BaseModel, Field, JsonValue
from sqlalchemy import BigInteger, Boolean, ColumnElement, Connection, Row, Select, func, literal, select, tuple_

from kappawatch.domain.answers import check_answer
from kappawatch.domain.clock import from_micros
from kappawatch.domain.errors import InvalidInputError
from kappawatch.domain.events import EffectiveRole
from kappawatch.store.db.tables.labeling import IS_CORRECTION, IS_CURRENT, items, labels, questions, raters, spellings
from kappawatch.store.labels import item_attributes
from kappawatch.store.projects.questions import Question


class Label(BaseModel):
    item: str
    rater: str
    question: str
    value: JsonValue = Field(description="As it was spelled. Null, in a label's history, is a retraction.")
    labeled_at: datetime | None = Field(description="The source's time, where it gave one.")
    received_at: datetime
    adjudication: bool
    retest: bool
    entered_by: str | None = Field(description="Who entered the value, if not the rater: a reviewer, or gold's author.")
    current: bool
    unscored: str | None = Field(description="Why the value cannot be scored, if it cannot.")
    item_url: str | None
    item_text: str | None
    item_attributes: dict[str, str] = {}
    role: EffectiveRole = Field(description="Its rater's, or `excluded`.")


class LabelFilter(NamedTuple):
    item: str | None = None
    rater: str | None = None
    corrections: bool = False  # reviewers' corrections in place of current labels


_editors = raters.alias("editors")
_LABELS = (
    select(
        labels,
        items.c.name.label("item"),
        items.c.url,
        items.c.text,
        raters.c.name.label("rater"),
        *raters.c["role", "excluded", "display_name"],
        _editors.c.name.label("editor"),
        spellings.c.value,
    )
    .select_from(labels)
    .join(items, items.c.id == labels.c.item_id)
    .join(raters, raters.c.id == labels.c.rater_id)
    .outerjoin(_editors, _editors.c.id == labels.c.entered_by)
    .outerjoin(spellings, spellings.c.id == labels.c.spelling_id)
)


def count(
    connection: Connection, project_id: int, *, question_id: int | None = None, rater_id: int | None = None
) -> int:
    """Return the number of the project's current labels, or of those on one question or by one rater."""
    of_project = select(questions.c.id).where(questions.c.project_id == project_id, questions.c.deleted_at.is_(None))
    query = select(func.count()).where(IS_CURRENT, labels.c.question_id.in_(of_project))
    if question_id is not None:
        query = query.where(labels.c.question_id == question_id)
    if rater_id is not None:
        query = query.where(labels.c.rater_id == rater_id)
    return connection.execute(query).scalar_one()


def has_any(connection: Connection, question_id: int) -> bool:
    """Return whether the question has a current label."""
    return (
        connection.scalar(select(labels.c.id).where(IS_CURRENT, labels.c.question_id == question_id).limit(1))
        is not None
    )


def page(
    connection: Connection,
    project_id: int,
    asked: Iterable[Question],
    only: LabelFilter,
    after: tuple[int, ...],
    limit: int,
) -> list[tuple[tuple[int, ...], Label]]:
    """Return a page of labels, each with the cursor for those after it. `asked` is in the order of ids."""
    found: list[tuple[tuple[int, ...], Label]] = []
    # A label has one current version, in the index's order, but may have many corrections.
    order = (labels.c.id,) if only.corrections else labels.c["item_id", "rater_id", "adjudication", "retest"]
    if after and len(after) != 1 + len(order):
        raise InvalidInputError("The cursor belongs to another list.")
    query = matching(project_id, only).order_by(*order)
    for question in asked:
        if len(found) == limit:
            break
        if after and question.id < after[0]:
            continue
        rest = query.where(labels.c.question_id == question.id).limit(limit - len(found))
        if after and question.id == after[0]:
            place = [
                bool(part) if isinstance(column.type, Boolean) else literal(part, BigInteger)
                for column, part in zip(order, after[1:], strict=True)
            ]
            rest = rest.where(tuple_(*order) > tuple_(*place))
        rows = connection.execute(rest).all()
        attributes = item_attributes.of_items(connection, (row.item_id for row in rows))
        for row in rows:
            cursor = question.id, *(int(row._mapping[column]) for column in order)
            found.append((cursor, label_of(row, question, attributes.get(row.item_id))))
    return found


def history(connection: Connection, project_id: int, asked: Iterable[Question], item: str) -> list[Label]:
    """Return every version of every label on one item, in the order of arrival."""
    by_id = {question.id: question for question in asked}
    query = _LABELS.where(items.c.project_id == project_id, items.c.name == item).order_by(labels.c.id)
    rows = [row for row in connection.execute(query) if row.question_id in by_id]
    attributes = item_attributes.of_items(connection, (row.item_id for row in rows))
    return [label_of(row, by_id[row.question_id], attributes.get(row.item_id)) for row in rows]


def matching(project_id: int, only: LabelFilter) -> Select[Any]:
    """Return a query for rows that `label_of` takes. The caller limits it to the project's questions."""
    return _LABELS.where(*_conditions(project_id, only))


def _conditions(project_id: int, only: LabelFilter) -> Iterator[ColumnElement[bool]]:
    if only.corrections:
        yield IS_CORRECTION & ~labels.c.withdrawn & (raters.c.role == "human")
    else:
        yield IS_CURRENT
    if only.item is not None:
        yield (items.c.project_id == project_id) & (items.c.name == only.item)
    if only.rater is not None:
        yield raters.c.name == only.rater


def label_of(row: Row[Any], question: Question, attributes: dict[str, str] | None = None) -> Label:
    """Return the label in a row of the query from `matching`."""
    value = json.loads(row.value or "null")
    return Label(
        item=row.item,
        rater=row.rater,
        question=question.name,
        value=value,
        labeled_at=None if row.labeled_at is None else from_micros(row.labeled_at),
        received_at=from_micros(row.received_at),
        adjudication=row.adjudication,
        retest=row.retest,
        entered_by=row.editor,
        current=row.current,
        unscored=None if value is None else why_unscored(question, value),
        item_url=row.url,
        item_text=row.text,
        item_attributes=attributes or {},
        role="excluded" if row.excluded else row.role,
    )


def why_unscored(question: Question, value: Any) -> str | None:
    """Return why a stored value cannot be scored, or None if it can."""
    if question.unsupported:
        return question.unsupported
    try:
        question.declaration.read(check_answer(value))
    except InvalidInputError as error:
        return f"the value {error}"
    return None
