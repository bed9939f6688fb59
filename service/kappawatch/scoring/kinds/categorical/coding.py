"""A question's distinct answers, and the scale that the statistics take them on."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self, overload

import numpy as np

from kappawatch import stats
from kappawatch.domain.declaration import Declaration, ScaleName
from kappawatch.domain.errors import InvalidInputError
from kappawatch.domain.values import as_number, category_name, folded
from kappawatch.scoring.results import AnswerValue, WeightsName
from kappawatch.stats.arrays import Bools, Floats, Ints
from kappawatch.stats.caching import cached_property

Choice = tuple[str, ...]  # the categories that an answer chooses

_ORDERED_SCALES = {"ordinal": stats.Scale.ordinal, "interval": stats.Scale.interval, "ratio": stats.Scale.ratio}
_NUMBERS_OF_A_SCALE = 3


@dataclass(frozen=True)
class Coding(ABC):
    """Code k stands for `answers[k]`."""

    declaration: Declaration
    scale_name: ScaleName
    answers: Sequence[Choice]

    @property
    @abstractmethod
    def categories(self) -> list[str]: ...

    @property
    @abstractmethod
    def scale(self) -> stats.Scale: ...

    @property
    @abstractmethod
    def answers_are_categories(self) -> bool:
        """Whether answer k is category k."""

    @abstractmethod
    def value(self, code: int) -> AnswerValue:
        """Return an answer as the API shows it."""

    @abstractmethod
    def by_category(self, counts: Any) -> Any:
        """Return counts by answer, along the last axis of a dense or sparse array, as counts by category."""

    @property
    def weights(self) -> WeightsName:
        declared = self.declaration.weights
        if isinstance(declared, list):
            return "custom"
        if declared:
            return declared
        return "quadratic" if self.scale.ordered else "none"

    @property
    def is_undeclared_nominal(self) -> bool:
        """Whether the categories are codes, and the raters could have used any."""
        return self.scale_name == "nominal" and not self.declaration.names

    @property
    def may_be_a_rating_scale(self) -> bool:
        """Whether no scale is declared and the categories are mostly numbers, which may be codes or ratings."""
        if self.declaration.scale is not None or self.scale_name != "nominal":
            return False
        n_numbers = sum(as_number(name) is not None for name in self.categories)
        n_words = len(self.categories) - n_numbers  # such as "skip"
        return n_numbers >= _NUMBERS_OF_A_SCALE and n_words <= n_numbers

    @property
    def answers_recur(self) -> bool:
        """Whether it pays to count which answers are mixed up. Measurements and sets of categories are too many."""
        return self.answers_are_categories and not self.scale.continuous

    def name(self, code: int) -> str:
        """Return an answer as one text."""
        return " + ".join(self.answers[code]) or "(none)"

    def choosing(self, index: int) -> Bools:
        """Return a mask of the answers that choose this category."""
        category = self.categories[index]
        return np.array([category in answer for answer in self.answers], dtype=bool)

    def category_index(self, typed: str) -> int | None:
        """Return the place in `categories` of a name that someone has typed, or None."""
        try:
            (name,) = self.declaration.read(typed)
        except InvalidInputError:
            return None
        if name in self.categories:
            return self.categories.index(name)
        return next((index for index, known in enumerate(self.categories) if folded(known) == folded(name)), None)

    def narrowed(self, used: Bools) -> Self:
        """Return the coding without the unused answers, since an unused category changes AC1 and the intervals."""
        keeps_declared_categories = self.answers_are_categories and self.declaration.names
        if used.all() or keeps_declared_categories:
            return self
        return replace(self, answers=self._answers_with(np.flatnonzero(used)))

    def _answers_with(self, codes: Ints) -> Sequence[Choice]:
        return [self.answers[code] for code in codes.tolist()]


class SingleCoding(Coding):
    """Each answer is one category."""

    @cached_property
    def categories(self) -> list[str]:
        return [name for (name,) in self.answers]

    @cached_property
    def scale(self) -> stats.Scale:
        declared = self.declaration
        if self.scale_name == "nominal":
            return stats.Scale.nominal(len(self.answers), weights=declared.weights)
        build = _ORDERED_SCALES[self.scale_name]
        return build(self._declared_scores(), weights=declared.weights, continuous=False)

    def _declared_scores(self) -> list[float]:
        """Return the declared categories' numbers, or their ranks if the numbers do not give their order."""
        numbers = self.declaration.numbers
        ranks: list[float] = list(range(len(self.declaration.names)))
        if not numbers:
            return ranks
        steps = np.diff(numbers)
        # Numbers declared out of their own order, such as 9 for "none" before 1 and 2, are only names.
        is_monotonic = np.all(steps > 0) or np.all(steps < 0)
        return ranks if self.scale_name == "ordinal" and not is_monotonic else numbers

    @property
    def answers_are_categories(self) -> bool:
        return True

    def value(self, code: int) -> str:
        return self.answers[code][0]

    def by_category(self, counts: Any) -> Any:
        return counts


class NumberAnswers(Sequence[Choice]):
    """Distinct numbers as answers. They can be as many as the labels, so each is named only when it is asked for."""

    def __init__(self, numbers: Floats) -> None:
        self.numbers = numbers

    def __len__(self) -> int:
        return len(self.numbers)

    @overload
    def __getitem__(self, index: int) -> Choice: ...

    @overload
    def __getitem__(self, index: slice) -> "NumberAnswers": ...

    def __getitem__(self, index: int | slice) -> "Choice | NumberAnswers":
        if isinstance(index, slice):
            return NumberAnswers(self.numbers[index])
        return (category_name(float(self.numbers[index])),)


@dataclass(frozen=True)
class NumberCoding(SingleCoding):
    """Each answer is a number, on an ordered scale that declares no categories."""

    answers: NumberAnswers

    @cached_property
    def scale(self) -> stats.Scale:
        return _ORDERED_SCALES[self.scale_name](self.answers.numbers, weights=self.declaration.weights)

    def _answers_with(self, codes: Ints) -> NumberAnswers:
        return NumberAnswers(self.answers.numbers[codes])


@dataclass(frozen=True)
class SetCoding(Coding):
    """Each answer is a set of categories: the multi-label scale."""

    def __post_init__(self) -> None:
        if not self.answers:
            object.__setattr__(self, "answers", [()])  # the scale needs a set to hang its categories on

    @cached_property
    def categories(self) -> list[str]:
        return self.declaration.names or sorted({name for answer in self.answers for name in answer})

    @cached_property
    def scale(self) -> stats.Scale:
        index_of = {name: index for index, name in enumerate(self.categories)}
        return stats.Scale.multilabel((map(index_of.__getitem__, answer) for answer in self.answers), len(index_of))

    @property
    def answers_are_categories(self) -> bool:
        return False

    def value(self, code: int) -> list[str]:
        return list(self.answers[code])

    def by_category(self, counts: Any) -> Any:
        return counts @ self.scale.members
