"""The attributes of a question's items, as codes."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
from sqlalchemy import Connection

from kappawatch.stats.arrays import Ints, find, owners
from kappawatch.store.labels import item_attributes

StoredAttributes = Mapping[str, Mapping[str, Ints] | None]  # each one's item ids by value; None with too many values

NO_VALUE = -1
_FEW_VALUES = 10  # an attribute with no more is sliced, however few items there are yet


@dataclass(frozen=True)
class CodedAttribute:
    name: str
    values: list[str]
    of_item: Ints  # by item code: the index of its value, or NO_VALUE


@dataclass(frozen=True)
class CodedAttributes:
    sliced: list[CodedAttribute] = field(default_factory=list)
    unsliced: list[str] = field(default_factory=list)  # the names of those with too many values


def load(connection: Connection, project_id: int) -> StoredAttributes:
    """Return the attributes of a project's items, which all its questions share."""
    names = item_attributes.names(connection, project_id)
    return {name: item_attributes.item_ids_by_value(connection, project_id, name) for name in names}


def code(stored: StoredAttributes, item_ids: Ints) -> CodedAttributes:
    """Return the attributes of the items with these ids, which are given by item code."""
    coded = CodedAttributes()
    if not stored:
        return coded
    codes = np.argsort(item_ids)
    sorted_ids = item_ids[codes]
    for name, by_value in stored.items():
        if by_value is None:
            coded.unsliced.append(name)
            continue
        position, is_ours = find(sorted_ids, np.concatenate(list(by_value.values())))
        value = owners(np.array([len(ids) for ids in by_value.values()]))[is_ours]
        if _names_single_items(value):
            coded.unsliced.append(name)
        elif len(value):
            of_item = np.full(len(item_ids), NO_VALUE, dtype=np.int32)
            of_item[codes[position[is_ours]]] = value
            coded.sliced.append(CodedAttribute(name, list(by_value), of_item))
    return coded


def _names_single_items(value: Ints) -> bool:
    """Return whether most items have a value of their own, as with a ticket id."""
    sizes = np.bincount(value)
    return bool(np.count_nonzero(sizes) > _FEW_VALUES and np.count_nonzero(sizes == 1) > len(value) / 2)
