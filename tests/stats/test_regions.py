"""Spans and boxes in the library, against nervaluate, pycocotools and the definitions written out as loops."""

import json
from itertools import combinations, permutations

import numpy as np
import pytest
from nervaluate import Evaluator
from pycocotools import mask as coco
from pytest import approx
from scipy.optimize import linear_sum_assignment

from kappawatch import stats
from kappawatch.stats import regions
from kappawatch.stats.regions import Cause, RegionRatings, Regions

FIELDS = ("x", "y", "width", "height")


def span(start, end, label="a"):
    return {"label": label, "start": start, "end": end}


def box(*place, label="a", **more):
    return {"label": label, **dict(zip(FIELDS, place, strict=True)), **more}


def random_rows(seed, n_items=12, n_raters=4):
    """Boxes so crowded that a region often has several candidates. Some answers are empty and some are missing."""
    rng = np.random.default_rng(seed)
    rows = []
    for item in range(n_items):
        objects = rng.uniform((-5, 0, 8, 8), (5, 5, 14, 14), (rng.integers(0, 7), 4))
        for rater in range(n_raters):
            seen = objects[rng.random(len(objects)) < 0.8]
            answer = [box(*(place + rng.normal(0, 1, 4)), label="ab"[rng.random() < 0.25]) for place in seen]
            rows += [(item, f"r{rater}", answer)] * (rng.random() < 0.8)
    return rows


def coco_iou(first, second):
    places = ([[each[field] for field in FIELDS] for each in answer] for answer in (first, second))
    return coco.iou(*places, [0] * len(second))


def matches(first, second, min_iou=0.5):
    if not first or not second:
        return 0
    allowed = (coco_iou(first, second) >= min_iou) & [[a["label"] == b["label"] for b in second] for a in first]
    return allowed[linear_sum_assignment(allowed, maximize=True)].sum()


def by_definition(rows, min_iou=0.5):
    """Return F1, and Krippendorff's 1 − Do/De."""
    by_item = [[answer for item, _, answer in rows if item == wanted] for wanted in {row[0] for row in rows}]
    by_item = [answers for answers in by_item if len(answers) > 1]
    every = [answer for answers in by_item for answer in answers]

    def distance(a, b):
        return len(a) + len(b) - 2 * matches(a, b, min_iou)

    within = sum(distance(*two) / (len(answers) - 1) for answers in by_item for two in permutations(answers, 2))
    expected = np.mean([distance(*two) for two in combinations(every, 2)])
    return 1 - within / (2 * sum(map(len, every))), 1 - within / len(every) / expected


def f1_of(*answers, min_iou=0.5):
    rows = [(0, rater, answer) for rater, answer in enumerate(answers)]
    return regions.project_agreement(RegionRatings.from_rows(rows, min_iou=min_iou)).f1.value


@pytest.mark.parametrize(("seed", "min_iou"), [(0, 0.5), (1, 0.3), (2, 0.1), (3, 0.8)])
def test_every_score_follows_its_definition_with_pycocotools_iou(seed, min_iou):
    rows = random_rows(seed)
    ratings = RegionRatings.from_rows(rows, min_iou=min_iou)
    names = ratings.ratings.rater_names
    project = regions.project_agreement(ratings)
    assert (project.f1.value, project.alpha.value) == approx(by_definition(rows, min_iou))
    assert project.strict_f1.value == approx(by_definition(rows, 0.75)[0])

    categories = regions.category_agreement(ratings, first_item=[0, 3])
    for code, (label, first) in enumerate([("a", 0), ("b", 3)]):
        own = [(*row[:2], [each for each in row[2] if each["label"] == label]) for row in rows]
        own = [row for row in own if ratings.ratings.item_names.index(row[0]) >= first]
        assert (categories.f1.value[code], categories.alpha.value[code]) == approx(by_definition(own, min_iou))

    pairs = regions.pair_agreement(ratings)
    for a, b, f1 in zip(pairs.a, pairs.b, pairs.f1.value, strict=True):
        assert f1 == approx(by_definition([row for row in rows if row[1] in (names[a], names[b])], min_iou)[0])
    without = by_definition([row for row in rows if row[1] != names[0]], min_iou)[1]
    assert regions.alpha_without(ratings)[0] == approx(without)

    counts = np.zeros(3)
    for item, _, own in (row for row in rows if row[1] == names[0]):
        if others := [row[2] for row in rows if row[0] == item and row[1] != names[0]]:
            counts += np.mean([(matches(own, other, min_iou), len(own), len(other)) for other in others], axis=0)
    is_first = ratings.ratings.rater == 0
    panel = regions.panel_agreement(ratings.where(is_first), ratings.where(~is_first))
    assert (panel.precision.value[0], panel.recall.value[0]) == approx(counts[0] / counts[1:])
    assert regions.rater_agreement(ratings).f1.value[0] == approx(2 * counts[0] / counts[1:].sum())


@pytest.mark.parametrize("seed", range(5))
def test_f1_at_exact_boundaries_is_nervaluates_strict_f1(seed):
    rng = np.random.default_rng(seed)

    def answer():
        starts = 6 * np.flatnonzero(rng.random(8) < 0.7)
        return [span(start, start + int(rng.choice([3, 3, 4])), "ab"[rng.random() < 0.2]) for start in starts.tolist()]

    sides = [[answer() for _ in range(15)] for _ in range(2)]
    inclusive = [[[each | {"end": each["end"] - 1} for each in one] for one in side] for side in sides]
    expected = Evaluator(*inclusive, tags=["a", "b"], loader="dict").evaluate()["overall"]["strict"].f1
    rows = [(item, rater, one) for rater, side in enumerate(sides) for item, one in enumerate(side)]
    assert regions.project_agreement(RegionRatings.from_rows(rows, min_iou=1)).f1.value == approx(expected)
    assert regions.project_agreement(RegionRatings.from_rows(rows)).strict_f1.value == approx(expected)


def test_the_order_of_regions_labels_and_raters_changes_nothing():
    def figures(rows):
        ratings = RegionRatings.from_rows(rows)
        by_name = np.argsort(ratings.ratings.rater_names)
        project, raters = regions.project_agreement(ratings), regions.rater_agreement(ratings)
        causes = regions.commonest_differences(regions.rater_differences(ratings))
        of_raters = raters.alpha.value, raters.alpha.low, causes.cause, causes.share, causes.n_items
        of_categories = regions.category_agreement(ratings).alpha.value
        return np.concatenate([[project.chance, project.alpha.low], of_categories, *(x[by_name] for x in of_raters)])

    rows = random_rows(7, n_items=150)  # so many that chance is sampled
    rng = np.random.default_rng(0)
    for _ in range(3):
        shuffled = [(item, rater, list(rng.permutation(answer * 2))) for item, rater, answer in rows]
        assert figures([shuffled[index] for index in rng.permutation(len(rows))]) == approx(figures(rows), abs=1e-9)


@pytest.mark.parametrize("n_places", [1, 2, 30])
def test_sampled_chance_is_within_a_hundredth_of_alpha(n_places):
    rng = np.random.default_rng(n_places)
    place = np.where(rng.random(3_000) < 0.85, rng.integers(n_places, size=3_000), 99)
    rows = [(label // 2, label % 2, [span(10 * at, 10 * at + 5)]) for label, at in enumerate(place.tolist())]
    nominal = stats.krippendorff_alpha(stats.Ratings(np.arange(3_000) // 2, np.arange(3_000) % 2, place, 2, 100))
    assert regions.project_agreement(RegionRatings.from_rows(rows)).alpha.value == approx(nominal.value, abs=0.01)


def test_the_matching_is_the_largest_where_a_greedy_one_is_not():
    # The best overlap, of the two spans at 2, would leave the other two without a partner.
    assert f1_of([span(0, 10), span(2, 12)], [span(2, 12), span(5, 15)]) == 1


@pytest.mark.parametrize("min_iou", [0.5, 0.8])
def test_regions_heaped_on_one_spot_get_their_largest_matching(min_iou):
    rng = np.random.default_rng(0)
    first, second = (
        [box(*rng.uniform((shift, 0, 10, 10), (shift + 6, 2, 14, 12))) for _ in range(400)] for shift in (0, 4)
    )
    n_matched = matches(first, second, min_iou)
    assert 0 < n_matched < 400
    assert f1_of(first, second, min_iou=min_iou) == approx(n_matched / 400)


def test_rotated_boxes_and_polygons_overlap_by_their_true_outlines():
    square = box(0, 0, 2, 2)
    others = [
        (box(2, 0, 2, 2, rotation=90), 1),
        (box(1, 1 - 2**0.5, 2, 2, rotation=45), 2**-0.5),  # they share a regular octagon
        ({"label": "a", "points": [[0, 0], [2, 0], [0, 2]]}, 0.5),
        ({"label": "a", "points": [[0, 0], [2, 2], [2, 0], [0, 2]]}, 0.5),  # a bow tie
        (box(1, 0, 2, 2), 1 / 3),
    ]
    table = Regions.of([[square], *([other] for other, _ in others)])
    assert table.iou([0] * 5, range(1, 6)) == approx([iou for _, iou in others])
    lower, upper = ({"label": "a", "points": [[0, 0], corner, [2, 2]]} for corner in ([2, 0], [0, 2]))
    assert (f1_of([lower], [upper]), f1_of([lower, upper], [upper]), f1_of([lower], [square])) == approx((0, 2 / 3, 1))


def test_an_overlap_that_just_reaches_the_least_iou_matches_despite_rounding():
    assert f1_of([span(0.1, 0.7)], [span(0.1, 0.4)]) == f1_of([span(0.3, 0.9)], [span(0.6, 0.9)]) == 1
    assert f1_of([span(0, 1000)], [span(0, 499)]) == 0


def test_each_difference_has_its_cause_and_only_a_majority_is_held_against_a_rater():
    usual = [span(0, 10), span(20, 30), span(40, 50), span(60, 70)]
    odd = [span(0, 10), span(20, 30, "b"), span(40, 43), span(90, 95, "b")]
    found = regions.rater_differences(RegionRatings.from_rows([(0, "x", odd), (0, "y", usual), (0, "z", usual)]))
    assert list(
        zip(found.subject, found.cause, found.category, found.other_category, found.n_regions, strict=True)
    ) == [
        (0, Cause.MISSES, 0, 0, 1),
        (0, Cause.INVENTS, 1, 1, 1),
        (0, Cause.RELABELS, 1, 0, 1),
        (0, Cause.BOUNDS, 0, 0, 1),
    ]


def test_empty_items_and_one_crowded_item_are_little_evidence():
    def project(rows):
        return regions.project_agreement(RegionRatings.from_rows(rows))

    empty = [(item, rater, []) for item in range(100, 600) for rater in "xy"]
    assert project(empty).alpha.reason == project(empty).f1.reason == stats.Undefined.NO_REGIONS
    assert project([]).alpha.reason == stats.Undefined.NO_PAIRABLE_ITEM
    assert project([(item, rater, [span(0, 1)]) for item in range(9) for rater in "xy"]).alpha.value is None
    missed_once = project([*empty, (0, "x", [span(0, 1)]), (0, "y", [])]).f1
    assert (missed_once.value, missed_once.low) == (0, 0)
    assert missed_once.high > 0.6
    agreed = [(item, rater, [span(item, item + 1)]) for item in range(50) for rater in "xy"]
    crowded = project([*agreed, (99, "x", [span(at, at + 1) for at in range(5_000)]), (99, "y", [])]).alpha
    assert crowded.value < 0.05 < 0.6 < crowded.high


@pytest.mark.parametrize(
    "answer", [[span(3, 1)], [span(0, np.nan)], [{"label": "a"}], ["a"], [span(0, 1), box(0, 0, 1, 1)]]
)
def test_a_malformed_region_is_refused(answer):
    with pytest.raises(stats.RatingsError, match="lists of spans, or of boxes"):
        RegionRatings.from_rows([(0, "x", answer)])


def test_crowd_boxes_give_their_expected_scores(data_folder):
    lines = map(json.loads, (data_folder / "crowd_boxes" / "labels.jsonl").read_text().splitlines())
    found = regions.project_agreement(RegionRatings.from_rows((x["item"], x["rater"], x["value"]) for x in lines))
    expected = json.loads((data_folder / "crowd_boxes" / "expected.json").read_text())
    assert (found.f1.value, found.strict_f1.value) == approx([each["f1"] for each in expected.values()], abs=5e-7)
    assert found.alpha.value == approx(expected["min_iou 0.5"]["alpha"], abs=0.01)
