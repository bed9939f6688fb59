"""Sums of MASI distances over many sets, against comparing every two."""

import numpy as np
import pytest
from pytest import approx

from kappawatch import stats
from kappawatch.stats import Ratings, Scale


def masi(a, b):
    if a == b:
        return 0.0
    return 1 - len(a & b) / len(a | b) * (2 / 3 if a <= b or b <= a else 1 / 3)


def distinct_sets(rng, n_tags, sizes):
    """The empty set, and about 500 others with these sizes."""
    drawn = [rng.choice(n_tags, size, replace=False).tolist() for size in rng.choice(sizes, 500)]
    return list(dict.fromkeys(map(frozenset, [[], *drawn])))


@pytest.mark.parametrize(
    ("n_tags", "sizes"),
    [
        (36, [1, 2, 3, 4]),
        (12, range(13)),
        (11, [6, 7, 8]),
        (200, [1, 2, 3, 3, 3, 150]),
        (14, [2] * 30 + [11, 12, 13]),
        (36, [20, 30]),
    ],
    ids=["few tags", "every size", "much overlap", "some huge answers", "a long tail", "only huge answers"],
)
def test_sums_equal_those_over_every_two_sets(n_tags, sizes):
    rng = np.random.default_rng(0)
    sets = distinct_sets(rng, n_tags, sizes)
    matrix = np.array([[masi(a, b) for b in sets] for a in sets])
    distance = Scale.multilabel(sets, n_tags).distance

    for shares in ([1], [0.5, 0, 0.01, 0.4], [0.2] * 5):
        weights = rng.random((len(shares), len(sets))) * (rng.random((len(shares), len(sets))) < np.c_[shares])
        group, category = np.nonzero(weights)
        found = distance.weighted_distance_sums(group, category, weights[group, category])
        assert found == approx((weights @ matrix)[group, category], rel=1e-12)

        left = weights * (rng.random(weights.shape) < 0.3)
        to_right, from_left = distance.sums_both_ways(group, category, left[group, category], weights[group, category])
        assert to_right == approx((weights @ matrix)[group, category], rel=1e-12)
        assert from_left == approx((left @ matrix)[group, category], rel=1e-12)
    assert distance.mean == approx(matrix.mean(), rel=1e-12)
    assert distance.mean_square == approx((matrix**2).mean(), rel=1e-12)


def test_one_answer_among_many_unused_is_exactly_zero_from_itself():
    sets = distinct_sets(np.random.default_rng(1), 10, [2, 3, 4, 5])
    distance = Scale.multilabel(sets).distance
    for code in range(20):
        assert distance.weighted_row_sums(np.eye(len(sets))[code] * 0.7)[code] == 0


def test_alpha_over_many_distinct_answers_follows_its_definition():
    rng = np.random.default_rng(2)
    sets = distinct_sets(rng, 14, [1, 2, 3, 4, 10])
    first = rng.integers(len(sets), size=400)
    second = np.where(rng.random(400) < 0.6, first, rng.integers(len(sets), size=400))
    labels = np.concatenate([first, second])
    observed = np.mean([masi(sets[a], sets[b]) for a, b in zip(first, second, strict=True)])
    expected = sum(masi(sets[a], sets[b]) for a in labels for b in labels) / (800 * 799)

    ratings = Ratings(np.tile(np.arange(400), 2), np.repeat([0, 1], 400), labels, 2, len(sets))
    assert stats.krippendorff_alpha(ratings, Scale.multilabel(sets)).value == approx(1 - observed / expected, abs=1e-11)
