"""The F1 to expect between two labels that are drawn at random, from a sample that depends on the regions alone.

It is the probability that a random region has a match in a random other label. That label must hold the region's
category, which is counted exactly. Only whether they then match is sampled, for each category on its own.
"""

from typing import NamedTuple

import numpy as np

from kappawatch.stats.arrays import Floats, Ints, blocks, bounds_of, owners, ratio, spans, sums
from kappawatch.stats.regions.matcher import Matcher
from kappawatch.stats.regions.matching import UNMATCHED, largest_matchings
from kappawatch.stats.regions.overlaps import Side

_STANDARD_ERROR = 0.0025  # of an alpha near 0; a higher alpha's is smaller in proportion to 1 − alpha
_FIRST_DRAWS = 1_000  # for a category that every label holds
_FEWEST_DRAWS = 4
_GROWTH = 4
_FIRST_REGIONS, _MOST_REGIONS = 30_000, 1_000_000  # in a category's draws, where its answers are large
_MOST_DRAWS = 256_000
_GOLDEN = (5**0.5 - 1) / 2  # steps of this size spread most evenly
_COST = 4  # of a region in `blocks`


class _Pool(NamedTuple):
    """The cells of some labels, sorted by category and content."""

    cell: Ints
    size: Ints
    bounds: Ints  # of each category's cells
    regions_before: Ints  # each cell, and in all

    @property
    def n_cells(self) -> Ints:
        return np.diff(self.bounds)

    @property
    def n_regions(self) -> Ints:
        return np.diff(self.regions_before[self.bounds])


def chance_f1(matcher: Matcher, answers: Ints) -> float:
    """Return the chance F1 of labels with these answers, or NaN if they hold no region."""
    cells = matcher.regions.cells
    cell, _ = cells.of_answers(answers)
    n_categories = matcher.regions.n_categories
    n_regions = sums(cells.category[cell], cells.size[cell], n_categories)
    by_category = chance_f1_by_category(matcher, cell, np.full(n_categories, len(answers)))
    return float(ratio(np.nansum(n_regions * by_category), n_regions.sum()))


def chance_f1_by_category(matcher: Matcher, cell: Ints, n_labels: Ints) -> Floats:
    """Return each category's chance F1, given the cells of its `n_labels` labels. It is NaN without a region."""
    cells = matcher.regions.cells
    cell = np.sort(cell)
    size = cells.size[cell]
    pool = _Pool(cell, size, bounds_of(np.bincount(cells.category[cell], minlength=len(n_labels))), bounds_of(size))
    n_cells = pool.n_cells
    held_by_another = ratio(np.maximum(n_cells - 1, 0), np.maximum(n_labels - 1, 1))
    n_pairs = n_cells * (n_cells - 1) // 2
    usual_size = np.nan_to_num(ratio(sums(cells.category[cell], size**2, len(n_labels)), pool.n_regions), nan=1)
    first_draws = held_by_another * np.minimum(_FIRST_DRAWS, _FIRST_REGIONS / usual_size)
    draws = np.maximum(np.ceil(first_draws), _FEWEST_DRAWS).astype(np.int64)
    most_draws = np.minimum(_MOST_DRAWS, _MOST_REGIONS / usual_size)

    matched = np.zeros(len(n_labels))  # the mean share of a cell's regions that another cell matches
    waiting = np.flatnonzero(n_pairs)
    while len(waiting):
        is_few = n_pairs[waiting] <= draws[waiting]
        few, many = waiting[is_few], waiting[~is_few]
        matched[few] = _share_of_all_pairs(matcher, pool, few)
        matched[many], error = _share_of_sample(matcher, pool, many, draws[many])
        allowed = _STANDARD_ERROR * (1 - held_by_another[many] * matched[many])
        waiting = many[(held_by_another[many] * error > allowed) & (draws[many] < most_draws[many])]
        draws[waiting] *= _GROWTH
    return np.where(n_cells > 0, held_by_another * matched, np.nan)


def _share_of_all_pairs(matcher: Matcher, pool: _Pool, categories: Ints) -> Floats:
    n_cells = pool.n_cells[categories]
    place = spans(pool.bounds[categories], n_cells)
    n_later = np.repeat(pool.bounds[categories + 1], n_cells) - place - 1
    matches = _count_matches(matcher, pool.cell[np.repeat(place, n_later)], pool.cell[spans(place + 1, n_later)])
    total = sums(np.repeat(owners(n_cells), n_later), matches, len(categories))
    return ratio(2 * total, pool.n_regions[categories] * (n_cells - 1))


def _share_of_sample(matcher: Matcher, pool: _Pool, categories: Ints, draws: Ints) -> tuple[Floats, Floats]:
    """Return each category's matched share, and its standard error.

    A draw takes a cell in proportion to its size, so that a few crowded answers cannot be overlooked, and any other.
    """
    owner = owners(draws)
    category = categories[owner]
    step = spans(np.zeros_like(draws), draws) + 0.5
    start = pool.bounds[category]
    n_cells = pool.n_cells[category]
    region = pool.regions_before[start] + (step / draws[owner] * pool.n_regions[category]).astype(np.int64)
    first = np.searchsorted(pool.regions_before, region, "right") - 1
    offset = 1 + (step * _GOLDEN % 1 * (n_cells - 1)).astype(np.int64)
    second = start + (first - start + offset) % n_cells
    share = _count_matches(matcher, pool.cell[first], pool.cell[second]) / pool.size[first]
    mean = sums(owner, share, len(draws)) / draws
    squares = sums(owner, (share - mean[owner]) ** 2, len(draws))
    return mean, np.sqrt(squares + 1) / draws  # one more draw might have gone the other way


def _count_matches(matcher: Matcher, first: Ints, second: Ints) -> Floats:
    """Return the size of the largest matching of each two cells."""
    regions = matcher.regions
    start, size = regions.cells.start, regions.cells.size

    def side(cell: Ints) -> Side:
        return Side(spans(start[cell], size[cell]), owners(size[cell]))

    counts = np.zeros(len(first))
    if len(first):
        for block in blocks(_COST * (size[first] + size[second])):
            own = side(first[block])
            (partner,) = largest_matchings(regions.geometry, own, side(second[block]), [matcher.min_iou])
            counts[block] = sums(own.group, partner != UNMATCHED)
    return counts
