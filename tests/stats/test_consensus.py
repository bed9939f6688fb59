import json
import tracemalloc

import numpy as np
import pytest

from benchmarks.consensus import on_crowd
from kappawatch import stats
from kappawatch.stats import Ratings, Scale

EVEN = [0.5, 0.5]


def team(seed, n_items, accuracies, shares):
    """The truth, and an items × raters table of answers whose mistakes are spread evenly."""
    random = np.random.default_rng(seed)
    truth = random.choice(len(shares), n_items, p=shares)
    shape = n_items, len(accuracies)
    wrong = (truth[:, None] + random.integers(1, len(shares), shape)) % len(shares)
    return truth, np.where(random.random(shape) < accuracies, truth[:, None], wrong)


def ratings_of(table, n_categories=None):
    item, rater = np.indices(table.shape).reshape(2, -1)
    return Ratings(item, rater, table.ravel(), table.shape[1], n_categories or table.max() + 1)


def vote_accuracy(truth, table):
    """With ties shared."""
    counts = (table[:, :, None] == np.arange(max(table.max(), truth.max()) + 1)).sum(axis=1)
    wins = counts == counts.max(axis=1, keepdims=True)
    return np.mean(wins[np.arange(len(truth)), truth] / wins.sum(axis=1))


def lead_over_vote(truth, table, scale=None, known=None):
    found = stats.consensus(ratings_of(table, scale and scale.n_categories), scale, known=known)
    unanimous = np.ptp(table, axis=1) == 0
    assert np.array_equal(found.unanimous, unanimous)
    assert np.array_equal(found.category[unanimous], table[unanimous, 0])
    return np.mean(found.category == truth) - vote_accuracy(truth, table)


@pytest.mark.parametrize(
    ("n_items", "accuracies", "shares", "least_lead"),
    [
        (50, [0.8] * 3, EVEN, 0),
        (200, [0.68] * 3, [0.6, 0.4], 0),
        (300, [0.85] * 3, [0.9, 0.07, 0.03], 0),
        (200, [0.8] * 2, [0.7, 0.2, 0.1], 0.05),  # ties go to the commoner category
        (200, [0.65] * 5, [0.25] * 4, -0.005),  # ties are luck, which 20 runs do not quite even out
        (200, [0.9, 0.9, 0.5, 0.5, 0.5], EVEN, 0.07),
    ],
)
def test_it_is_no_worse_than_a_vote_among_equals_and_better_where_some_guess(n_items, accuracies, shares, least_lead):
    leads = [lead_over_vote(*team(seed, n_items, accuracies, shares)) for seed in range(20)]
    assert np.mean(leads) >= least_lead - 1e-12


def test_rulings_on_disputes_alone_reveal_two_raters_who_share_their_mistakes():
    truth, table = team(0, 1000, [0.7, 0.7, 0.95], EVEN)
    table[:, 1] = table[:, 0]
    disputed = np.flatnonzero(np.ptp(table, axis=1))[:40]
    assert lead_over_vote(truth, table) <= 0.01
    assert lead_over_vote(truth, table, known=dict(zip(disputed, truth[disputed], strict=True))) > 0.2


def test_rulings_that_only_ever_overturn_the_majority_do_not_teach_it_to_prefer_minorities():
    leads = []
    for seed in range(5):
        truth, table = team(seed, 1000, [0.85, 0.8, 0.8, 0.8, 0.6], EVEN)
        overturned = np.flatnonzero((table == truth[:, None]).sum(axis=1) < 3)
        assert len(overturned) > 50
        leads.append(lead_over_vote(truth, table, known=dict(zip(overturned, truth[overturned], strict=True))))
    assert np.mean(leads) > -0.005


def test_neither_the_order_of_labels_nor_the_codes_matter():
    _, table = team(1, 400, [0.9, 0.8, 0.7, 0.5, 0.3], [0.4, 0.3, 0.2, 0.1])
    ratings, random = ratings_of(table), np.random.default_rng(0)
    order, items, raters, categories = (random.permutation(n) for n in (len(ratings), 400, 5, 4))
    codes = items[ratings.item] - 7, raters[ratings.rater], categories[ratings.category]
    first, second = stats.consensus(ratings), stats.consensus(Ratings(*(each[order] for each in codes), 5, 4))
    assert np.array_equal(categories[first.category], second.category[items])
    assert first.confidence == pytest.approx(second.confidence[items], abs=1e-3)


def test_a_group_of_raters_is_assessed_as_one():
    _, table = team(0, 500, [0.8] * 3, EVEN)
    table.sort(axis=1)  # as in a table of counts, whose columns are nobody
    found = stats.consensus(ratings_of(table), rater_groups=[0, 0, 0])
    assert np.array_equal(found.category, table[:, 1])


def test_an_ordered_scale_gains_from_near_misses():
    random = np.random.default_rng(0)
    truth = random.integers(5, size=600)
    table = np.clip(np.rint(truth[:, None] + random.normal(0, 0.8, (600, 3))), 0, 4).astype(int)
    assert lead_over_vote(truth, table, Scale.ordinal(range(5))) > 0.05
    assert stats.consensus(ratings_of(np.array([[0, 4, 2]])), Scale.ordinal(range(5))).category == [2]
    far_misses = [lead_over_vote(*team(seed, 200, [0.7] * 3, [0.2] * 5), Scale.ordinal(range(5))) for seed in range(20)]
    assert np.mean(far_misses) > -0.005


def test_measurements_allow_for_bias_noise_and_a_typing_error():
    random = np.random.default_rng(0)
    truth = random.normal(50, 10, 300)
    table = truth[:, None] + random.normal([-2, 0, 2, 0], [1, 1, 1, 6], (300, 4))
    table[0, 0] *= 1000
    table[1] = 42.1
    scores, codes = np.unique(table, return_inverse=True)
    found = stats.consensus(ratings_of(codes.reshape(table.shape)), Scale.interval(scores))
    assert np.std((found.value - truth)[2:]) < 0.6 * np.std((np.median(table, axis=1) - truth)[2:])
    assert found.value[0] == pytest.approx(truth[0], abs=3) and found.confidence.argmin() == 0
    assert found.value[1] == 42.1


@pytest.mark.parametrize(("recalls", "least_lead"), [([0.85] * 3, 0), ([0.95, 0.5, 0.4], 0.02)])
def test_each_category_of_a_multi_label_question_is_decided_by_itself(recalls, least_lead):
    random = np.random.default_rng(0)
    truth = random.random((1000, 1, 4)) < [0.5, 0.2, 0.1, 0.01]
    chosen = random.random((1000, 3, 4)) < np.where(truth, np.array(recalls)[:, None], 0.01)
    scale = Scale.multilabel([[member for member in range(4) if code >> member & 1] for code in range(16)])
    found = stats.consensus(ratings_of(chosen @ (1, 2, 4, 8), 16), scale).members.toarray()
    assert np.mean(found == truth[:, 0]) >= np.mean((chosen.sum(axis=1) > 1) == truth[:, 0]) + least_lead
    assert found[chosen.all(axis=1)].all() and not found[~chosen.any(axis=1)].any()


def test_hundreds_of_categories_and_thousands_of_raters_fit_in_little_memory():
    random = np.random.default_rng(0)
    truth = random.integers(500, size=4000)
    rater = (random.integers(3000, size=(4000, 1)) + random.integers(1, 500, (4000, 5)).cumsum(axis=1)) % 3000
    is_right = random.random(rater.shape) < random.uniform(0.1, 1, 3000)[rater]
    table = np.where(is_right, truth[:, None], random.integers(500, size=rater.shape))
    tracemalloc.start()
    found = stats.consensus(Ratings(np.repeat(np.arange(4000), 5), rater.ravel(), table.ravel(), 3000, 500))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 60e6  # the raters' whole confusion matrices would take 3 GB
    assert np.mean(found.category == truth) > vote_accuracy(truth, table)


def test_a_warm_start_gives_what_a_fit_from_nothing_does_and_lapses_after_much_change():
    _, table = team(0, 3000, [0.9, 0.8, 0.7, 0.6, 0.4], [0.5, 0.3, 0.2])
    ratings = ratings_of(table)
    cold = stats.consensus(ratings)
    starts = (stats.consensus(ratings.where(ratings.item < n)).warm_start for n in (2970, 2000))
    warm, lapsed = (stats.consensus(ratings, start=start) for start in starts)
    assert 0 < np.abs(warm.confidence - cold.confidence).mean() < 0.01
    assert np.mean(warm.category == cold.category) > 0.99
    assert np.array_equal(lapsed.confidence, cold.confidence)


@pytest.mark.parametrize("rows", [[], [("x", "a", 1)], [("x", "a", 1), ("x", "b", 1)], [("x", "a", 1), ("x", "b", 2)]])
def test_the_smallest_inputs_have_an_answer_on_every_scale(rows):
    ratings = Ratings.from_rows(rows)
    scores = ratings.category_names
    sets = Scale.multilabel([[code] for code in range(len(scores))])
    for scale in (None, Scale.ordinal(scores), Scale.interval(scores, continuous=True), sets):
        found = stats.consensus(ratings, scale, known={0: 0, 5: 0} if rows else None)
        assert len(found.item) == min(len(rows), 1) and np.all((found.confidence > 0) & (found.confidence <= 1))


def test_on_real_crowds_it_beats_a_vote_and_doubts_its_own_mistakes(data_folder):
    expected = json.loads((data_folder / "crowds/expected.json").read_text())
    accuracies, caught = np.transpose([on_crowd(data_folder / "crowds" / name) for name in expected])
    assert np.min(accuracies - [known["majority"] for known in expected.values()]) > -0.025
    assert accuracies.mean() >= np.mean([known["crowd_kit_dawid_skene"] for known in expected.values()])
    assert caught.mean() >= 0.5
