"""Reads and writes the attributes of items."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from sqlalchemy import ColumnElement, Connection, Select, Text, bindparam, cast, delete, exists, func, insert, select

from kappawatch.domain import limits
from kappawatch.domain.attributes import Attributes, Slice
from kappawatch.domain.errors import NotFoundError, TooLargeError
from kappawatch.domain.quoting import quoted
from kappawatch.stats.arrays import Ints
from kappawatch.store.db.database import insert_many
from kappawatch.store.db.look_up import LookUp
from kappawatch.store.db.tables.labeling import IS_CURRENT, attributes, item_attributes, labels

_NAMED = item_attributes.join(attributes)
_OF_ITEMS = LookUp(
    select(item_attributes.c.item_id, attributes.c.name, item_attributes.c.value).select_from(_NAMED),
    item_attributes.c.item_id,
)
_IDS = select(attributes.c.name, attributes.c.id).where(attributes.c.project_id == bindparam("project"))
_IS_USED = exists().where(item_attributes.c.attribute_id == attributes.c.id)
_DELETE = delete(item_attributes).where(
    item_attributes.c.item_id == bindparam("item"), item_attributes.c.attribute_id == bindparam("attribute")
)
_QUESTIONS = LookUp(select(labels.c.question_id).where(IS_CURRENT).distinct(), labels.c.item_id)
_JOINED_IDS = func.aggregate_strings(cast(item_attributes.c.item_id, Text), ",")


def names(connection: Connection, project_id: int) -> list[str]:
    """Return the attributes that any of the project's items has, in order."""
    return sorted(connection.scalars(_IDS.where(_IS_USED), {"project": project_id}))


def of_items(connection: Connection, item_ids: Iterable[int]) -> dict[int, dict[str, str]]:
    """Return the attributes of those items that have any, by the item's id and in the order of their names."""
    found: dict[int, dict[str, str]] = defaultdict(dict)
    for item_id, name, value in sorted(map(tuple, _OF_ITEMS(connection, item_ids))):
        found[item_id][name] = value
    return dict(found)


def in_slice(project_id: int, where: Slice, item_id: ColumnElement[Any]) -> ColumnElement[bool]:
    """Return the SQL condition that the item in the column `item_id` belongs to the slice."""
    return item_id.in_(_members(project_id, where, item_attributes.c.item_id))


def check_known(connection: Connection, project_id: int, where: Slice) -> None:
    """Raise `NotFoundError` if no item has the slice's attribute. A value that no item has is only an empty slice."""
    known = names(connection, project_id)
    if where.attribute not in known:
        others = f"They have {', '.join(map(quoted, known))}." if known else "They have no attributes yet."
        raise NotFoundError(f'None of this project\'s items has the attribute "{where.attribute}". {others}')


def item_ids_in(connection: Connection, project_id: int, where: Slice) -> Ints:
    """Return the ids of a slice's items. Raise `NotFoundError` as `check_known` does."""
    check_known(connection, project_id, where)
    return _as_array(connection.scalar(_members(project_id, where, _JOINED_IDS)))


def latest_item_ids(connection: Connection, project_id: int, where: Slice, most: int) -> Ints:
    """Return the ids of those of a slice's items that were first seen last."""
    item_id = item_attributes.c.item_id
    latest = _members(project_id, where, item_id).order_by(item_id.desc()).limit(most)
    return np.array(connection.scalars(latest).all(), dtype=np.int64)


def item_ids_by_value(connection: Connection, project_id: int, attribute: str) -> dict[str, Ints] | None:
    """Return the ids of the items that have each value of an attribute, or None if it has too many values to slice."""
    attribute_id = connection.scalar(
        select(attributes.c.id).where(attributes.c.project_id == project_id, attributes.c.name == attribute)
    )
    value = item_attributes.c.value
    query = select(value, _JOINED_IDS).where(item_attributes.c.attribute_id == attribute_id).group_by(value)
    rows = connection.execute(query.order_by(value).limit(limits.SLICED_VALUES + 1)).all()
    if len(rows) > limits.SLICED_VALUES:
        return None
    return {text: _as_array(joined) for text, joined in sorted(map(tuple, rows))}


def write(connection: Connection, project_id: int, given: Mapping[int, Attributes]) -> set[int]:
    """Set the attributes that are given for each item id, and return the ids of the items that this changed.

    The caller holds the project's lock.
    """
    stored = of_items(connection, given)
    changes = [
        (item_id, name, value)
        for item_id, own in given.items()
        for name, value in own.items()
        if stored.get(item_id, {}).get(name) != value
    ]
    if not changes:
        return set()
    ids = _attribute_ids(connection, project_id, {name for _, name, _ in changes})
    old = [{"item": item, "attribute": ids[name]} for item, name, _ in changes if name in stored.get(item, ())]
    if old:
        connection.execute(_DELETE, old)
    new = [(item_id, ids[name], value) for item_id, name, value in changes if value is not None]
    insert_many(connection, item_attributes, ("item_id", "attribute_id", "value"), new)
    return {item_id for item_id, _, _ in changes}


def questions_of(connection: Connection, item_ids: Iterable[int]) -> set[int]:
    """Return the ids of the questions that have a label on any of the items."""
    return {question_id for (question_id,) in _QUESTIONS(connection, item_ids)}


def _attribute_ids(connection: Connection, project_id: int, wanted: set[str]) -> dict[str, int]:
    """Return the ids of the project's attributes by name, adding those that are wanted and new."""
    known = dict(connection.execute(_IDS, {"project": project_id}).all())
    if wanted <= known.keys():
        return known
    # Those that an undo or a null has emptied make room.
    connection.execute(delete(attributes).where(attributes.c.project_id == project_id, ~_IS_USED))
    in_use = set(names(connection, project_id))
    if len(in_use | wanted) > limits.ATTRIBUTES:
        raise TooLargeError(f"A project's items can have at most {limits.ATTRIBUTES} attributes between them.")
    connection.execute(
        insert(attributes), [{"project_id": project_id, "name": name} for name in sorted(wanted - in_use)]
    )
    return dict(connection.execute(_IDS, {"project": project_id}).all())


def _members(project_id: int, where: Slice, column: ColumnElement[Any]) -> Select[Any]:
    conditions = attributes.c.project_id == project_id, attributes.c.name == where.attribute
    return select(column).select_from(_NAMED).where(*conditions, item_attributes.c.value == where.value)


def _as_array(joined: str | None) -> Ints:
    return np.fromstring(joined, dtype=np.int64, sep=",") if joined else np.empty(0, np.int64)
