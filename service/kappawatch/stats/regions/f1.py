"""F1 and alpha from counts of regions, with intervals that are linearised over items."""

from dataclasses import dataclass, replace

import numpy as np

from kappawatch.stats.arrays import Floats, Ints, Numbers, ratio, sums
from kappawatch.stats.caching import cached_property
from kappawatch.stats.coefficients.kappa import PSEUDO_ITEMS, Fit, Fitted
from kappawatch.stats.estimates import Estimates, without_noise
from kappawatch.stats.undefined import Undefined


@dataclass(frozen=True)
class RegionScores:
    """One entry for each subject. `alpha` is (`f1` − `chance`) / (1 − `chance`).

    `strict_f1` is F1 at exact boundaries for spans, and at an IoU of 0.75 for boxes.
    """

    alpha: Estimates
    f1: Estimates
    strict_f1: Estimates
    chance: Floats


@dataclass(frozen=True)
class RegionUnits:
    """What many subjects are scored on. A unit is one subject's item, with `size` regions on it."""

    subject: Ints
    size: Numbers
    weight: Floats
    n: Ints  # each subject's number of items; those without regions need no unit

    @classmethod
    def of(cls, n_subjects: int, subject: Ints, size: Numbers, weight: Floats | None = None) -> "RegionUnits":
        weight = np.ones(len(subject)) if weight is None else weight
        return cls(subject, size, weight, np.bincount(subject[weight > 0], minlength=n_subjects))

    def total(self, values: Numbers) -> Floats:
        """Return the weighted sum over each subject's units."""
        return sums(self.subject, self.weight * values, len(self.n))

    def variance(self, influence: Floats) -> Floats:
        """Return each subject's variance, given each unit's influence."""
        return self.total(self.weight * influence**2)

    @cached_property
    def n_regions(self) -> Floats:
        return self.total(self.size)

    @cached_property
    def pseudo_size(self) -> Floats:
        """The size of the item that an average region is on.

        A plain mean would vanish among empty items, and would let one crowded item pass for much evidence.
        """
        return ratio(self.total(self.weight * self.size**2), self.n_regions)

    def fit(self, unmatched: Numbers, chance: Floats | float = 0) -> "Fitted[RegionUnits]":
        """Fit 1 − (the share of regions that are unmatched) / (1 − chance), given each unit's unmatched regions."""
        n_unmatched = self.total(unmatched)
        expected = np.broadcast_to(without_noise(1 - np.asarray(chance, dtype=np.float64)), self.n.shape)

        def fitted(pseudo_size: Floats, expected: Floats) -> Fit:
            """Fit with half of the pseudo-items matching wholly, and half not at all."""
            n_regions = self.n_regions + PSEUDO_ITEMS * pseudo_size
            observed = ratio(n_unmatched + PSEUDO_ITEMS / 2 * pseudo_size, n_regions)
            # As dividing by n − 1 does, with n the number of such items that would hold all the regions.
            scale = np.sqrt(ratio(n_regions, n_regions - pseudo_size)) * ratio(1, n_regions * expected)
            influence = (observed[self.subject] * self.size - unmatched) * scale[self.subject]
            pseudo_variance = PSEUDO_ITEMS / 2 * (observed**2 + (1 - observed) ** 2) * (pseudo_size * scale) ** 2
            return Fit(observed, expected, influence, pseudo_variance)

        # Pseudo-items pull F1 towards a half. A chance above that must follow, or alpha would sink without bound.
        pull = ratio(PSEUDO_ITEMS * self.pseudo_size, self.n_regions + PSEUDO_ITEMS * self.pseudo_size)
        padded_expected = expected + pull * np.maximum(0.5 - expected, 0)
        return Fitted(self, fitted(np.zeros(len(self.n)), expected), fitted(self.pseudo_size, padded_expected))

    def estimates(self, fit: "Fitted[RegionUnits]", without_items: Undefined) -> Estimates:
        """Return a fit's scores, with the reason for each that is undefined."""
        found = fit.estimates().undefined_where(self.n_regions == 0, Undefined.NO_REGIONS)
        return found.undefined_where(self.n == 0, without_items)

    def matched_share(self, unmatched: Numbers, without_items: Undefined) -> Estimates:
        """Return the share of each subject's regions that have a match."""
        return replace(self.estimates(self.fit(unmatched), without_items), floor=0)

    def scores(self, distances: Numbers, chance: Floats | float, without_items: Undefined) -> RegionScores:
        """Return all scores, given the units' unmatched regions in two rows as `Matcher.distances` has them."""
        unmatched, strictly_unmatched = distances
        return RegionScores(
            alpha=self.estimates(self.fit(unmatched, chance), without_items),
            f1=self.matched_share(unmatched, without_items),
            strict_f1=self.matched_share(strictly_unmatched, without_items),
            chance=without_noise(np.full(len(self.n), chance, dtype=np.float64)),
        )
