"""Agreement on regions: of all raters together, of each two, and on each category."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from kappawatch.stats.arrays import Floats, Ints, compact, keys_of, ratio, sums
from kappawatch.stats.errors import RatingsError
from kappawatch.stats.estimates import Estimate, float_or_none, without_noise
from kappawatch.stats.ratings import as_codes
from kappawatch.stats.regions.chance import chance_f1_by_category
from kappawatch.stats.regions.f1 import RegionScores, RegionUnits
from kappawatch.stats.regions.ratings import RegionRatings
from kappawatch.stats.undefined import Undefined

_MOVES_CHANCE = 0.08  # the share of the labels without which chance is estimated anew


@dataclass(frozen=True)
class RegionAgreement:
    """The fields of `RegionScores` for all raters together, on the `n_regions` regions of the pairable items."""

    alpha: Estimate
    f1: Estimate
    strict_f1: Estimate
    chance: float | None
    n_regions: int


@dataclass(frozen=True)
class RegionPairs(RegionScores):
    """One entry for each pair of rater codes `a` < `b`, who share `overlap` items."""

    a: Ints
    b: Ints
    overlap: Ints


@dataclass(frozen=True)
class RegionCategoryScores(RegionScores):
    """One entry for each category. `count` pairable labels hold it, on `n_items` items, out of `n_labels` labels."""

    count: Ints
    n_items: Ints
    n_labels: Ints


def project_agreement(ratings: RegionRatings) -> RegionAgreement:
    """Return Krippendorff's alpha (2004), with the number of unmatched regions as its distance, and F1.

    Both are undefined where nobody marks anything, and alpha also where all answers match each other.

    >>> a, b = ({"label": "name", "start": start, "end": start + 4} for start in (0, 9))
    >>> rows = [(1, "ann", [a, b]), (1, "bo", [a]), (2, "ann", []), (2, "bo", [])]
    >>> found = project_agreement(RegionRatings.from_rows(rows))
    >>> round(found.f1.value, 3), round(found.chance, 3), round(found.alpha.value, 3)
    (0.667, 0.222, 0.571)
    """
    size, distances = item_totals(ratings)
    units = RegionUnits.of(1, np.zeros(len(size), dtype=np.int64), size)
    found = units.scores(distances, ratings.chance, Undefined.NO_PAIRABLE_ITEM)
    chance = float_or_none(found.chance[0])
    return RegionAgreement(found.alpha[0], found.f1[0], found.strict_f1[0], chance, int(size.sum()))


def item_totals(ratings: RegionRatings) -> tuple[Floats, Floats]:
    """Return each pairable item's regions and, in two rows, how many of them an average other label lacks."""
    items = ratings.ratings.by_item()
    size = sums(items.label_item, ratings.size[items.label], items.n)
    distances = np.array([sums(ratings.pairs.item, row, items.n) for row in ratings.distances])
    return size, distances / (items.size - 1)


def pair_agreement(ratings: RegionRatings, *, min_overlap: int = 1, chance: float | None = None) -> RegionPairs:
    """Return the scores of all pairs of raters with at least `min_overlap` shared items, sorted by `a`, then `b`.

    Every pair borrows the `chance` F1, which by default is that of all these ratings.
    """
    n_raters = max(ratings.ratings.n_raters, 1)
    first, second = ratings.ratings.rater[ratings.pairs.first], ratings.ratings.rater[ratings.pairs.second]
    keys, pair = compact(keys_of(np.minimum(first, second), np.maximum(first, second), n_raters))
    is_listed = np.bincount(pair, minlength=len(keys)) >= min_overlap
    kept = np.flatnonzero(is_listed[pair])
    a, b = np.divmod(keys[is_listed], n_raters)
    answers = (answer[kept] for answer in ratings.paired_answers)
    units = RegionUnits.of(len(a), (np.cumsum(is_listed) - 1)[pair[kept]], ratings.matcher.sizes(*answers))
    chance = ratings.chance if chance is None else chance
    found = units.scores(ratings.distances[:, kept], chance, Undefined.NO_SHARED_ITEM)
    return RegionPairs(**vars(found), a=a, b=b, overlap=units.n)


def category_agreement(ratings: RegionRatings, *, first_item: ArrayLike | None = None) -> RegionCategoryScores:
    """Return each category's scores, from its regions alone.

    `first_item` gives each category a window: the items from that code on.
    """
    regions = ratings.regions
    n_categories = regions.n_categories
    first_code = np.full(n_categories, np.iinfo(np.int64).min)
    if first_item is not None:
        first_code = as_codes(first_item, "first_item").astype(np.int64)
        if len(first_code) != n_categories:
            raise RatingsError(f"first_item needs an item code for each of the {n_categories} categories")
        ratings = ratings.where(ratings.ratings.item >= first_code.min(initial=np.iinfo(np.int64).max))
    items = ratings.ratings.by_item()
    first = np.searchsorted(items.code, first_code)

    cell, label = regions.cells.of_answers(ratings.answer[items.label])
    category, item = regions.cells.category[cell], items.label_item[label]
    in_window = item >= first[category]
    cell, category, item = cell[in_window], category[in_window], item[in_window]
    keys, unit = compact(keys_of(item, category, n_categories))
    subject = keys % max(n_categories, 1)
    units = RegionUnits(subject, sums(unit, regions.cells.size[cell]), np.ones(len(keys)), items.n - first)

    def by_unit(pair: Ints, region: Ints) -> Floats:
        """Return how many of these regions each unit has against an average other label."""
        category, item = regions.category[region], ratings.pairs.item[pair]
        in_window = item >= first[category]
        category, item = category[in_window], item[in_window]
        return sums(np.searchsorted(keys, keys_of(item, category, n_categories)), 1 / (items.size[item] - 1), len(keys))

    unmatched = ratings.matcher.unmatched(*ratings.paired_answers)
    strictly_unmatched = ratings.matcher.strictly_unmatched(*ratings.paired_answers)
    distances = np.array([by_unit(unmatched.pair, unmatched.region), by_unit(*strictly_unmatched)])
    n_labels = len(items.label) - items.label_bounds[first]
    chance = chance_f1_by_category(ratings.matcher, cell, n_labels)
    return RegionCategoryScores(
        **vars(units.scores(distances, chance, Undefined.NO_PAIRABLE_ITEM)),
        count=np.bincount(category, minlength=n_categories),
        n_items=np.bincount(subject, minlength=n_categories),
        n_labels=n_labels,
    )


def alpha_without(ratings: RegionRatings) -> Floats:
    """Return by rater code the project's alpha without that rater's labels, or NaN where it is undefined.

    Chance is taken to stay as it is without a rater who gave less than 8% of the labels.
    """
    items, n_raters = ratings.ratings.by_item(), ratings.ratings.n_raters
    label, item = items.label, items.label_item
    size, (unmatched, _) = item_totals(ratings)
    own_distance = sum(sums(side, ratings.distances[0], len(ratings)) for side in ratings.pairs[1:])
    n_left = items.size[item] - 1
    stays_pairable = n_left > 1
    size_left = np.where(stays_pairable, size[item] - ratings.size[label], 0)
    distance_left = unmatched[item] * n_left - np.asarray(own_distance)[label]
    unmatched_left = np.where(stays_pairable, distance_left / np.maximum(n_left - 1, 1), 0)

    rater = ratings.ratings.rater[label]
    n_regions = size.sum() - sums(rater, size[item] - size_left, n_raters)
    n_unmatched = unmatched.sum() - sums(rater, unmatched[item] - unmatched_left, n_raters)
    chance = np.full(n_raters, ratings.chance)
    for code in np.flatnonzero(np.bincount(rater, minlength=n_raters) >= max(_MOVES_CHANCE * len(label), 1)):
        chance[code] = ratings.where(ratings.ratings.rater != code).chance
    return without_noise(1 - ratio(ratio(n_unmatched, n_regions), without_noise(1 - chance)))
