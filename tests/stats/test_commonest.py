import numpy as np
import pytest

from kappawatch.stats import Ratings
from kappawatch.stats.commonest import against_commonest


def on_one_item(answers, item=0):
    size = len(answers)
    return Ratings(np.full(size, item), np.arange(size), np.array(answers, dtype=int), max(size, 1), 4)


@pytest.mark.parametrize(
    ("own", "others", "commonest"),
    [
        (0, [0, 0, 1], [0]),
        (1, [0, 0, 1], [0]),
        (0, [0, 1], [0]),
        (1, [0, 1], [1]),
        (2, [0, 1], [0, 1]),
        (2, [0, 0, 1, 1, 2], [0, 1]),
        (3, [2], [2]),
        (3, [], []),
    ],
)
def test_a_tie_agrees_with_a_rater_within_it_and_differs_in_each_answer_from_one_outside_it(own, others, commonest):
    found = against_commonest(on_one_item([own]), on_one_item(others))
    assert found.commonest.tolist() == commonest
    assert found.own.tolist() == [own] * len(commonest)


def test_an_item_that_only_one_side_labelled_is_left_out():
    assert against_commonest(on_one_item([0], item=5), on_one_item([1], item=2)).item.tolist() == []
