"""Early signs: raters whose very latest shared items show more disagreement than the others'.

A window's score takes dozens of items to follow a fall. These signs only direct second labels, and decide no status.
"""

import numpy as np

from kappawatch.scoring.labels.selection import ScoredLabels
from kappawatch.stats.arrays import ratio, run_bounds, sums, sums_before

LATEST_ITEMS = 200
_FALL = 0.6  # in standard deviations of an item's disagreement: about that from kappa 0.7 to 0.3
_ITEMS_A_FALL = 25  # how many of a rater's shared items are taken to lie between falls
_MOST_EVIDENCE = 50  # keeps the exponential finite


def odds_of_a_fall(scored: ScoredLabels) -> dict[str, float]:
    """Return by rater's name the odds that they have just fallen, by the Shiryaev–Roberts statistic.

    That is the sum of the likelihood ratios of a fall before each of their items.
    """
    latest = scored.timed_items[-LATEST_ITEMS:]
    if len(latest) < scored.source.policy.min_overlap or scored.why_no_verdict:
        return {}
    labels = scored.pairable.where(scored.pairable.item >= latest[0])
    disagreement = labels.measure_items()
    order = np.lexsort((-labels.item, labels.rater))
    rater = labels.rater[order]
    own = disagreement[np.searchsorted(labels.pairable_items, labels.item[order])]
    n_elsewhere = len(disagreement) - np.bincount(rater, minlength=labels.n_raters)
    elsewhere = ratio(disagreement.sum() - sums(rater, own, labels.n_raters), n_elsewhere)
    excess = np.nan_to_num(ratio(own - elsewhere[rater], disagreement.std()))
    evidence = _FALL * excess - _FALL**2 / 2
    since_each_item = np.minimum(sums_before(rater, evidence) + evidence, _MOST_EVIDENCE)
    odds = sums(rater, np.exp(since_each_item), labels.n_raters) / _ITEMS_A_FALL
    return {scored.source.raters[code].name: float(odds[code]) for code in rater[run_bounds(rater)[:-1]].tolist()}
