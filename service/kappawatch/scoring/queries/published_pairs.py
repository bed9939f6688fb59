"""A question's pairs, of which only those that are shown are parsed."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import Any

from pydantic_core import to_json
from sqlalchemy import Connection

from kappawatch.scoring.results import Pair
from kappawatch.store.projects.questions import Question
from kappawatch.store.results import pairs


class PairList(ABC):
    names: Sequence[tuple[int, str, str]]  # each with its position, lowest first

    def __len__(self) -> int:
        return len(self.names)

    @abstractmethod
    def at(self, positions: Iterable[int]) -> list[Pair]:
        """Return the pairs at these positions."""

    def part(self, start: int, size: int) -> list[Pair]:
        return self.at(position for position, _, _ in self.names[start : start + size])


class PublishedPairs(PairList):
    def __init__(self, connection: Connection, question: Question | None) -> None:
        self._connection = connection
        self._question = question
        self.names = pairs.names(connection, question.id) if question else []

    def at(self, positions: Iterable[int]) -> list[Pair]:
        found = pairs.bodies(self._connection, self._question.id, positions) if self._question else []
        return list(map(Pair.model_validate_json, found))

    def in_order(self, positions: Sequence[int]) -> list[Pair]:
        """Return the pairs at these positions in the order given."""
        by_position = dict(zip(sorted(positions), self.at(positions), strict=True))
        return [by_position[position] for position in positions]

    def statuses(self) -> dict[int, str]:
        """Return each pair's status by its position."""
        return pairs.statuses(self._connection, self._question.id) if self._question else {}


class PackedPairs(PairList):
    """Pairs that have just been scored, in the rows that would be published."""

    def __init__(self, rows: Iterable[tuple[Any, ...]]) -> None:
        self._rows = list(rows)
        self.names = [(position, row[0], row[1]) for position, row in enumerate(self._rows)]

    def at(self, positions: Iterable[int]) -> list[Pair]:
        return [Pair.model_validate_json(to_json(self._rows[each], inf_nan_mode="null")) for each in positions]
