"""How raters' regions differ: what is missed, invented, labelled differently or bounded differently."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import ArrayLike

from kappawatch.stats.arrays import Floats, Ints, blocks, compact, keys_of, run_bounds, sums
from kappawatch.stats.estimates import concatenate, take, without_noise
from kappawatch.stats.raters.rater_vs_others import RaterVsOthers, raters_vs_panel, raters_vs_rest
from kappawatch.stats.regions.matcher import Matcher, Mismatch
from kappawatch.stats.regions.ratings import RegionRatings


class Cause(IntEnum):
    """What one rater does to a region, as seen from another."""

    MISSES = 0
    INVENTS = 1
    RELABELS = 2
    BOUNDS = 3


# By `Mismatch`. Between two equals, a region that only one has counts as missed by the other.
_OF_OWN_REGION = np.array([Cause.RELABELS, Cause.BOUNDS, Cause.INVENTS])
_BETWEEN_EQUALS = np.array([Cause.RELABELS, Cause.BOUNDS, Cause.MISSES])


@dataclass(frozen=True)
class RegionDifferences:
    """One entry for each subject, item, cause and category. `n_regions` is its count against an average other label.

    For `Cause.RELABELS`, `category` is the subject's and `other_category` the others'. Otherwise both are the region's.
    """

    subject: Ints
    item: Ints
    cause: Ints
    category: Ints
    other_category: Ints
    n_regions: Floats

    def __len__(self) -> int:
        return len(self.subject)


@dataclass(frozen=True)
class CommonestDifferences:
    """One entry for each subject with differences: the commonest cause, and the category that has it most often.

    `share` is that cause's part of the subject's differences, in all categories. `n_items` show it in this category.
    """

    subject: Ints
    cause: Ints
    category: Ints
    other_category: Ints
    share: Floats
    n_items: Ints


def rater_differences(
    ratings: RegionRatings, panel: RegionRatings | None = None, *, focus: ArrayLike | None = None
) -> RegionDifferences:
    """Return how each rater (the subject) differs from more than half of the panel, or of the item's other raters.

    What only a minority sees differently is more likely their doing. `focus` is a mask over the labels of `ratings`.
    """
    raters: Iterator[RaterVsOthers] = raters_vs_rest(ratings.ratings, focus)
    if panel is not None:
        raters = raters_vs_panel(ratings.ratings, panel.ratings, focus, min_labels=1)
    parts = []
    for versus in raters:
        sizes = ratings.matcher.sizes(versus.category[versus.unit], versus.other)
        costs = sums(versus.unit, sizes, len(versus.item))
        parts += [_against_most(ratings.matcher, versus, block) for block in blocks(costs)]
    return concatenate(parts)


def _against_most(matcher: Matcher, versus: RaterVsOthers, labels: slice) -> RegionDifferences:
    regions = matcher.regions
    entries = slice(versus.bounds[labels.start], versus.bounds[labels.stop])
    label, share = versus.unit[entries], versus.share[entries]
    found = matcher.unmatched(versus.category[label], versus.other[entries])
    is_own = regions.answer[found.region] == versus.category[label[found.pair]]
    counts = is_own | (found.mismatch == Mismatch.ALONE)  # a region with a counterpart stands for both
    cause = np.where(is_own, _OF_OWN_REGION[found.mismatch], Cause.MISSES)[counts]
    found = take(found, counts)

    kinds, kind = compact(_kind_keys(cause, regions.category[found.region], found.other_category, regions.n_categories))
    n_kinds = max(len(kinds), 1)
    seen_by, seen = compact(keys_of(found.pair, kind, n_kinds))
    entry, kind = np.divmod(seen_by, n_kinds)
    keys, row = compact(keys_of(label[entry], kind, n_kinds))
    by_most = without_noise(sums(row, share[entry])) > 0.5
    n_regions = sums(row, share[entry] * np.bincount(seen, minlength=len(entry)))[by_most]
    label, kind = np.divmod(keys[by_most], n_kinds)
    subject, item = versus.first + versus.subject[label], versus.items.code[versus.item[label]]
    return RegionDifferences(subject, item, *_kinds_of(kinds[kind], regions.n_categories), n_regions)


def category_differences(ratings: RegionRatings) -> RegionDifferences:
    """Return how any two raters of an item differ on each category (the subject). Nobody invents: the other misses."""
    regions, items = ratings.regions, ratings.ratings.by_item()
    found = ratings.matcher.unmatched(*ratings.paired_answers)
    cause = _BETWEEN_EQUALS[found.mismatch]
    kinds, kind = compact(_kind_keys(cause, regions.category[found.region], found.other_category, regions.n_categories))
    n_kinds = max(len(kinds), 1)
    item = ratings.pairs.item[found.pair]
    keys, row = compact(keys_of(item, kind, n_kinds))
    n_regions = sums(row, 1 / (items.size[item] - 1))
    item, kind = np.divmod(keys, n_kinds)
    cause, category, other_category = _kinds_of(kinds[kind], regions.n_categories)
    return RegionDifferences(category, items.code[item], cause, category, other_category, n_regions)


def commonest_differences(found: RegionDifferences) -> CommonestDifferences:
    """Return each subject's commonest difference. Ties go to the first cause and category."""
    n_categories = int(np.max([found.category, found.other_category], initial=0)) + 1
    kinds, kind = compact(_kind_keys(found.cause, found.category, found.other_category, n_categories))
    n_kinds = max(len(kinds), 1)
    keys, row = compact(keys_of(found.subject, kind, n_kinds))
    subject, kind = np.divmod(keys, n_kinds)
    cause, category, other_category = _kinds_of(kinds[kind], n_categories)
    n_regions = sums(row, found.n_regions)
    by_cause = keys_of(subject, cause, len(Cause))
    of_cause = sums(by_cause, n_regions)[by_cause]
    order = np.lexsort((-n_regions.round(6), cause, -of_cause.round(6), subject))
    share = without_noise(of_cause / sums(subject, n_regions)[subject])
    every = CommonestDifferences(subject, cause, category, other_category, share, np.bincount(row, minlength=len(keys)))
    return take(every, order[run_bounds(subject[order])[:-1]])


def _kind_keys(cause: Ints, category: Ints, other_category: Ints, n_categories: int) -> Ints:
    return keys_of(keys_of(cause, category, n_categories), other_category, n_categories)


def _kinds_of(keys: Ints, n_categories: int) -> tuple[Ints, Ints, Ints]:
    """Return the cause, category and other category that `_kind_keys` has packed."""
    rest, other_category = np.divmod(keys, max(n_categories, 1))
    cause, category = np.divmod(rest, max(n_categories, 1))
    return cause, category, other_category
