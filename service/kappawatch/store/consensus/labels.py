"""Reads and writes the stored consensus."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

import numpy as np
from sqlalchemy import BigInteger, ColumnElement, Connection, Text, bindparam, cast, delete, exists, func, select

from kappawatch.stats.arrays import Bools, Floats, Ints, Numbers
from kappawatch.store.consensus.rulings import is_settled
from kappawatch.store.db.database import insert_many
from kappawatch.store.db.look_up import LookUp
from kappawatch.store.db.tables.consensus import IS_DISPUTED, consensus_labels


class ConsensusRow(NamedTuple):
    item_id: int
    value: str  # JSON
    confidence: float
    n_labels: int
    disputed: bool


class ConsensusColumns(NamedTuple):
    item_id: Ints
    value: Numbers  # of Python strings
    confidence: Floats
    n_labels: Ints
    disputed: Bools


_MILLION = 1_000_000
_OF_QUESTION = consensus_labels.c.question_id == bindparam("question")
_ROWS = select(*consensus_labels.c[ConsensusRow._fields]).where(_OF_QUESTION)
_BY_ITEM = LookUp(_ROWS, consensus_labels.c.item_id)
_DELETE = delete(consensus_labels).where(_OF_QUESTION, consensus_labels.c.item_id == bindparam("item"))


def of_question(connection: Connection, question_id: int) -> ConsensusColumns:
    """Return all of a question's rows, in the order of the items' ids."""
    rows = connection.execute(_ROWS.order_by(consensus_labels.c.item_id), {"question": question_id}).all()
    types = np.int64, object, np.float64, np.int64, bool
    return ConsensusColumns(*(np.array([row[index] for row in rows], dtype) for index, dtype in enumerate(types)))


def of_items(connection: Connection, question_id: int, item_ids: Iterable[int]) -> dict[int, ConsensusRow]:
    return {row.item_id: ConsensusRow(*row) for row in _BY_ITEM(connection, item_ids, question=question_id)}


def disputes(connection: Connection, question_id: int) -> tuple[Ints, Floats]:
    """Return the ids of the items whose votes differ, and the confidence in each."""
    # Joined by the database, which is much faster than rows. It writes whole numbers much faster than fractions.
    columns = consensus_labels.c.item_id, cast(consensus_labels.c.confidence * _MILLION, BigInteger)
    query = select(*(func.aggregate_strings(cast(column, Text), ",") for column in columns))
    row = connection.execute(query.where(_OF_QUESTION, IS_DISPUTED), {"question": question_id}).one()
    item_ids, millionths = (np.fromstring(text or "", dtype=np.int64, sep=",") for text in row)
    return item_ids, millionths / _MILLION


def has_final_label(question_id: int, item_id: ColumnElement[int]) -> ColumnElement[bool]:
    """Return the condition that an item has a consensus, a ruling or gold."""
    stored = consensus_labels.alias()
    return exists().where(stored.c.question_id == question_id, stored.c.item_id == item_id) | is_settled(
        question_id, item_id
    )


def remove(connection: Connection, question_id: int, item_ids: Collection[int]) -> None:
    if item_ids:
        connection.execute(_DELETE, [{"question": question_id, "item": item_id} for item_id in item_ids])


def add(connection: Connection, question_id: int, rows: Iterable[ConsensusRow]) -> None:
    columns = ("question_id", *ConsensusRow._fields)
    insert_many(connection, consensus_labels, columns, [(question_id, *row) for row in rows])
