"""A question's pairs, of which only those that are shown are read and parsed."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Sequence, Set
from typing import Any

from pydantic_core import to_json
from sqlalchemy import Connection

from kappawatch.scoring.results import Pair
from kappawatch.store.projects.questions import Question
from kappawatch.store.results import pairs
from kappawatch.store.results.pairs import NamedPair, PairFilter, PairOrder


class PairList(ABC):
    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def count_by_rater(self) -> Counter[str]:
        """Return how many pairs each rater is in."""

    @abstractmethod
    def among(self, raters: Set[str]) -> Sequence[NamedPair]:
        """Return the pairs that these raters make with each other."""

    @abstractmethod
    def at(self, positions: Sequence[int]) -> list[Pair]:
        """Return the pairs at these positions, in the order given."""

    @abstractmethod
    def lowest(self, n: int) -> list[Pair]:
        """Return the `n` pairs with the lowest scores."""


class PublishedPairs(PairList):
    def __init__(self, connection: Connection, question: Question | None) -> None:
        self._connection = connection
        self._question = question
        self._n_pairs = self.count(PairFilter())

    def __len__(self) -> int:
        return self._n_pairs

    def count(self, only: PairFilter) -> int:
        return pairs.count(self._connection, self._question.id, only) if self._question else 0

    def count_by_rater(self) -> Counter[str]:
        return pairs.count_by_rater(self._connection, self._question.id) if self._question else Counter()

    def names(
        self, only: PairFilter, order: PairOrder = "lowest", start: int = 0, size: int | None = None
    ) -> Sequence[NamedPair]:
        """Return the pairs that pass the filter, or a part of them, without their scores."""
        return pairs.names(self._connection, self._question.id, only, order, start, size) if self._question else []

    def among(self, raters: Set[str]) -> Sequence[NamedPair]:
        return self.names(PairFilter(both_in=raters))

    def at(self, positions: Sequence[int]) -> list[Pair]:
        found = pairs.bodies(self._connection, self._question.id, positions) if self._question else {}
        return [Pair.model_validate_json(found[each]) for each in positions]

    def lowest(self, n: int) -> list[Pair]:
        return self.at([position for position, _, _ in self.names(PairFilter(), size=n)])


class PackedPairs(PairList):
    """Pairs that have just been scored, in the rows that would be published."""

    def __init__(self, rows: Iterable[tuple[Any, ...]]) -> None:
        self._rows = list(rows)

    def __len__(self) -> int:
        return len(self._rows)

    def count_by_rater(self) -> Counter[str]:
        return Counter(name for row in self._rows for name in row[:2])

    def among(self, raters: Set[str]) -> Sequence[NamedPair]:
        return [(position, a, b) for position, (a, b, *_) in enumerate(self._rows) if a in raters and b in raters]

    def at(self, positions: Sequence[int]) -> list[Pair]:
        return [Pair.model_validate_json(to_json(self._rows[each], inf_nan_mode="null")) for each in positions]

    def lowest(self, n: int) -> list[Pair]:
        return self.at(range(len(self))[:n])
