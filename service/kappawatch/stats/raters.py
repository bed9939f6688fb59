"""Each rater against the rest, and against how well the rest agree among themselves."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from kappawatch.stats.arrays import Bools, Floats
from kappawatch.stats.distances import Distance
from kappawatch.stats.estimates import NO_SHARED_ITEM, Estimates, chosen, joined, tidy
from kappawatch.stats.kappa import Kappa
from kappawatch.stats.partners import NO_YARDSTICK, Partners
from kappawatch.stats.rater_vs_others import Facing, facing_rest
from kappawatch.stats.ratings import Ratings
from kappawatch.stats.scale import Scale, scale_for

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
    """Scores for all raters, with the scale's weights or MASI. In a team of two, `kappa` is Cohen's kappa.

    With `focus`, a mask over the labels, each rater is scored only on their labels in it, against all other labels of
    those items. Number items in order of time if you can: two-label items are compared with those of nearby codes.
    `others` and `difference` are undefined in a team of two, and for a rater who only ever meets one other.

    >>> rows = [[0, 0, 1], [1, 1, 1], [0, 0, 0], [1, 1, 0]] * 10
    >>> scores = rater_agreement(Ratings.from_matrix(rows))
    >>> scores.kappa.value, scores.difference.high < 0
    (array([0.5, 0.5, 0. ]), array([False, False,  True]))
    """
    distance, items = scale_for(ratings, scale).distance, ratings.by_item()
    pair_distances = items.pair_distances(distance)
    team = np.count_nonzero(np.bincount(ratings.rater))
    partners = Partners(ratings) if team > 2 and np.any(items.size == 2) else None
    return joined([_score(facing, distance, pair_distances, partners) for facing in facing_rest(ratings, focus)])


def _score(facing: Facing, distance: Distance, pair_distances: Floats, partners: Partners | None) -> RaterAgreement:
    scores = _on_own_items(facing, distance, pair_distances)
    if partners is None or np.all(facing.n_others > 1):
        return scores
    del facing.units  # frees the memory of a rater with millions of labels
    others, difference = partners.compare(facing, distance)
    paired = scores.paired & _prefer_paired(scores.difference, difference)
    others, difference = chosen(paired, scores.others, others), chosen(paired, scores.difference, difference)
    return replace(scores, others=others, difference=difference, paired=paired)


def _on_own_items(facing: Facing, distance: Distance, pair_distances: Floats) -> RaterAgreement:
    apart = facing.apart(distance)
    rater = Kappa.fit(facing.units, apart, distance)
    kappa, observed = rater.estimates().unless(facing.units.n == 0, NO_SHARED_ITEM), tidy(1 - rater.plain.observed)

    rest, crowded = facing.n_others, facing.n_others > 1
    if crowded.any():
        if not crowded.all():
            rater = Kappa.fit(replace(facing.units, weight=crowded.astype(np.float64)), apart, distance)
        among = np.maximum(pair_distances[facing.item] - 2 * apart * rest, 0) / np.maximum(rest * (rest - 1), 1)
        fit = Kappa.fit(replace(rater.units, left=rater.units.right), among, distance)
        others, difference = fit.estimates(), rater.minus(fit, paired=True)
    else:
        others = Estimates.undefined(np.zeros_like(kappa.n), NO_YARDSTICK)
        difference = replace(others, ceiling=np.inf)
    paired = difference.n > 0
    others, difference = others.unless(~paired, NO_YARDSTICK), difference.unless(~paired, NO_YARDSTICK)
    return RaterAgreement(kappa, observed, others, difference, paired)


def _prefer_paired(paired: Estimates, unpaired: Estimates) -> Bools:
    """Only the paired comparison allows for harder items, so it stands unless it is thin and tells the same story."""
    kinder = paired.value - unpaired.value > np.hypot(paired.padded_se, unpaired.padded_se)
    enough = paired.n >= np.minimum(unpaired.n, _PLENTY_PAIRED)
    prefer: Bools = ~unpaired.defined | enough | ((paired.n >= _SOME_PAIRED) & kinder)
    return prefer
