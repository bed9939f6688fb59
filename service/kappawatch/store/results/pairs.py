"""Reads a question's published pairs in two steps, since a page shows few of the thousands that there can be."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from sqlalchemy import ColumnElement, Connection, bindparam, func, select

from kappawatch.store.db.look_up import LookUp
from kappawatch.store.db.tables.scoring import results

PairOrder = Literal["worst", "lowest", "highest"]
NamedPair = tuple[int, str, str]  # its position, and its raters

_PAIRS = results.c.question_id == bindparam("question"), results.c.window == "all", results.c.list == "pairs"
_NAMES = select(*results.c["position", "name", "other_name"])
_BODIES = LookUp(select(*results.c["position", "body"]).where(*_PAIRS), results.c.position)
# Pairs are stored lowest first, so a position ranks a score.
_ORDERS: dict[PairOrder, tuple[ColumnElement[Any], ...]] = {
    "worst": (results.c.status != "confirmed", results.c.position),
    "lowest": (results.c.status == "insufficient", results.c.position),
    "highest": (results.c.status == "insufficient", results.c.position.desc()),
}


@dataclass(frozen=True)
class PairFilter:
    status: str | None = None
    either_in: Collection[str] | None = None  # raters
    both_in: Collection[str] | None = None

    def conditions(self) -> list[ColumnElement[bool]]:
        found = list(_PAIRS)
        if self.status is not None:
            found.append(results.c.status == self.status)
        if self.either_in is not None:
            found.append(results.c.name.in_(self.either_in) | results.c.other_name.in_(self.either_in))
        if self.both_in is not None:
            found.append(results.c.name.in_(self.both_in) & results.c.other_name.in_(self.both_in))
        return found


def count(connection: Connection, question_id: int, only: PairFilter) -> int:
    return connection.execute(select(func.count()).where(*only.conditions()), {"question": question_id}).scalar_one()


def count_by_rater(connection: Connection, question_id: int) -> Counter[str]:
    """Return how many pairs each rater is in."""
    counts: Counter[str] = Counter()
    for side in results.c["name", "other_name"]:
        query = select(side, func.count()).where(*_PAIRS).group_by(side)
        counts.update(dict(connection.execute(query, {"question": question_id}).all()))
    return counts


def names(
    connection: Connection, question_id: int, only: PairFilter, order: PairOrder, start: int, size: int | None
) -> Sequence[NamedPair]:
    """Return a part of the pairs that pass the filter, without their scores."""
    query = _NAMES.where(*only.conditions()).order_by(*_ORDERS[order]).offset(start).limit(size)
    return connection.execute(query, {"question": question_id}).all()


def bodies(connection: Connection, question_id: int, positions: Iterable[int]) -> dict[int, str]:
    """Return the pairs at these positions, by position."""
    return dict(map(tuple, _BODIES(connection, positions, question=question_id)))
