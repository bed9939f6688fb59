"""Maps a question's stored spellings to categories, and those to a scale that the statistics understand."""

from collections.abc import Collection, Container, Mapping
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from kappawatch import stats
from kappawatch.domain.declaration import Declaration, ScaleName
from kappawatch.domain.errors import InvalidInputError
from kappawatch.domain.values import as_number, check_value, folded
from kappawatch.stats.arrays import Bools, Ints
from kappawatch.stats.caching import cached_property
from kappawatch.store.projects.questions import Question

Answer = tuple[str, ...]  # the categories that a label chooses


@dataclass(frozen=True)
class Coding:
    """Code k stands for `answers[k]`: one category, or on a multi-label scale a set of them."""

    declaration: Declaration
    scale_name: ScaleName
    answers: list[Answer]

    def __post_init__(self) -> None:
        if self.scale_name == "multilabel" and not self.answers:
            self.answers.append(())  # the scale needs a set to hang its categories on

    @cached_property
    def categories(self) -> list[str]:
        if self.scale_name != "multilabel":
            return [name for (name,) in self.answers]
        return self.declaration.names or sorted({name for answer in self.answers for name in answer})

    @cached_property
    def scale(self) -> stats.Scale:
        declared = self.declaration
        if self.scale_name == "multilabel":
            return stats.Scale.of_sets([frozenset(answer) for answer in self.answers], self.categories)
        if self.scale_name == "nominal":
            return stats.Scale.nominal(len(self.answers), weights=declared.weights)
        build = {"ordinal": stats.Scale.ordinal, "interval": stats.Scale.interval, "ratio": stats.Scale.ratio}
        if not declared.names:
            return build[self.scale_name]([float(name) for name in self.categories], weights=declared.weights)
        scores = declared.numbers or []
        steps = np.diff(scores)
        # Numbers declared out of their own order, such as 9 for "none" before 1 and 2, are only names.
        if not scores or (self.scale_name == "ordinal" and not (np.all(steps > 0) or np.all(steps < 0))):
            scores = list(range(len(declared.names)))
        return build[self.scale_name](scores, weights=declared.weights, continuous=False)

    @property
    def weights(self) -> Literal["none", "linear", "quadratic", "custom"]:
        declared = self.declaration.weights
        return "custom" if isinstance(declared, list) else declared or ("quadratic" if self.scale.ordered else "none")

    @property
    def may_be_a_rating_scale(self) -> bool:
        """Three or more numbers, perhaps beside words like "skip", may be codes or ratings, and the verdicts differ."""
        if self.declaration.scale is not None or self.scale_name != "nominal":
            return False
        numbers = sum(as_number(name) is not None for name in self.categories)
        return numbers >= 3 and len(self.categories) - numbers <= numbers

    @property
    def answers_recur(self) -> bool:
        """Whether it pays to count which answers are mixed up. Measurements and sets of categories are too many."""
        return not self.scale.continuous and self.scale_name != "multilabel"

    def choosing(self, index: int | None) -> Bools:
        """The answers that hold this category. None holds one that is not here."""
        return np.array([index is not None and self.categories[index] in each for each in self.answers], dtype=bool)

    def value(self, code: int) -> str | list[str]:
        return list(self.answers[code]) if self.scale_name == "multilabel" else self.answers[code][0]

    def name(self, code: int) -> str:
        """The answer as one text."""
        return " + ".join(self.answers[code]) or "(none)"

    def answer_code(self, asked: str) -> int:
        """The code of an answer as `name` gives it, or of a category as someone has typed it; -2 if there is none."""
        index = None if self.scale_name == "multilabel" else self.category_index(asked)
        return (
            next((code for code in range(len(self.answers)) if self.name(code) == asked), -2)
            if index is None
            else index
        )

    def category_index(self, asked: str) -> int | None:
        """The place in `categories` of a name that someone has typed."""
        try:
            (name,) = self.declaration.read(asked)
        except InvalidInputError:
            return None
        if name in self.categories:
            return self.categories.index(name)
        return next((index for index, known in enumerate(self.categories) if folded(known) == folded(name)), None)

    def count_categories(self, codes: Ints) -> Ints:
        """How many of these labels choose each category."""
        counts = np.bincount(codes, minlength=len(self.answers))
        return counts if self.scale.members is None else (counts @ self.scale.members).astype(np.int64)

    def narrowed(self, used: Bools) -> "Coding":
        """Without the unused codes, unless they are declared: an unused category changes AC1 and the intervals."""
        if used.all() or (self.declaration.names and self.scale_name != "multilabel"):
            return self
        return Coding(self.declaration, self.scale_name, [self.answers[code] for code in np.flatnonzero(used)])

    def recoded(self, ratings: stats.Ratings, used: Bools) -> stats.Ratings:
        """Return these labels in the codes of `narrowed(used)`."""
        n_answers = len(self.narrowed(used).answers)
        if n_answers == len(self.answers):
            return ratings
        category = (np.cumsum(used, dtype=np.int32) - 1)[ratings.category]
        return stats.Ratings(ratings.item, ratings.rater, category, ratings.n_raters, n_answers)


def code_spellings(
    question: Question, values: Mapping[int, Any], in_use: Container[int], deciding: Collection[int]
) -> tuple[Coding, dict[int, int], dict[int, str]]:
    """Return the coding, the code of each spelling in use that fits it, and for the others in use why they do not.

    Only the `deciding` spellings, those of the labels that count, choose the scale and the categories' names.
    """
    declared = question.declaration
    answers: dict[int, Answer] = {}
    misfits: dict[int, str] = {}
    first_spelling: dict[str, str] = {}  # among all that were ever used, so that an edit renames no category
    only_of_others = {spelling for spelling in values if spelling in in_use and spelling not in deciding}
    for spelling, value in sorted(values.items(), key=lambda each: each[0] in only_of_others):
        try:
            names = declared.read(check_value(value))
        except InvalidInputError as error:
            if spelling in in_use:
                misfits[spelling] = f"the value {error}"
            continue
        if not declared.names:
            names = [first_spelling.setdefault(folded(name), name) for name in names]
        if spelling in in_use:
            answers[spelling] = tuple(sorted(set(names)))

    has_lists = any(isinstance(values[spelling], list) for spelling in answers if spelling in deciding)
    scale_name = declared.scale or ("multilabel" if has_lists else "nominal")
    if scale_name != "multilabel":
        for spelling in [spelling for spelling, answer in answers.items() if len(answer) != 1]:
            misfits[spelling] = "the value is a list, but the raters who count give one value each"
            del answers[spelling]
    if declared.names and scale_name != "multilabel":
        ordered: list[Answer] = [(name,) for name in declared.names]
    else:
        ordered = sorted(set(answers.values()), key=_numbers_first)
    codes = {answer: code for code, answer in enumerate(ordered)}
    return Coding(declared, scale_name, ordered), {key: codes[answer] for key, answer in answers.items()}, misfits


def _numbers_first(answer: Answer) -> tuple[float, Answer]:
    """The order of an undeclared scale of numbers. For text it is only the order of display."""
    number = as_number(answer[0]) if len(answer) == 1 else None
    return (np.inf if number is None else number), answer
