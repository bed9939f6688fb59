"""Mean differences and intraclass correlations."""

import numpy as np
import pytest
import scipy.stats

from kappawatch import simulation, stats

# Shrout and Fleiss (1979), table 2: six targets by four judges.
TABLE = np.array([[9, 2, 5, 8], [6, 1, 3, 2], [8, 4, 6, 8], [7, 1, 2, 6], [10, 5, 6, 9], [6, 2, 4, 7]])


def coded(item, rater, score):
    values, codes = np.unique(score, return_inverse=True)
    ratings = stats.Ratings(item, rater, codes, int(rater.max()) + 1, len(values))
    return ratings, stats.Scale.interval(values)


def of_matrix(matrix):
    item, rater = np.nonzero(np.ones_like(matrix))
    return coded(item, rater, np.ravel(matrix))


def test_the_intraclass_correlations_are_those_of_shrout_and_fleiss():
    found = stats.intraclass(*of_matrix(TABLE))
    assert found.complete
    assert (found.agreement.value, found.consistency.value) == pytest.approx((0.29, 0.71), abs=0.005)  # their table 4
    # The intervals that the R package psych gives for this table.
    assert (found.agreement.low, found.agreement.high) == pytest.approx((0.019, 0.76), abs=0.002)
    assert (found.consistency.low, found.consistency.high) == pytest.approx((0.342, 0.946), abs=0.002)


def test_an_incomplete_design_gives_the_true_correlations_even_where_raters_get_different_items():
    rng = np.random.default_rng(1)
    item, rater = simulation.assign(rng, 6000, 8, 2)
    truth = np.sort(rng.normal(0, 2, 6000))
    rater += 4 * (item > 3000)  # some see only the low items, and some only the high ones
    offsets = np.tile([-1, 1], 6)
    found = stats.intraclass(*coded(item, rater, truth[item] + offsets[rater] + rng.normal(0, 1, len(item))))
    assert not found.complete
    assert found.consistency.value == pytest.approx(4 / 5, abs=0.06)
    assert found.agreement.value == pytest.approx(4 / 6, abs=0.08)


def test_the_intraclass_correlations_are_undefined_without_variation_or_with_raters_who_never_meet_twice():
    assert stats.intraclass(*of_matrix(np.ones((5, 2)))).agreement.reason is stats.Undefined.NO_VARIATION
    strangers = coded(np.repeat(np.arange(5), 2), np.arange(10), np.arange(10))
    assert stats.intraclass(*strangers).consistency.reason is stats.Undefined.RATERS_BARELY_LINKED
    assert stats.intraclass(*of_matrix([[1, 1], [2, 2], [4, 4]])).agreement.value == 1


def test_a_mean_difference_has_the_interval_of_a_paired_t_test():
    ratings, scale = of_matrix(TABLE)
    expected = scipy.stats.ttest_rel(TABLE[:, 1], TABLE[:, [0, 2, 3]].mean(axis=1)).confidence_interval()
    subject, panel = ratings.where(ratings.rater == 1), ratings.where(ratings.rater != 1)
    for found in (stats.mean_differences(ratings, scale), stats.mean_differences(subject, scale, panel=panel)):
        assert found[1].interval() == pytest.approx(tuple(expected))
    last_two = stats.mean_differences(ratings, scale, focus=ratings.item > 3)
    assert last_two.value[0] == pytest.approx((TABLE[4:, 0] - TABLE[4:, 1:].mean(axis=1)).mean())
    with pytest.raises(stats.ScaleError):
        stats.mean_differences(ratings, stats.Scale.nominal(ratings.n_categories))
