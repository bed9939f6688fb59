"""The library as a notebook meets it: constructors, errors, intervals, examples."""

import doctest
import importlib
import pkgutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from kappawatch import stats
from kappawatch.stats import Ratings, Scale

PAIR = Ratings.from_table([[40, 9], [6, 45]])


def test_the_library_loads_nothing_but_numpy_scipy_and_the_standard_library():
    script = """
import sys
import numpy, scipy.optimize, scipy.sparse, scipy.special
before = set(sys.modules)
from kappawatch import stats
stats.sample_size([0.5, 0.5], 0.6, 0.8)
new = {name for name in set(sys.modules) - before if not name.startswith("kappawatch.stats")}
print(*sorted(name for name in new if name.split(".")[0] not in {*sys.stdlib_module_names, "numpy", "scipy"}))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == ["kappawatch"]


def test_the_examples_in_the_docstrings_run():
    names = [stats.__name__, *(module.name for module in pkgutil.walk_packages(stats.__path__, "kappawatch.stats."))]
    failed, attempted = np.sum([doctest.testmod(importlib.import_module(name))[:2] for name in names], axis=0)
    assert attempted and not failed


def test_the_examples_in_the_manual_run():
    page = (Path(__file__).parents[2] / "docs" / "library.md").read_text(encoding="utf-8").replace("```", "")
    result = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(page, {}, "library.md", None, 0))
    assert result.attempted and not result.failed


@pytest.mark.parametrize("dtype", ["float64", "Int64", "object"])
def test_a_data_frame_keeps_its_names_and_its_gaps(dtype):
    frame = pd.DataFrame({"ann": [10, 2, None], "bo": [10, None, 2]}, index=["x", "y", "z"]).astype(dtype)
    ratings = Ratings.from_matrix(frame)
    assert (ratings.item_names, ratings.rater_names, ratings.category_names) == (
        ["x", "y", "z"],
        ["ann", "bo"],
        [2, 10],
    )
    assert list(ratings.category) == [1, 1, 0, 0]


def test_rows_can_be_a_data_frame():
    frame = pd.DataFrame({"doc": [1, 1, 2], "who": ["ann", "bo", "bo"], "tag": ["x", "y", None]})
    ratings = Ratings.from_rows(frame)
    assert (len(ratings), ratings.rater_names, ratings.category_names) == (2, ["ann", "bo"], ["x", "y"])


def test_declared_categories_set_the_order_and_may_be_unused():
    ratings = Ratings.from_rows([(1, "a", "high"), (1, "b", "low")], categories=["low", "medium", "high"])
    assert (list(ratings.category), ratings.n_categories) == ([2, 0], 3)


def test_an_empty_set_is_an_answer_and_none_is_not():
    assert Ratings.from_matrix([[[], None, ("b", "a"), ["a", "b"]]]).category_names == [set(), {"a", "b"}]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Ratings.from_rows([("x", "ann", 1), ("x", "ann", 2)]), "'ann' has more than one label on item 'x'"),
        (lambda: Ratings.from_rows([("x", "ann", "maybe")], categories=["yes"]), "'maybe' is not one of"),
        (lambda: Ratings.from_rows([("x", "ann")]), "an item, a rater and a value"),
        (lambda: Ratings.from_matrix([[1, 2], [1]]), "every row needs"),
        (lambda: Ratings.from_table([[1, 2], [3]]), "square"),
        (lambda: Ratings.from_table([[0.4, 0.1], [0.1, 0.4]]), "counts"),
        (lambda: Ratings([0], [2], [0], 2, 1), "rater codes must be from 0 to 1"),
        (lambda: Ratings([0], [0], [0.5], 1, 1), "integer codes"),
        (lambda: Ratings([0, 1], [0], [0], 1, 1), "one code for each label"),
        (lambda: PAIR.where(np.ones(200, dtype=int)), "True or False"),
        (lambda: stats.project_agreement(PAIR, Scale.nominal(3)), "3 categories"),
        (lambda: stats.group_agreement(PAIR, group=PAIR.rater), "same group"),
        (lambda: stats.category_agreement(PAIR, first_item=[0]), "each of the 2 categories"),
        (lambda: stats.compare(PAIR, 1, 1), "two different"),
        (lambda: stats.first_labels(PAIR, np.full(200, np.nan)), "a number or time"),
        (lambda: stats.panel_agreement(*(Ratings.from_rows([(i, "a", 1)]) for i in "xy")), "different codes"),
        (lambda: Scale.nominal(3, weights="linear"), "need an ordinal"),
        (lambda: Scale.ordinal([1, 2], weights="cubic"), "cubic"),
        (lambda: Scale.ordinal(["low", "high"]), "must be numbers"),
        (lambda: Scale.interval([1, 1]), "distinct"),
        (lambda: Scale.interval([1, np.nan]), "finite"),
        (lambda: Scale.ratio([-1, 1]), "negative"),
        (lambda: Scale.nominal(2, weights=[[1, 2], [2, 1]]), "diagonal"),
        (lambda: Scale.nominal(2, weights=[[1, 1], [1, 1]]), "all the same"),
        (lambda: Scale.nominal(3, weights=[[1, 0], [0, 1]]), "3 rows"),
        (lambda: Scale.multilabel([[0, 1], [1, 0]]), "same set"),
        (lambda: stats.sample_size([1], 0.4, 0.6), "at least 2"),
        (lambda: stats.sample_size([0.5, 0.4], 0.4, 0.6), "sum to 1, not 0.9"),
        (lambda: stats.sample_size([0.5, 0.5, 0], 0.4, 0.6), "above 0"),
        (lambda: stats.sample_size([0.5, 0.5], 0.4, 0.4), "must differ"),
        (lambda: stats.sample_size([0.5, 0.5], np.nan, 0.4), "kappa0 must be below 1"),
        (lambda: stats.sample_size([0.5, 0.5], 0.4, 0.6, power=1), "power must be above 0 and below 1"),
        (lambda: stats.sample_size([0.5, 0.5], 0.4, 0.6, power=0.001), "well above alpha"),
        (lambda: stats.sample_size([0.5, 0.5], 0.4, 0.6, dropout=1), "dropout must be at least 0 and below 1"),
    ],
)
def test_bad_input_is_refused_with_its_cause(call, message):
    with pytest.raises(stats.StatsError, match=message):
        call()


@pytest.mark.parametrize(("share", "kappa"), [(0.5, -1), (0.1, -1 / 9), (0.3, 0.5), (1e-7, 0.6)])
def test_the_planner_matches_the_closed_form_for_two_categories_up_to_the_bounds(share, kappa):
    squared = (1 - kappa) * ((1 - kappa) * (1 - 2 * kappa) + kappa * (2 - kappa) / (2 * share * (1 - share)))
    assert stats.sample_size([share, 1 - share], kappa, 0.9).tau0 ** 2 == approx(squared, rel=1e-6, abs=1e-9)


def test_perfect_agreement_on_few_items_has_a_wide_interval_that_ends_at_one():
    kappa = stats.pair_agreement(Ratings.from_table([[19, 0], [0, 1]])).cohen_kappa
    assert (kappa[0].value, kappa[0].se, kappa[0].high) == (1, 0, 1) and kappa[0].low < 0.3
    assert kappa[0].interval(0) == (kappa[0].padded_value, 1)
    assert np.ravel(kappa.interval(4)) == approx(kappa[0].interval(4))


def test_a_kappa_of_exactly_the_threshold_is_not_below_it():
    assert stats.project_agreement(Ratings.from_table([[40, 10], [10, 40]])).fleiss_kappa.value == 0.6


def test_bands_follow_landis_and_koch():
    words = ["poor", "slight", "slight", "fair", "moderate", "substantial", "almost perfect", None]
    assert [stats.band(value) for value in (-0.01, 0, 0.2, 0.21, 0.6, 0.8, 0.81, np.nan)] == words


def test_unweighted_kappas_do_not_apply_to_continuous_values():
    scores = stats.project_agreement(PAIR, Scale.interval([0.3, 1.7], weights="none", continuous=True))
    assert "exact matches" in scores.cohen_kappa.reason and scores.krippendorff_alpha.value is not None


def test_items_get_their_disagreement_and_a_majority_or_a_tie():
    ratings = Ratings([9, 9, 9, 4, 4, 7], [0, 1, 2, 0, 1, 0], [0, 2, 2, 0, 1, 1], 3, 3)
    found = stats.item_disagreement(ratings, Scale.ordinal([1, 2, 3], weights="linear"))
    assert (list(found.item), list(found.majority), list(found.support)) == ([4, 7, 9], [-1, 1, 2], [1, 1, 2])
    assert list(found.tied) == [True, False, False]
    assert found.disagreement == approx([0.5, np.nan, 2 / 3], nan_ok=True)
