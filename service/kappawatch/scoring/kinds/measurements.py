"""What a kind of question measures. Each measurement names the coefficient that its subjects are judged by."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from kappawatch import stats
from kappawatch.scoring.results import AnswerValue, CauseName, CoefficientName, ComparisonDetails, Mistake, ShareName
from kappawatch.stats.arrays import Bools, Floats, Ints


def not_applicable(n: Ints) -> stats.Estimates:
    """Return undefined scores, for subjects with `n` items each, of a coefficient that a kind does not have."""
    return stats.Estimates.undefined(n, stats.Undefined.NOT_APPLICABLE)


@dataclass(frozen=True, kw_only=True)
class Measurement:
    """The coefficients of one subject."""

    coefficients: Mapping[CoefficientName, stats.Estimate]
    judged_by: CoefficientName
    shares: Mapping[ShareName, stats.Estimate] = field(default_factory=dict)
    observed_agreement: float | None = None
    expected_agreement: float | None = None

    @property
    def score(self) -> stats.Estimate:
        return self.coefficients[self.judged_by]

    def coefficient(self, name: CoefficientName) -> stats.Estimate:
        """Return a coefficient, which is undefined if the kind does not have it."""
        if name in self.coefficients:
            return self.coefficients[name]
        return not_applicable(np.array([self.score.n]))[0]


@dataclass(frozen=True, kw_only=True)
class ProjectMeasurement(Measurement):
    """All raters together."""

    second_opinion: CoefficientName | None = None  # must give the same status, where it is defined
    typical_rater: CoefficientName | None = None  # compares with one rater's score, if `judged_by` does not
    n_regions: int | None = None

    def straddles(self, threshold: float) -> bool:
        """Return whether the score and its second opinion fall on different sides of the threshold."""
        if self.second_opinion is None:
            return False
        first = self.score.value
        second = self.coefficients[self.second_opinion].value
        if first is None or second is None:
            return False
        return (first < threshold) != (second < threshold)


@dataclass(frozen=True, kw_only=True)
class ComparisonMeasurement(Measurement):
    """Two raters side by side."""

    overlap: int
    details: ComparisonDetails = field(default_factory=ComparisonDetails.none)


@dataclass(frozen=True, kw_only=True)
class PairMeasurements:
    """One entry for each pair of rater codes `a` < `b`, who share `overlap` items."""

    a: Ints
    b: Ints
    overlap: Ints
    coefficients: Mapping[CoefficientName, stats.Estimates]
    judged_by: CoefficientName
    observed_agreement: Floats
    expected_agreement: Floats
    shares: Mapping[ShareName, stats.Estimates] = field(default_factory=dict)

    @property
    def score(self) -> stats.Estimates:
        return self.coefficients[self.judged_by]

    def coefficient(self, name: CoefficientName) -> stats.Estimates:
        """Return a coefficient, which is undefined if the kind does not have it."""
        return self.coefficients[name] if name in self.coefficients else not_applicable(self.overlap)


@dataclass(frozen=True, kw_only=True)
class RaterMeasurements:
    """One entry for each rater code, against the other raters of their items."""

    score: stats.Estimates
    judged_by: CoefficientName
    others: stats.Estimates  # the others among themselves
    difference: stats.Estimates  # the rater's score minus theirs; nobody is blamed unless it is clearly below 0
    paired: Bools  # whether both sides of the difference come from the same items
    shares: Mapping[ShareName, stats.Estimates] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class PanelMeasurements:
    """One entry for each rater code, against a panel that they are no part of."""

    score: stats.Estimates
    judged_by: CoefficientName
    observed_agreement: Floats
    accuracy: Floats
    shares: Mapping[ShareName, stats.Estimates] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class CategoryMeasurements:
    """One entry for each category, against all the others together."""

    score: stats.Estimates
    judged_by: CoefficientName
    count: Ints  # of the labels that choose it
    n_items: Ints  # that have such a label
    prevalence: Floats
    specific_agreement: Floats
    shares: Mapping[ShareName, stats.Estimates] = field(default_factory=dict)


@dataclass(frozen=True)
class Habits:
    """How each rater's answers differ from those that they are compared with."""

    mistakes: Mapping[int, Mistake] = field(default_factory=dict)  # by rater code: the most frequent disagreement
    use: stats.CategoryUse | None = None


class MistakePattern(NamedTuple):
    """The fields of a `Mistake` that say which it is. None stands for any."""

    cause: CauseName | None = None
    picks: str | None = None
    others_pick: str | None = None


class MixUp(NamedTuple):
    """The category that is most often chosen in another's place."""

    category: int
    n_items: int


class AnswerCounts(NamedTuple):
    """A square, sparse table of item counts."""

    names: list[str]
    counts: Any


class ClashingCodes(NamedTuple):
    """Raters who write the categories differently from the others, such as true for 1."""

    raters: list[int]
    theirs: list[str]
    usual: list[str]


class ClashingUnits(NamedTuple):
    """Raters whose regions' coordinates are `factor` times the others', such as pixels beside percent."""

    raters: list[int]
    factor: float


AnswerClash = ClashingCodes | ClashingUnits


class ItemConsensus(NamedTuple):
    """One answer for each labelled item. It may be an answer that no rater gave."""

    item: Ints
    n_labels: Ints
    disputed: Bools
    confidence: Floats  # from 0 to 1
    value: Ints  # the index in `values`
    values: list[AnswerValue]
    warm_start: stats.WarmStart | None = None
