"""Coefficients for many two-rater confusion tables at once, each held as its non-empty cells."""

from dataclasses import dataclass

from kappawatch.stats.arrays import Floats, Ints
from kappawatch.stats.coefficients.distances import Distance, GwetChance
from kappawatch.stats.coefficients.kappa import Kappa, Units, one_hot
from kappawatch.stats.coefficients.ranks import fit_by_ranks
from kappawatch.stats.estimates import Estimates, without_noise
from kappawatch.stats.items import Margins
from kappawatch.stats.scale import Scale
from kappawatch.stats.undefined import Undefined


@dataclass(frozen=True)
class PairAgreement:
    """One entry for each pair of raters `a` and `b`, scored on the `overlap` items that they share.

    The agreements are those of Cohen's kappa, weighted if it is. On a multi-label scale they are 1 minus the MASI
    distance, with chance from the two raters' pooled labels.
    """

    a: Ints
    b: Ints
    overlap: Ints
    observed_agreement: Floats
    expected_agreement: Floats
    cohen_kappa: Estimates
    fleiss_kappa: Estimates
    krippendorff_alpha: Estimates
    gwet_ac1: Estimates

    def __len__(self) -> int:
        return len(self.a)


class Tables:
    """Many two-rater confusion tables, as their non-empty cells.

    `count` items of a `table` have category `row` from its first rater and `column` from its second.
    """

    def __init__(self, n_tables: int, n_categories: int, table: Ints, row: Ints, column: Ints, count: Floats) -> None:
        self.row, self.column = row, column
        margins = Margins(n_tables, max(n_categories, 1), (table, row), (table, column))
        left, right = (one_hot(position, margins.size) for position in margins.positions)
        self.units = Units(margins, table, left, right, count, repeated=True)

    def cohen(self, distance: Distance) -> Kappa:
        """Return the fit of Cohen's kappa for every table."""
        return Kappa.fit(self.units, distance.between(self.row, self.column), distance)

    def agreement(self, a: Ints, b: Ints, scale: Scale, *, directed: bool = False) -> PairAgreement:
        """Return all four coefficients for every table.

        Only `directed` tables tell the two directions of asymmetric weights apart.
        """
        units = self.units
        distance = scale.distance
        n = self.units.n
        disagreement = distance.between(self.row, self.column)
        pooled = Kappa.fit(units, disagreement, distance, pooled=True)
        if scale.why_no_kappa:
            cohen = pooled
        elif directed:
            cohen = self.cohen(scale.directed_distance)
        else:
            cohen = Kappa.fit(units, disagreement, distance)

        if (metric := scale.alpha_distance) is None:
            alpha = fit_by_ranks(units, 2.0)
        elif metric is distance:
            alpha = pooled
        else:
            alpha = Kappa.fit(units, metric.between(self.row, self.column), metric, pooled=True)
        if reason := scale.why_no_kappa:
            cohen_kappa = fleiss_kappa = Estimates.undefined(n, reason)
        else:
            cohen_kappa = cohen.estimates()
            fleiss_kappa = pooled.estimates(gwet=True)
        if reason := scale.why_no_ac:
            ac = Estimates.undefined(n, reason)
        else:
            gwet = Kappa.fit(units, disagreement, distance, chance=GwetChance(distance), pooled=True)
            ac = gwet.estimates(gwet=True)

        return PairAgreement(
            a=a,
            b=b,
            overlap=n,
            observed_agreement=without_noise(1 - cohen.plain.observed),
            expected_agreement=without_noise(1 - cohen.plain.expected),
            cohen_kappa=cohen_kappa.undefined_where(n == 0, Undefined.NO_SHARED_ITEM),
            fleiss_kappa=fleiss_kappa.undefined_where(n == 0, Undefined.NO_SHARED_ITEM),
            krippendorff_alpha=alpha.alpha(2 * n).undefined_where(n == 0, Undefined.NO_SHARED_ITEM),
            gwet_ac1=ac.undefined_where(n == 0, Undefined.NO_SHARED_ITEM),
        )
