"""The consensus of numbers: a mean that allows for each rater's bias and noise, and gives outliers little weight."""

import numpy as np

from kappawatch.stats.aggregation.votes import UNKNOWN, Votes
from kappawatch.stats.arrays import Floats, sums

_STEPS = 12
_RATER_PRIOR = 10.0  # labels' worth of the team's noise and of no bias, in a rater's own
_DEGREES_OF_FREEDOM = 4.0  # of Student's t, the usual choice for robust regression
_LARGEST_ERROR = 25.0  # squared, in units of the noise: one slip of the keyboard must not make a rater look noisy
_TINY = 1e-12


def estimate(votes: Votes, scores: Floats) -> tuple[Floats, Floats]:
    """Return each item's value, which lies within its votes, and a confidence from 0 to 1.

    The confidence is the share of the variance of all values that the item's own uncertainty leaves.
    """
    unit = float(np.abs(scores).max()) or 1.0  # so that no square overflows
    value = scores[votes.answer] / unit
    truth = np.where(votes.truth == UNKNOWN, np.nan, scores[votes.truth] / unit)
    centre = _medians(votes, value)
    is_telling = ((votes.n_votes > 1) | ~np.isnan(truth))[votes.item]
    n_telling = sums(votes.rater, is_telling, votes.n_raters)
    spread = _typical_square(value - np.median(value))
    team_noise = _typical_square(value - centre[votes.item])
    noise = np.full(votes.n_raters, team_noise)
    bias = np.zeros(votes.n_raters)

    for _ in range(_STEPS):
        unbiased = value - bias[votes.rater]
        trust = _trust(unbiased - centre[votes.item], noise[votes.rater])
        weight = trust / noise[votes.rater]
        total = sums(votes.item, weight)
        centre = sums(votes.item, weight * unbiased) / total

        error = value - np.where(np.isnan(truth), centre, truth)[votes.item]
        trusted = np.where(is_telling, _trust(error - bias[votes.rater], noise[votes.rater]), 0)
        bias = sums(votes.rater, trusted * error, votes.n_raters)
        bias /= sums(votes.rater, trusted, votes.n_raters) + _RATER_PRIOR
        # The estimate leans towards each of its votes. Its own variance makes up for that.
        squares = np.minimum((error - bias[votes.rater]) ** 2, _LARGEST_ERROR * noise[votes.rater])
        squares += np.where(np.isnan(truth), 1 / total, 0)[votes.item]
        by_rater = sums(votes.rater, np.where(is_telling, squares, 0), votes.n_raters)
        team_noise = (by_rater.sum() + team_noise) / (n_telling.sum() + 1)
        noise = np.maximum((by_rater + _RATER_PRIOR * team_noise) / (n_telling + _RATER_PRIOR), _TINY**2)

    scatter = sums(votes.item, (value - centre[votes.item]) ** 2)
    uncertainty = (scatter + team_noise) / votes.n_votes**2
    lowest, highest = votes.range_of(scores[votes.answer])
    return np.clip(centre * unit, lowest, highest), spread / (spread + uncertainty)


def _trust(error: Floats, noise: Floats) -> Floats:
    """Return the weight that Student's t gives to each error: about 1 for a usual one, and near 0 for an outlier."""
    return (_DEGREES_OF_FREEDOM + 1) / (_DEGREES_OF_FREEDOM + error**2 / noise)


def _typical_square(deviation: Floats) -> float:
    """Return the median of the squares that are not 0, which outliers do not move."""
    squares = deviation[deviation != 0] ** 2
    return max(float(np.median(squares)), _TINY**2) if len(squares) else _TINY**2


def _medians(votes: Votes, value: Floats) -> Floats:
    ordered = value[np.lexsort((value, votes.item))]
    starts = votes.bounds[:-1]
    medians: Floats = (ordered[starts + (votes.n_votes - 1) // 2] + ordered[starts + votes.n_votes // 2]) / 2
    return medians
