"""Shows single labels' values as the consensus shows its own, so that a data set spells each category one way."""

from collections.abc import Collection, Mapping, Sequence
from itertools import compress

import numpy as np
from sqlalchemy import Connection

from kappawatch.scoring.kinds import registry
from kappawatch.scoring.kinds.base import LabelSet, RawValues
from kappawatch.scoring.results import AnswerValue
from kappawatch.stats.caching import cached_property
from kappawatch.store.consensus import raw_values
from kappawatch.store.labels import label_arrays
from kappawatch.store.projects.questions import Question


class ValueReader:
    def __init__(self, connection: Connection, question: Question) -> None:
        self._connection = connection
        self._question = question

    @cached_property
    def _deciding(self) -> set[int]:
        return raw_values.of_some_votes(self._connection, self._question.id)

    @cached_property
    def _context(self) -> dict[int, object]:
        """The raw values that an undeclared question's scale and names follow from."""
        declared = self._question.declaration
        oldest = (
            []
            if declared.names or declared.takes_any_number
            else raw_values.oldest(self._connection, self._question.id)
        )
        return label_arrays.raw_values(self._connection, [*oldest, *self._deciding])

    def examples(self) -> list[AnswerValue]:
        """Return some of the question's values."""
        return list(self.read([*self._deciding, *raw_values.oldest(self._connection, self._question.id)]).values())

    def read(self, raw_value_ids: Collection[int]) -> dict[int, AnswerValue]:
        """Return the values by raw value id, without those that do not fit the question's scale."""
        if not raw_value_ids or self._question.unsupported:
            return {}
        codes, answers = self._parse(set(raw_value_ids))
        return {each: answers.value_of(codes[each]) for each in raw_value_ids if each in codes}

    def differing(self, pairs: Sequence[tuple[int, int]]) -> set[tuple[int, int]]:
        """Return the pairs of raw value ids that count as a disagreement. A value outside the scale never does."""
        if not pairs or self._question.unsupported:
            return set()
        codes, answers = self._parse({each for pair in pairs for each in pair})
        fitting = [(own, other) for own, other in set(pairs) if own in codes and other in codes]
        if not fitting:
            return set()
        sides = np.array([(codes[own], codes[other]) for own, other in fitting], dtype=np.int64)
        return set(compress(fitting, answers.differ(sides[:, 0], sides[:, 1])))

    def _parse(self, wanted: set[int]) -> tuple[Mapping[int, int], LabelSet]:
        """Return the answer code of each raw value that fits, and an empty label set that knows those codes."""
        by_id = self._context | label_arrays.raw_values(self._connection, wanted - self._context.keys())
        values = RawValues(dict(sorted(by_id.items())), wanted | self._deciding, self._deciding or wanted)
        declared = self._question.declaration
        parsed = registry.kind_of(declared, values).parse(declared, values)
        nobody = np.zeros(0, dtype=np.int64)
        return parsed.codes, parsed.labels(nobody, nobody, nobody, 0)
