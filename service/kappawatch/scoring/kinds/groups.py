"""What a kind of question measures on many groups of items at once."""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from kappawatch import stats
from kappawatch.scoring.kinds.measurements import Measurement, not_applicable
from kappawatch.scoring.results import CoefficientName, ShareName
from kappawatch.stats.arrays import Floats, Ints
from kappawatch.stats.contrasts import on_independent_items


@dataclass(frozen=True, kw_only=True)
class GroupMeasurements:
    """One entry for each group of items, measured as the project is."""

    coefficients: dict[CoefficientName, stats.Estimates]
    judged_by: CoefficientName
    shares: dict[ShareName, stats.Estimates] = field(default_factory=dict)
    observed_agreement: Floats
    expected_agreement: Floats

    @classmethod
    def of_one(cls, found: Measurement) -> Self:
        observed, expected = np.array([[found.observed_agreement], [found.expected_agreement]], dtype=np.float64)
        coefficients = {name: stats.Estimates.of_one(score) for name, score in found.coefficients.items()}
        return cls(
            coefficients=coefficients,
            judged_by=found.judged_by,
            shares={name: stats.Estimates.of_one(share) for name, share in found.shares.items()},
            observed_agreement=observed,
            expected_agreement=expected,
        )

    @classmethod
    def of_no_items(cls, like: Measurement) -> Self:
        """Return the entry of one empty group, with the coefficients of another measurement."""
        nothing = stats.Estimates.undefined(np.array([0]), stats.Undefined.NO_PAIRABLE_ITEM)
        return cls(
            coefficients=dict.fromkeys(like.coefficients, nothing),
            judged_by=like.judged_by,
            shares=dict.fromkeys(like.shares, nothing),
            observed_agreement=nothing.value,
            expected_agreement=nothing.value,
        )

    @property
    def score(self) -> stats.Estimates:
        return self.coefficients[self.judged_by]

    def coefficient(self, name: CoefficientName) -> stats.Estimates:
        """Return a coefficient, which is undefined if the kind does not have it."""
        return self.coefficients[name] if name in self.coefficients else not_applicable(self.score.n)

    def on_independent_items(self, n_items: Ints) -> Self:
        """Return these with the standard errors of so many items, where each was measured as several."""
        coefficients = {name: on_independent_items(each, n_items) for name, each in self.coefficients.items()}
        shares = {name: on_independent_items(each, n_items) for name, each in self.shares.items()}
        return replace(self, coefficients=coefficients, shares=shares)
