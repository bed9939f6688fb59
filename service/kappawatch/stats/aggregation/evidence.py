"""What the labels prove about the raters, whatever a model makes of them.

Raters are compared only within an item. So it does not matter who got the hard items, or that gold and adjudications
fall on those.
"""

import numpy as np
from scipy.sparse import csr_array, hstack
from scipy.special import chdtrc

from kappawatch.stats.aggregation.votes import UNKNOWN, Candidates, Votes
from kappawatch.stats.arrays import Bools, Floats, Ints, bounds_of, compact, sums

_LEVEL = 0.01  # of each of the three tests
_WEIGHT_SPREAD = 0.5  # the prior's standard deviation of a rater's extra weight, in log odds
_LEAST_PROBABILITY = 0.02  # below it a model is overconfident, and rulings could not move it


def raters_differ(candidates: Candidates) -> bool:
    """Return whether raters differ in agreement, in accuracy on known items, or in the answers that they favour.

    The null hypothesis is that the votes on each item could have been dealt to its raters in any order.
    """
    votes = candidates.votes
    _, counts, place = votes.tally
    support = counts[place] / votes.n_votes[votes.item]
    if _differ_in_mean(votes, support) or _differ_in_answers(candidates):
        return True
    has_known = np.any(votes.truth != UNKNOWN)
    return bool(has_known) and _differ_in_mean(votes, (votes.answer == votes.truth[votes.item]).astype(np.float64))


def _differ_in_mean(votes: Votes, score: Floats) -> bool:
    excess = score - (sums(votes.item, score) / votes.n_votes)[votes.item]
    variance = (sums(votes.item, excess**2) / votes.n_votes)[votes.item]
    return _is_beyond_chance(sums(votes.rater, excess), sums(votes.rater, variance), dependence=2)


def _differ_in_answers(candidates: Candidates) -> bool:
    row, share = candidates.cell_row, candidates.share
    is_hit = candidates.cell_category == candidates.cell_answer
    given = np.where(is_hit, candidates.count_cells(np.ones(len(candidates))), 0)
    excess = sums(row, given - candidates.count_cells(share))
    return _is_beyond_chance(excess, sums(row, candidates.count_cells(share * (1 - share))), dependence=4)


def _is_beyond_chance(excess: Floats, variance: Floats, dependence: int) -> bool:
    """Return whether the excesses fail a chi-square test, with Satterthwaite's degrees of freedom.

    One rater's excess is another's deficit, and so is one answer's. At worst `dependence` terms say the same.
    """
    padded = variance + 1  # so that a rater with a few labels cannot decide the test
    expected = variance / padded
    if expected.sum() < 1e-6:
        return False
    unit = dependence * np.sum(expected**2) / expected.sum()
    return bool(chdtrc(expected.sum() / unit, np.sum(excess**2 / padded) / unit) < _LEVEL)


def corrected_by_rulings(candidates: Candidates, probability: Floats) -> Floats:
    """Return the probabilities, moved towards the raters whom known items show to be right more often than modelled.

    A model takes raters who agree to be right, even if they share a misreading. This conditional logistic regression
    gives each rater an extra weight. Equal weights cancel on an item.

    Someone may rule only where the consensus is wrong. So the regression has a term for being the model's choice, which
    takes up that effect and is then dropped.
    """
    votes = candidates.votes
    ruled = np.flatnonzero(candidates.is_known & (candidates.share < 1))
    if not np.any(candidates.is_true[ruled] & (candidates.count[ruled] > 0)):
        return probability
    n_votes = votes.n_votes[candidates.item]
    vote = votes.of_items(candidates.item)
    chose = votes.answer[vote] == np.repeat(candidates.category, n_votes)
    features = csr_array(
        (chose - np.repeat(candidates.share, n_votes), votes.rater[vote], bounds_of(n_votes)),
        shape=(len(candidates), votes.n_raters),
    )
    offset = np.log(probability + _LEAST_PROBABILITY)
    _, item = compact(candidates.item[ruled])
    is_choice = (probability == candidates.item_max(probability))[ruled, None]
    with_choice = hstack([features[ruled], csr_array(is_choice)], format="csr")
    weights = _fit_weights(with_choice, offset[ruled], item, candidates.is_true[ruled])
    return candidates.softmax(offset + features @ weights[:-1])


def _fit_weights(features: csr_array, offset: Floats, item: Ints, is_true: Bools) -> Floats:
    """Return the ridge estimate of a conditional logit whose rows are candidates, sorted by item."""
    starts = bounds_of(np.bincount(item))[:-1]
    has_truth = sums(item, is_true)[item] > 0

    def loss_and_gradient(weights: Floats) -> tuple[float, Floats]:
        score = offset + features @ weights
        log_probability = score - np.logaddexp.reduceat(score, starts)[item]
        residual = np.where(has_truth, np.exp(log_probability) - is_true, 0)
        penalty = weights / _WEIGHT_SPREAD**2
        return float(weights @ penalty / 2 - log_probability[is_true].sum()), features.T @ residual + penalty

    from scipy.optimize import minimize  # slow to import, and most processes never get here

    weights: Floats = minimize(loss_and_gradient, np.zeros(features.shape[1]), jac=True, method="L-BFGS-B").x
    return weights
