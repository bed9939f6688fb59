"""A question's published pairs, of which only those that are shown are parsed."""

from collections.abc import Iterable

from sqlalchemy import Connection

from kappawatch.scoring.results import Pair
from kappawatch.store.projects.questions import Question
from kappawatch.store.results import pairs


class PublishedPairs:
    def __init__(self, connection: Connection, question: Question | None) -> None:
        self._connection = connection
        self._question = question
        self.names = pairs.names(connection, question.id) if question else []  # each with its position, lowest first

    def __len__(self) -> int:
        return len(self.names)

    def at(self, positions: Iterable[int]) -> list[Pair]:
        found = pairs.bodies(self._connection, self._question.id, positions) if self._question else []
        return list(map(Pair.model_validate_json, found))

    def part(self, start: int, size: int) -> list[Pair]:
        return self.at(position for position, _, _ in self.names[start : start + size])
