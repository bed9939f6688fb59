"""Each rater against the rest, and against how well the rest agree among themselves."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from kappawatch.stats.arrays import Bools, Floats
from kappawatch.stats.coefficients.distances import Distance
from kappawatch.stats.coefficients.kappa import Kappa
from kappawatch.stats.estimates import Estimates, choose, concatenate, without_noise
from kappawatch.stats.raters.partners import Partners
from kappawatch.stats.raters.rater_vs_others import RaterVsOthers, raters_vs_rest
from kappawatch.stats.ratings import Ratings
from kappawatch.stats.scale import Scale, scale_for
from kappawatch.stats.undefined import Undefined

_PLENTY_PAIRED = 50  # items; from here on the paired comparison decides, however many two-label items there are
_SOME_PAIRED = 10  # items; from here on it can speak for the rater


@dataclass(frozen=True)
class RaterAgreement:
    """One entry for each rater.

    `kappa` compares the rater's label with each other label of the item; `kappa.n` counts those items. `others` is the
    kappa of the others among themselves, and `difference` the rater's kappa minus that: the rater is clearly worse when
    its upper bound is below 0. Where `paired`, both sides of the difference come from the rater's items with two or
    more other labels. Otherwise they come from the rater's two-label items and their partners' items without them.
    """

    kappa: Estimates
    observed_agreement: Floats
    others: Estimates
    difference: Estimates
    paired: Bools

    def __len__(self) -> int:
        return len(self.paired)


def rater_agreement(ratings: Ratings, scale: Scale | None = None, *, focus: ArrayLike | None = None) -> RaterAgreement:
    """Return every rater's kappa against the rest, and how it compares with the rest's among themselves.

    It uses the scale's weights or MASI. In a team of two, `kappa` is Cohen's kappa.

    With `focus`, a mask over the labels, each rater is scored only on their labels in it, against all other labels of
    those items. Number items in order of time if you can: two-label items are compared with those of nearby codes.
    `others` and `difference` are undefined in a team of two, and for a rater who only ever meets one other.

    >>> rows = [[0, 0, 1], [1, 1, 1], [0, 0, 0], [1, 1, 0]] * 10
    >>> scores = rater_agreement(Ratings.from_matrix(rows))
    >>> scores.kappa.value, scores.difference.high < 0
    (array([0.5, 0.5, 0. ]), array([False, False,  True]))
    """
    distance = scale_for(ratings, scale).distance
    items = ratings.by_item()
    pair_distances = items.pair_distances(distance)
    n_active_raters = np.count_nonzero(np.bincount(ratings.rater))
    partners = None
    if n_active_raters > 2 and np.any(items.size == 2):
        partners = Partners(ratings)
    return concatenate(
        [_score(versus, distance, pair_distances, partners) for versus in raters_vs_rest(ratings, focus)]
    )


def _score(
    versus: RaterVsOthers, distance: Distance, pair_distances: Floats, partners: Partners | None
) -> RaterAgreement:
    """Return the scores of a block of raters, each by the paired or the unpaired comparison."""
    scores = _on_own_items(versus, distance, pair_distances)
    if partners is None or np.all(versus.n_others > 1):
        return scores
    del versus.units  # frees the memory of a rater with millions of labels
    others, difference = partners.compare(versus, distance)
    paired = scores.paired & prefer_paired(scores.difference, difference)
    others = choose(paired, scores.others, others)
    difference = choose(paired, scores.difference, difference)
    return replace(scores, others=others, difference=difference, paired=paired)


def _on_own_items(versus: RaterVsOthers, distance: Distance, pair_distances: Floats) -> RaterAgreement:
    """Return the scores of a block of raters by the paired comparison, which uses only their own items."""
    disagreement = versus.disagreement(distance)
    rater = Kappa.fit(versus.units, disagreement, distance)
    kappa = rater.estimates().undefined_where(versus.units.n == 0, Undefined.NO_SHARED_ITEM)
    observed = without_noise(1 - rater.plain.observed)

    n_others = versus.n_others
    has_two_others = versus.n_others > 1
    if has_two_others.any():
        if not has_two_others.all():
            rater = Kappa.fit(replace(versus.units, weight=has_two_others.astype(np.float64)), disagreement, distance)
        distances_of_others = np.maximum(pair_distances[versus.item] - 2 * disagreement * n_others, 0)
        disagreement_of_others = distances_of_others / np.maximum(n_others * (n_others - 1), 1)
        fit = Kappa.fit(replace(rater.units, left=rater.units.right), disagreement_of_others, distance)
        others = fit.estimates()
        difference = rater.minus(fit, paired=True)
    else:
        others = Estimates.undefined(np.zeros_like(kappa.n), Undefined.NO_YARDSTICK)
        difference = replace(others, ceiling=np.inf)
    paired = difference.n > 0
    others = others.undefined_where(~paired, Undefined.NO_YARDSTICK)
    difference = difference.undefined_where(~paired, Undefined.NO_YARDSTICK)
    return RaterAgreement(kappa, observed, others, difference, paired)


def prefer_paired(paired: Estimates, unpaired: Estimates) -> Bools:
    """Return a mask of the raters whom the paired comparison judges.

    Only that one allows for harder items, so it is the rule. The unpaired one replaces it where it has few items,
    unless those few clearly speak for the rater.
    """
    clearly_higher = paired.value - unpaired.value > np.hypot(paired.padded_se, unpaired.padded_se)
    enough = paired.n >= np.minimum(unpaired.n, _PLENTY_PAIRED)
    prefer: Bools = ~unpaired.defined | enough | ((paired.n >= _SOME_PAIRED) & clearly_higher)
    return prefer
