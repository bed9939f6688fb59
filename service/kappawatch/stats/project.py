"""Agreement among all raters together: for a whole project, or for each group of its items."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array

from kappawatch.stats.arrays import Bools, Floats, Ints, compact, keys_of, ratio
from kappawatch.stats.coefficients.conger import conger_kappa
from kappawatch.stats.coefficients.distances import Distance, GwetChance, UniformChance
from kappawatch.stats.coefficients.kappa import Kappa, Units
from kappawatch.stats.coefficients.ranks import fit_by_ranks
from kappawatch.stats.coefficients.tables import Tables
from kappawatch.stats.errors import RatingsError
from kappawatch.stats.estimates import Estimate, Estimates, choose, float_or_none, without_noise
from kappawatch.stats.items import Items, Margins
from kappawatch.stats.ratings import Ratings, as_codes
from kappawatch.stats.scale import Scale, scale_for
from kappawatch.stats.undefined import Undefined


@dataclass(frozen=True)
class ProjectAgreement:
    """Scores on the pairable items, which are those with two or more labels. The counts are of these items too.

    Observed and expected agreement are those of Fleiss' kappa: weighted if it is, and 1 minus the MASI distance on a
    multi-label scale. `gwet_ac1` is AC2 under weights, and `brennan_prediger` is PABAK with two categories.
    """

    n_items: int
    n_labels: int
    n_raters: int
    n_single_rated: int
    observed_agreement: float | None
    expected_agreement: float | None
    cohen_kappa: Estimate
    fleiss_kappa: Estimate
    krippendorff_alpha: Estimate
    gwet_ac1: Estimate
    brennan_prediger: Estimate


@dataclass(frozen=True)
class GroupAgreement:
    """The scores of `ProjectAgreement`, with one entry for each group."""

    n_items: Ints
    n_labels: Ints
    n_raters: Ints
    observed_agreement: Floats
    expected_agreement: Floats
    cohen_kappa: Estimates
    fleiss_kappa: Estimates
    krippendorff_alpha: Estimates
    gwet_ac1: Estimates
    brennan_prediger: Estimates


def project_agreement(ratings: Ratings, scale: Scale | None = None) -> ProjectAgreement:
    """Return every project-level coefficient. The scale is nominal unless given.

    >>> scores = project_agreement(Ratings.from_table([[118, 5], [2, 0]]))
    >>> round(scores.cohen_kappa.value, 3), round(scores.gwet_ac1.value, 3)
    (-0.023, 0.941)
    """
    items = ratings.by_item()
    scores = _score(ratings, _units(items, np.zeros(items.n, dtype=np.int64), 1), scale_for(ratings, scale))
    return ProjectAgreement(
        n_items=items.n,
        n_labels=int(scores.n_labels[0]),
        n_raters=int(scores.n_raters[0]),
        n_single_rated=items.n_left_out,
        observed_agreement=float_or_none(scores.observed_agreement[0]),
        expected_agreement=float_or_none(scores.expected_agreement[0]),
        cohen_kappa=scores.cohen_kappa[0],
        fleiss_kappa=scores.fleiss_kappa[0],
        krippendorff_alpha=scores.krippendorff_alpha[0],
        gwet_ac1=scores.gwet_ac1[0],
        brennan_prediger=scores.brennan_prediger[0],
    )


def group_agreement(ratings: Ratings, scale: Scale | None = None, *, group: ArrayLike) -> GroupAgreement:
    """Return the scores of `project_agreement` for each batch, week or other group of items.

    `group` has a code from 0 for each label.

    >>> ratings = Ratings.from_matrix([[0, 0], [1, 1], [0, 1], [1, 0]])
    >>> group_agreement(ratings, group=ratings.item // 2).fleiss_kappa.value
    array([ 1., -1.])
    """
    items = ratings.by_item()
    codes = as_codes(group, "group")
    if len(codes) != len(ratings) or codes.min(initial=0) < 0:
        raise RatingsError(f"group needs a code from 0 up for each of the {len(ratings)} labels")
    of_item = codes[items.label[items.label_bounds[:-1]]].astype(np.int64)
    if np.any(codes[items.label] != np.repeat(of_item, items.size)):
        raise RatingsError("all labels of an item must be in the same group")
    return _score(ratings, _units(items, of_item, int(codes.max(initial=-1)) + 1), scale_for(ratings, scale))


def krippendorff_alpha(ratings: Ratings, scale: Scale | None = None) -> Estimate:
    """Return Krippendorff's (2011) alpha, 1 − (R − 1) Σ o_kl d_kl / Σ n_k n_l d_kl, with Gwet's variance.

    Undefined without a pairable item, or if all pairable labels are the same.

    >>> ratings = Ratings.from_matrix([[1, 1, None], [2, 2, 3], [3, 3, 3], [1, None, None]])
    >>> round(krippendorff_alpha(ratings, Scale.interval(ratings.category_names)).value, 3)
    0.841
    """
    items = ratings.by_item()
    units = _by_labels(items, _units(items, np.zeros(items.n, dtype=np.int64), 1))
    return _alpha(items, units, scale_for(ratings, scale)).undefined_where(units.n == 0, Undefined.NO_PAIRABLE_ITEM)[0]


def _units(items: Items, group: Ints, n_groups: int) -> Units:
    """Return the items of each group as units of equal weight."""
    margins = Margins(n_groups, items.n_categories, (np.repeat(group, items.n_cells), items.cell_category))
    cells = items.cell_count / np.repeat(items.size, items.n_cells), margins.positions.pop(), items.cell_bounds
    shares = csr_array(cells, shape=(items.n, margins.size))
    return Units(margins, group, shares, shares, np.ones(items.n))


def _by_labels(items: Items, units: Units) -> Units:
    """Return the same units, weighted by their numbers of labels. A pseudo-item weighs as much as an average item."""
    weight = items.size.astype(np.float64)
    return replace(units, weight=weight, pseudo_weight=ratio(units.total(weight), units.n))


def _score(ratings: Ratings, units: Units, scale: Scale) -> GroupAgreement:
    items = ratings.by_item()
    distance = scale.distance
    n = units.n
    by_labels = _by_labels(items, units)
    disagreement = items.disagreement(distance)
    raters, rater = compact(keys_of(np.repeat(units.subject, items.size), ratings.rater[items.label], ratings.n_raters))
    n_raters = np.bincount(raters // max(ratings.n_raters, 1), minlength=len(n))

    pooled = Kappa.fit(units, disagreement, distance)
    if reason := scale.why_no_kappa:
        cohen = fleiss = Estimates.undefined(n, reason)
    else:
        cohen = _cohen(by_labels, items, rater, ratings.category[items.label], n_raters == 2, distance)
        fleiss = pooled.estimates(gwet=True)
    if reason := scale.why_no_ac:
        ac = uniform = Estimates.undefined(n, reason)
    else:
        ac, uniform = (
            Kappa.fit(units, disagreement, distance, chance=chance(distance)).estimates(gwet=True)
            for chance in (GwetChance, UniformChance)
        )
    return GroupAgreement(
        n_items=n,
        n_labels=by_labels.total_weight.astype(np.int64),
        n_raters=n_raters,
        observed_agreement=without_noise(1 - pooled.plain.observed),
        expected_agreement=without_noise(1 - pooled.plain.expected),
        cohen_kappa=cohen.undefined_where(n == 0, Undefined.NO_PAIRABLE_ITEM),
        fleiss_kappa=fleiss.undefined_where(n == 0, Undefined.NO_PAIRABLE_ITEM),
        krippendorff_alpha=_alpha(items, by_labels, scale).undefined_where(n == 0, Undefined.NO_PAIRABLE_ITEM),
        gwet_ac1=ac.undefined_where(n == 0, Undefined.NO_PAIRABLE_ITEM),
        brennan_prediger=uniform.undefined_where(n == 0, Undefined.NO_PAIRABLE_ITEM),
    )


def _alpha(items: Items, units: Units, scale: Scale) -> Estimates:
    distance = scale.alpha_distance
    if distance is None:
        return fit_by_ranks(units, units.weight).alpha(units.total_weight)
    return Kappa.fit(units, items.disagreement(distance), distance).alpha(units.total_weight)


def _cohen(
    units: Units, items: Items, rater: Ints, category: Ints, has_two_raters: Bools, distance: Distance
) -> Estimates:
    """Return Conger's kappa for each group. A group of two raters gets exactly their pair's standard error."""
    if not has_two_raters.any():
        return conger_kappa(units, items, rater, category, distance)
    item = np.flatnonzero(has_two_raters[units.subject])
    first = items.label_bounds[item]
    swap = rater[first] > rater[first + 1]
    sides = category[np.where(swap, first + 1, first)], category[np.where(swap, first, first + 1)]
    pair = Tables(len(has_two_raters), items.n_categories, units.subject[item], *sides, np.ones(len(item))).cohen(
        distance
    )
    if has_two_raters.all():
        return pair.estimates()
    return choose(has_two_raters, pair.estimates(), conger_kappa(units, items, rater, category, distance))
