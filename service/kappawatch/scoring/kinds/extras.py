"""The optional parts of a kind of question. As they stand here they find nothing, and a kind overrides what it can."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from scipy import sparse

from kappawatch.scoring.kinds.measurements import (
    AnswerClash,
    AnswerCounts,
    CategoryMeasurements,
    Habits,
    MistakePattern,
    MixUp,
    ProjectMeasurement,
    not_applicable,
)
from kappawatch.scoring.messages.facts import Difference, Outliers
from kappawatch.scoring.results import Confusion, IntraclassScores, Mistake
from kappawatch.stats.arrays import Bools, Ints
from kappawatch.stats.estimates import Estimates

if TYPE_CHECKING:
    from kappawatch.scoring.kinds.base import LabelSet


class Offsets(NamedTuple):
    """How much higher each rater rates than those that they are compared with, in points of the scale."""

    mean_difference: Estimates  # by rater code
    spread: float  # the standard deviation of the labels that they are compared with


class Categories:
    """The categories that a set of labels chooses from, each known by its index in `names`.

    `first_item` holds for each category the code of the first item in its window.
    """

    @property
    def names(self) -> list[str]:
        return []

    @property
    def are_ordered(self) -> bool:
        """Whether neighbouring categories are near misses."""
        return False

    @property
    def are_continuous(self) -> bool:
        """Whether they are measurements, and so too many to list."""
        return False

    @property
    def are_binary(self) -> bool:
        """Whether each label chooses one of two, or there is only one, so that a category's score is the project's."""
        return False

    @property
    def are_rivals(self) -> bool:
        """Whether two categories on one item may be a confusion. Those of regions mostly just stand side by side."""
        return True

    @property
    def are_combined(self) -> bool:
        """Whether an answer is a set of them, so that one is mixed up with another only if it is swapped for it."""
        return False

    def find(self, name: str) -> int | None:
        """Return the index of a name as someone has typed it, or None."""
        return self.names.index(name) if name in self.names else None

    def counts(self) -> Ints:
        """Return how many labels choose each category."""
        return np.zeros(0, dtype=np.int64)

    def counts_by_item(self) -> Any:
        """Return the same as a sparse table of pairable items × categories."""
        return sparse.csr_array((0, 0))

    def labels_choosing(self, index: int) -> Bools:
        """Return a mask of the labels that choose a category."""
        raise IndexError(index)

    def chosen_by_label(self, indices: Ints) -> Any:
        """Return a sparse table of labels × these categories, with 1 where a label chooses one."""
        columns = [sparse.csc_array(self.labels_choosing(index)[:, None], dtype=np.int32) for index in indices.tolist()]
        return sparse.hstack(columns, format="csr")

    def measure(self, first_item: Ints | None) -> CategoryMeasurements:
        """Return the agreement on each category, in its window or with None on all items."""
        none = np.zeros(0, dtype=np.int64)
        score = not_applicable(none)
        return CategoryMeasurements(
            score=score,
            judged_by="kappa",
            count=none,
            n_items=none,
            prevalence=score.value,
            specific_agreement=score.value,
        )

    def mix_ups(self, first_item: Ints) -> Mapping[int, MixUp]:
        """Return by index the categories' commonest mix-ups, as far as one pass over the labels finds them."""
        return {}

    def commonest_mistakes(self, first_item: Ints) -> Mapping[int, Mistake]:
        """Return by index how raters most often differ on the categories, where that has a `cause`."""
        return {}

    def swaps(self, index: int) -> tuple[Ints, Ints]:
        """Return the item's code and the other category for each swap of this one, where they `are_combined`."""
        return np.zeros(0, dtype=np.int64), np.zeros(0, dtype=np.int64)

    def search_mix_up(self, index: int, first_item: Ints) -> MixUp | None:
        """Return the commonest mix-up of a category that `mix_ups` leaves out, or None."""
        return None

    def merged(self, new_names: Mapping[str, str]) -> "LabelSet":
        """Return the same labels with these categories renamed. A kind that finds mix-ups must write this."""
        raise NotImplementedError


class Diagnostics:
    """The plain facts by which messages explain the scores of a set of labels, and the faults in its values."""

    @property
    def answers_recur(self) -> bool:
        """Whether there are so few distinct answers that it pays to count which are mixed up."""
        return False

    @property
    def needs_a_scale(self) -> bool:
        """Whether the verdicts depend on a scale that has not been declared."""
        return False

    def notes(self, project: ProjectMeasurement, threshold: float) -> list[str]:
        """Return sentences on what else a reader should know about the project's coefficients."""
        return []

    def confusions(self) -> list[Confusion]:
        """Return the pairs of answers that raters split between, the most frequent first."""
        return []

    def habits(self, panel: "LabelSet | None", focus: Bools | None) -> Habits:
        """Return how each rater differs from the panel, or with None from the other raters."""
        return Habits()

    def offsets(self, panel: "LabelSet | None", focus: Bools | None) -> Offsets | None:
        """Return how much higher each rater rates than the panel or the other raters, or None without an order."""
        return None

    def intraclass(self) -> IntraclassScores | None:
        """Return the intraclass correlations, or None unless the answers are numbers on a scale."""
        return None

    def differences(self, a: int, b: int) -> list[Difference]:
        """Return the few ways in which two raters differ most often."""
        return []

    def commonest_mistake(self, others: "LabelSet | None" = None) -> Mistake | None:
        """Return the commonest difference with a `cause`: from the others, or with None between any two raters."""
        return None

    def items_showing(self, pattern: MistakePattern, others: "LabelSet | None" = None) -> Ints | None:
        """Return the codes of the items that have such a difference, or None if this kind's have no `cause`."""
        return None

    def counts_against(self, others: "LabelSet") -> AnswerCounts | None:
        """Return the counts of one rater's answers (rows) against the others' commonest, or None if they say little."""
        return None

    def outliers(self, *, known: bool) -> Outliers | None:
        """Return the values that distort the scores, or None. Those that are `known` are harder to forget."""
        return None

    def clashing_codes(self, rater_names: Sequence[str]) -> AnswerClash | None:
        """Return the raters who write the categories or coordinates differently from the rest, or None."""
        return None

    def clashing_codes_of(self, outsiders: Mapping[int, str], humans: Bools) -> Mapping[int, AnswerClash]:
        """Return by code those of these named raters who write their answers differently from the masked labels."""
        return {}
