"""Finds what people have settled: each item's latest adjudication or reviewer's correction, and else its gold."""

from collections.abc import Iterable
from typing import Any, Literal, NamedTuple

from sqlalchemy import (
    ColumnElement,
    Connection,
    FromClause,
    Integer,
    Select,
    Text,
    bindparam,
    cast,
    exists,
    func,
    or_,
    select,
    true,
)

from kappawatch.store.db.look_up import LookUp
from kappawatch.store.db.tables.labeling import IS_CORRECTION, labels, questions, raters

_QUESTION = bindparam("question", type_=Integer)


class Ruling(NamedTuple):
    decided_by: Literal["adjudication", "gold"]
    label_id: int
    rater_id: int  # for a correction, the rater who was corrected
    entered_by: int | None  # the reviewer who corrected, or the author of the label that was made into gold
    time: int  # microseconds
    raw_value_id: int

    @property
    def ruler_id(self) -> int:
        return self.rater_id if self.entered_by is None else self.entered_by


def _gold_raters(question_id: int | ColumnElement[Any]) -> Select[int]:
    its_project = select(questions.c.project_id).where(questions.c.id == question_id).scalar_subquery()
    return select(raters.c.id).where(raters.c.project_id == its_project, raters.c.role == "gold")


def _conditions(table: FromClause, question_id: int | ColumnElement[Any]) -> list[ColumnElement[bool]]:
    """Return the conditions for an adjudication, a correction and gold. Those of excluded raters do not count."""
    label = table.c
    gold_raters = _gold_raters(question_id)
    by_included = exists().where(raters.c.id == label.rater_id, ~raters.c.excluded)
    by_excluded_reviewer = exists().where(raters.c.id == label.entered_by, raters.c.excluded, ~raters.c.erased)
    is_current = (label.current == true()) & ~label.retest
    is_entered = label.entered_by.is_not(None) & ~label.withdrawn & label.spelling_id.is_not(None)
    return [
        is_current & label.adjudication & by_included,
        is_entered & label.rater_id.not_in(gold_raters) & ~by_excluded_reviewer,
        is_current & label.rater_id.in_(gold_raters.where(~raters.c.excluded)),
    ]


_IS_ADJUDICATION, _IS_CORRECTED, _IS_GOLD = _conditions(labels, _QUESTION)
_FOUND = select(
    labels.c.item_id,
    or_(labels.c.adjudication, labels.c.rater_id.not_in(_gold_raters(_QUESTION))).label("is_adjudication"),
    *labels.c["id", "rater_id", "entered_by"],
    func.coalesce(labels.c.labeled_at, labels.c.received_at).label("time"),
    labels.c.spelling_id,
)
# The sum keeps the database from the indexes by question, which would lead it through all labels.
_BY_ITEM = LookUp(
    _FOUND.where(labels.c.question_id + 0 == _QUESTION, or_(_IS_ADJUDICATION, _IS_CORRECTED, _IS_GOLD)),
    labels.c.item_id,
)


def load(
    connection: Connection, question_id: int, item_ids: Iterable[int] | None = None, *, with_gold: bool = True
) -> dict[int, Ruling]:
    """Return the ruling in force by item id, for these items or with None for all."""
    if item_ids is not None:
        rows = list(_BY_ITEM(connection, item_ids, question=question_id))
    else:
        conditions = [_IS_ADJUDICATION, _IS_CORRECTED]
        if with_gold and connection.scalar(_gold_raters(question_id).limit(1)):  # no index leads to a rater's labels
            conditions.append(_IS_GOLD)
        of_question = _FOUND.where(labels.c.question_id == _QUESTION)
        parameters = {"question": question_id}
        rows = [row for each in conditions for row in connection.execute(of_question.where(each), parameters)]
    rows.sort(key=lambda row: (row.is_adjudication, row.time, row.id))
    return {
        item_id: Ruling("adjudication" if is_adjudication else "gold", *fields)
        for item_id, is_adjudication, *fields in rows
        if with_gold or is_adjudication
    }


def settled_items(connection: Connection, question_id: int) -> list[int]:
    """Return the ids of the items that have a ruling or gold."""
    return list(load(connection, question_id))


def adjudicated(connection: Connection, question_id: int) -> list[int]:
    """Return the ids of the items that have an adjudication or correction, some perhaps twice."""
    joined = select(func.aggregate_strings(cast(labels.c.item_id, Text), ",")).where(labels.c.question_id == _QUESTION)
    found = (
        connection.scalar(joined.where(each), {"question": question_id}) for each in (_IS_ADJUDICATION, _IS_CORRECTED)
    )
    return [int(item_id) for text in found if text for item_id in text.split(",")]


def last_ruled_by(connection: Connection, question_id: int, rater_id: int, n: int) -> list[int]:
    """Return the ids of the items of a rater's last `n` adjudications, the latest first."""
    theirs = labels.c.question_id == question_id, labels.c.rater_id == rater_id, _IS_ADJUDICATION
    # The sum keeps PostgreSQL from searching backwards through all labels.
    return list(connection.scalars(select(labels.c.item_id).where(*theirs).order_by((labels.c.id + 0).desc()).limit(n)))


def place_of(connection: Connection, label_id: int) -> tuple[int, int] | None:
    """Return the ids of a label's question and item, or None if there is no such label."""
    row = connection.execute(select(labels.c.question_id, labels.c.item_id).where(labels.c.id == label_id)).first()
    return (row.question_id, row.item_id) if row else None


def last_time(connection: Connection, question_id: int, item_id: int) -> int:
    """Return the time of the latest version of any label on an item, or 0."""
    latest = select(func.max(func.coalesce(labels.c.labeled_at, labels.c.received_at)))
    return connection.scalar(latest.where(labels.c.item_id == item_id, labels.c.question_id + 0 == question_id)) or 0


def is_settled(question_id: int, item_id: ColumnElement[int]) -> ColumnElement[bool]:
    """Return the condition that an item has a ruling or gold."""
    table = labels.alias()
    on_item = table.c.item_id == item_id, table.c.question_id + 0 == question_id
    return exists().where(*on_item, or_(*_conditions(table, question_id)))


def stand_ins(connection: Connection, question_id: int) -> list[tuple[int, int]]:
    """Return the item and rater ids of the corrections that stand in for a rater's own answer, which was never seen."""
    query = select(*labels.c["item_id", "rater_id", "current"]).where(
        labels.c.question_id == question_id, IS_CORRECTION, labels.c.rater_id.not_in(_gold_raters(question_id))
    )
    return [(item_id, rater_id) for item_id, rater_id, is_current in connection.execute(query) if is_current]
