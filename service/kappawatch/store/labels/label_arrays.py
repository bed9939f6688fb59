"""Reads a question's current labels as integer arrays, never as a Python object each."""

import json
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import psycopg
from pydantic_core import from_json
from sqlalchemy import BigInteger, ColumnElement, Connection, cast, func, select

from kappawatch.stats.arrays import Bools, Ints
from kappawatch.store.db.look_up import LookUp
from kappawatch.store.db.tables.labeling import IS_CORRECTION, IS_CURRENT, IS_RETEST, labels, raters, spellings

_CHANGED = func.coalesce(labels.c.labeled_at, labels.c.received_at)
_SIGNED_TIME = func.coalesce(labels.c.made_at, -labels.c.received_at)  # negative for a label that came in bulk
_IS_ENTERED = IS_CORRECTION & ~labels.c.withdrawn
_IS_GOLD = labels.c.rater_id.in_(select(raters.c.id).where(raters.c.role == "gold"))
_LONG_VALUE = 100  # characters, on average
_IS_FIRST_ANSWER = ~labels.c.adjudication & ~labels.c.retest
_PER_LABEL = ("item", "rater", "raw_value", "time", "in_bulk", "arrival", "changed")
_RAW_VALUES = LookUp(select(spellings.c.id, spellings.c.value), spellings.c.id)


def _none() -> Ints:
    return np.empty(0, np.int64)


@dataclass(frozen=True)
class LabelArrays:
    """One entry for each label but adjudications and retests. Items, raters and raw values are their ids."""

    item: Ints = field(default_factory=_none)
    rater: Ints = field(default_factory=_none)
    raw_value: Ints = field(default_factory=_none)
    time: Ints = field(default_factory=_none)  # microseconds when first made or, if it came in bulk, when it arrived
    values: Mapping[int, Any] = field(default_factory=dict)  # by raw value, oldest first
    in_bulk: Bools | None = None  # which came in bulk, so that nobody knows when they were made; None if none did
    arrival: Ints | None = None  # rises with each label stored
    changed: Ints | None = None  # microseconds when it got its present value
    earlier: Sequence[Ints] = (_none(),) * 4  # the item, rater, raw value (-1 retracts) and time of replaced versions
    gold_items: Ints = field(default_factory=_none)  # gold that a rater's own label was made into, and that rater
    gold_authors: Ints = field(default_factory=_none)
    n_adjudications: int = 0
    n_corrections: int = 0

    def where(self, kept: Bools) -> "LabelArrays":
        """Return the labels in the mask."""
        each = {name: getattr(self, name) for name in _PER_LABEL}
        return replace(self, **{name: array[kept] for name, array in each.items() if array is not None})


def load(connection: Connection, question_id: int, *, in_full: bool = False) -> LabelArrays:
    """Return a question's current labels. `arrival`, `changed` and `earlier` come only `in_full`."""
    of_question = labels.c.question_id == question_id
    encoded = _encoded_values(connection, question_id)
    are_long = sum(map(len, encoded.values())) > _LONG_VALUE * len(encoded)
    values = _DecodedOnDemand(encoded) if are_long else _decoded(encoded)

    # Each column costs about as much as finding the rows. So the rater and the raw value share one, and the time's sign
    # carries `in_bulk`. Both are taken apart again here.
    lowest = min(values, default=0)
    span = max(values, default=0) - lowest + 1
    rater_and_raw_value = cast(labels.c.rater_id, BigInteger) * span + (labels.c.spelling_id - lowest)
    wanted: list[Any] = [labels.c.item_id, rater_and_raw_value, _SIGNED_TIME]
    if in_full:
        wanted += [labels.c.id, _CHANGED]
    item, packed, time, *more = _columns(connection, wanted, of_question & IS_CURRENT & _IS_FIRST_ANSWER)
    rater, raw_value = np.divmod(packed, span, out=(packed, np.empty_like(packed)))
    raw_value += lowest
    in_bulk = time < 0
    np.abs(time, out=time)

    entered = of_question & _IS_ENTERED
    gold_items, gold_authors = _columns(connection, [labels.c.item_id, labels.c.entered_by], entered & _IS_GOLD)
    corrected = select(labels.c.item_id, labels.c.rater_id).where(entered, ~_IS_GOLD).distinct().subquery()
    adjudications = select(func.count()).where(of_question, IS_CURRENT, labels.c.adjudication)
    arrays = LabelArrays(
        item,
        rater,
        raw_value,
        time,
        values,
        in_bulk,
        gold_items=gold_items,
        gold_authors=gold_authors,
        n_adjudications=connection.execute(adjudications).scalar_one(),
        n_corrections=connection.execute(select(func.count()).select_from(corrected)).scalar_one(),
    )
    if not in_full:
        return arrays
    arrival, changed = more
    return replace(arrays, arrival=arrival, changed=changed, earlier=_earlier_versions(connection, question_id))


def load_items(
    connection: Connection,
    question_id: int,
    item_ids: Collection[int],
    more_raw_values: Collection[int] = (),
    *,
    in_full: bool = False,
) -> LabelArrays:
    """Return what `load` does of some items, with only their raw values and those named. Nothing is counted."""
    wanted: list[Any] = [*labels.c["id", "item_id", "rater_id", "spelling_id"], _SIGNED_TIME]
    wanted += [_CHANGED] if in_full else []
    is_own = ~labels.c.adjudication & ~labels.c.retest
    found = _columns(connection, wanted, _by_item(question_id) & IS_CURRENT & is_own, item_ids)
    in_stored_order = np.argsort(found[0])
    arrival, item, rater, raw_value, time, *changed = (column[in_stored_order] for column in found)
    arrays = LabelArrays(item, rater, raw_value, np.abs(time), in_bulk=time < 0)

    gold_ids = list(connection.scalars(select(raters.c.id).where(raters.c.role == "gold")))
    if with_gold := item[np.isin(rater, gold_ids)].tolist():
        authored = _by_item(question_id) & _IS_ENTERED & _IS_GOLD
        gold_items, gold_authors = _columns(connection, [labels.c.item_id, labels.c.entered_by], authored, with_gold)
        arrays = replace(arrays, gold_items=gold_items, gold_authors=gold_authors)
    if in_full:
        earlier = _earlier_versions(connection, question_id, item_ids)
        arrays = replace(arrays, arrival=arrival, changed=changed[0], earlier=earlier)
    raw_value_ids = np.union1d(raw_value, arrays.earlier[2]).tolist()
    return replace(arrays, values=raw_values(connection, [*raw_value_ids, *more_raw_values]))


def raw_values(connection: Connection, raw_value_ids: Collection[int]) -> dict[int, Any]:
    """Return these raw values by id, oldest first."""
    return _decoded(dict(sorted(map(tuple, _RAW_VALUES(connection, raw_value_ids)))))


def load_retests(connection: Connection, question_id: int) -> LabelArrays:
    """Return a question's current retests, without their `values`."""
    wanted = [*labels.c["item_id", "rater_id", "spelling_id"], _SIGNED_TIME]
    # Spelled so that it leads SQLite to no index but that of the retests.
    is_current = labels.c.current.is_not(False)
    item, rater, raw_value, time = _columns(
        connection, wanted, (labels.c.question_id == question_id) & IS_RETEST & is_current
    )
    return LabelArrays(item, rater, raw_value, np.abs(time), in_bulk=time < 0)


def _encoded_values(connection: Connection, question_id: int) -> dict[int, str]:
    """Return the JSON of a question's raw values by id, oldest first. They can be as many as its labels."""
    of_question = spellings.c.question_id == question_id
    query = select(spellings.c.id, spellings.c.value).where(of_question)
    if connection.dialect.name == "sqlite":  # which would jump about the table in the order of the digests' index
        (ids,) = _columns(connection, [spellings.c.id], of_question)
        query = _RAW_VALUES.query(connection, np.sort(ids).tolist())
    with connection.execute(query.order_by(spellings.c.id)) as result:
        return dict(result.cursor.fetchall())  # the driver's own tuples, in half the time


def _by_item(question_id: int) -> ColumnElement[bool]:
    """Return a condition on the question that keeps the database from its indexes, so that it goes by item."""
    return labels.c.question_id + 0 == question_id


class _DecodedOnDemand(Mapping[int, Any]):
    """Long values, such as lists of regions. As Python objects they would take six times the memory of their text."""

    def __init__(self, encoded: dict[int, str]) -> None:
        self._encoded = encoded

    def __getitem__(self, raw_value: int) -> Any:
        return from_json(self._encoded[raw_value], cache_strings="keys")

    def __iter__(self) -> Iterator[int]:
        return iter(self._encoded)

    def __len__(self) -> int:
        return len(self._encoded)


def _decoded(encoded: dict[int, str]) -> dict[int, Any]:
    return dict(zip(encoded, json.loads(f"[{','.join(encoded.values())}]"), strict=True))  # one call is far faster


def _earlier_versions(connection: Connection, question_id: int, item_ids: Collection[int] | None = None) -> list[Ints]:
    """Return the item, rater, raw value (-1 retracts) and time of the raters' own versions that have been replaced."""
    is_own = _IS_FIRST_ANSWER & labels.c.entered_by.is_(None)
    columns = [labels.c.item_id, labels.c.rater_id, func.coalesce(labels.c.spelling_id, -1), _CHANGED]
    of_question = labels.c.question_id == question_id if item_ids is None else _by_item(question_id)
    return _columns(connection, columns, of_question & ~labels.c.current & is_own, item_ids)


def count(connection: Connection, question_id: int) -> int:
    """Return how many current labels a question has, without the copies that were made of them for gold."""
    is_copy = _IS_ENTERED & _IS_GOLD
    query = select(func.count()).where(labels.c.question_id == question_id, IS_CURRENT, ~is_copy)
    return connection.execute(query).scalar_one()


def _columns(
    connection: Connection, columns: list[Any], condition: ColumnElement[bool], item_ids: Collection[int] | None = None
) -> list[Ints]:
    """Return each column as an array. The database joins it into one value, which is much faster than rows."""
    rows = select(*(column.label(f"c{place}") for place, column in enumerate(columns))).where(condition)
    if item_ids is not None:
        rows = LookUp(rows, labels.c.item_id).query(connection, item_ids)
    found = rows.subquery().c
    driver = connection.connection.driver_connection
    if isinstance(driver, psycopg.Connection):
        as_bytes = select(*(func.string_agg(func.int8send(column), b"") for column in found))
        query = as_bytes.compile(connection, compile_kwargs={"render_postcompile": True})
        row: Any = driver.execute(str(query).encode(), query.params, binary=True).fetchone()
        return [np.frombuffer(joined or b"", ">i8").astype(np.int64) for joined in row]
    row = connection.execute(select(*(func.group_concat(column) for column in found))).one()
    return [np.fromstring(text, dtype=np.int64, sep=",") if text else _none() for text in row]
