"""Merges each item's raters' regions into one answer: the medians of the clusters that enough of them drew."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from kappawatch.stats.arrays import Bools, Floats, Ints, Numbers, bounds_of, compact, keys_of, run_bounds, sums
from kappawatch.stats.regions.geometry import Geometry, position_keys
from kappawatch.stats.regions.overlaps import Overlaps, Side, Sweep
from kappawatch.stats.regions.ratings import RegionRatings

_CLUSTER_IOU = 0.3
_LEAST_SHARE = 1 / 3  # of an item's raters, since people miss more than they invent
_RIVAL_IOU = {"boxes": 0.5, "spans": 1e-9}
_DIGITS = 9  # of a sum that decides something, so that the order of its terms does not


@dataclass(frozen=True)
class MergedRegions:
    """Each labelled item in the order of the codes, and the merged regions in the order of those items."""

    item: Ints
    n_labels: Ints
    confidence: Floats  # from 0 to 1: how well the raters' answers fit the merged one
    bounds: Ints  # the index of each item's first merged region, followed by their number
    support: Ints  # by merged region: how many raters drew it
    typical: Ints  # the index in `ratings.regions` of the drawn region that is nearest to it
    edges: Floats  # its left, top, right and bottom; a span's start and end are the first and third
    is_typical: Bools  # whether it is that drawn region as it is, as a polygon or rotated box always is


class _Drawn(NamedTuple):
    """Every region of every label."""

    region: Ints
    label: Ints
    item: Ints


def merge(ratings: RegionRatings, *, are_spans: bool = False) -> MergedRegions:
    """Return one answer for each item.

    Regions of one category form a cluster around the most typical one, with at most one from each rater. A cluster is
    kept if a third of the item's raters drew it, and two of them where there are three or more. Of two clusters in one
    place that share no rater, only the larger is kept.

    >>> spans = [[{"label": "name", "start": start, "end": 9}] for start in (0, 2, 3)]
    >>> merge(RegionRatings.from_rows(("a", *each) for each in enumerate(spans)), are_spans=True).edges[:, ::2]
    array([[2., 9.]])
    """
    regions = ratings.regions
    geometry = regions.geometry
    items, item = np.unique(ratings.ratings.item, return_inverse=True)
    n_labels = np.bincount(item)
    region, label = regions.of_answers(ratings.answer)
    drawn = _Drawn(region, label, item[label])

    _, group = compact(keys_of(drawn.item, regions.category[region], regions.n_categories))
    links = _overlaps(geometry, region, group, _CLUSTER_IOU)
    centres, cluster = compact(_centres(geometry, drawn, links))
    support = np.bincount(cluster, minlength=len(centres))
    n_raters = n_labels[drawn.item[centres]]
    is_kept = (support >= _LEAST_SHARE * n_raters) & ((support > 1) | (n_raters <= 2))
    commonness = np.bincount(regions.category[region], minlength=regions.n_categories)[
        regions.category[region[centres]]
    ]
    strength = _ranks(regions.category[region[centres]], geometry.digest[region[centres]], commonness, support)
    is_kept &= ~_has_stronger_rival(geometry, drawn, centres, cluster, is_kept, strength, are_spans)

    closeness = np.where(is_kept[cluster], geometry.iou(region, region[centres][cluster]), 0)
    n_merged = np.bincount(drawn.item[centres[is_kept]], minlength=len(items))
    n_regions = np.bincount(drawn.item, minlength=len(items)) + n_labels * n_merged
    f1 = np.where(n_regions > 0, 2 * sums(drawn.item, closeness, len(items)) / np.maximum(n_regions, 1), 1)
    confidence = (n_labels * f1 + 1) / (n_labels + 2)

    edges, typical, is_typical = _medians(geometry, region, centres, cluster, are_spans)
    kept = np.flatnonzero(is_kept)
    kept = kept[np.argsort(drawn.item[centres[kept]], kind="stable")]
    merged = support[kept], typical[kept], edges[kept], is_typical[kept]
    return MergedRegions(items, n_labels, confidence, bounds_of(n_merged), *merged)


def _overlaps(geometry: Geometry, region: Ints, group: Ints, least: float) -> Overlaps:
    """Return both ways round each two entries of a group whose IoU reaches `least`, and each with itself."""
    order = np.argsort(position_keys(group, geometry.left[region]), kind="stable")
    side = Side(region[order], group[order])
    parts = Sweep(geometry, side, side, least).overlaps(np.arange(len(order)))
    first, second, iou = map(np.concatenate, zip(*parts, strict=True))
    return Overlaps(order[first], order[second], iou)


def _ranks(*keys: Numbers) -> Ints:
    """Return each entry's place when sorted by the last key, then by the one before it, and so on."""
    ranks = np.empty(len(keys[0]), dtype=np.int64)
    ranks[np.lexsort(keys)] = np.arange(len(ranks))
    return ranks


def _best(group: Ints, *keys: Numbers) -> Ints:
    """Return the index of each group's highest entry, by the last key first."""
    order = np.lexsort((*keys, group))
    return order[run_bounds(group[order])[1:] - 1]


def _centres(geometry: Geometry, drawn: _Drawn, links: Overlaps) -> Ints:
    """Return for each drawn region the one at the centre of its cluster.

    In each round, a region becomes a centre if no free neighbour overlaps the others more than it does.
    """
    size, n_labels = len(drawn.region), int(drawn.label.max(initial=0)) + 1
    centre = np.arange(size)
    digest = geometry.digest[drawn.region]
    is_open = drawn.label[links.first] != drawn.label[links.second]
    first, second, iou = (column[is_open] for column in links)
    while len(first):
        nearest = _best(keys_of(first, drawn.label[second], n_labels), digest[second], iou)
        rank = _ranks(digest, sums(first[nearest], iou[nearest], size).round(_DIGITS))
        is_centre = np.zeros(size, dtype=bool)
        is_centre[first] = True
        is_centre[first[rank[second] > rank[first]]] = False
        offers = nearest[is_centre[first[nearest]]]
        taken = offers[_best(second[offers], rank[first[offers]], iou[offers])]
        centre[second[taken]] = first[taken]
        is_placed = is_centre.copy()
        is_placed[second[taken]] = True
        is_open = ~is_placed[first] & ~is_placed[second]
        first, second, iou = first[is_open], second[is_open], iou[is_open]
    return centre


def _has_stronger_rival(
    geometry: Geometry, drawn: _Drawn, centres: Ints, cluster: Ints, is_kept: Bools, strength: Ints, are_spans: bool
) -> Bools:
    """Return a mask of the clusters that lose to another reading of the same place: one that other raters drew."""
    kept = np.flatnonzero(is_kept)
    least = _RIVAL_IOU["spans" if are_spans else "boxes"]
    first, second, _ = _overlaps(geometry, drawn.region[centres[kept]], drawn.item[centres[kept]], least)
    is_weaker = strength[kept[first]] < strength[kept[second]]
    weaker, stronger = kept[first[is_weaker]], kept[second[is_weaker]]
    drawers = csr_array(
        (np.ones(len(cluster)), (cluster, drawn.label)), shape=(len(centres), int(drawn.label.max(initial=0)) + 1)
    )
    shares_none = drawers[weaker].multiply(drawers[stronger]).sum(axis=1) == 0
    loses = np.zeros(len(centres), dtype=bool)
    loses[weaker[shares_none]] = True
    return loses


def _medians(
    geometry: Geometry, region: Ints, centres: Ints, cluster: Ints, are_spans: bool
) -> tuple[Floats, Ints, Bools]:
    """Return each cluster's edges, a drawn region to stand for it, and whether that one has those edges."""
    drawn = np.column_stack([geometry.left, geometry.top, geometry.right, geometry.bottom])[region]
    size = np.bincount(cluster, minlength=len(centres))
    starts = bounds_of(size)[:-1]
    rising = np.column_stack([edge[np.lexsort((edge, cluster))] for edge in drawn.T])
    lower, upper = rising[starts + (size - 1) // 2], rising[starts + size // 2]
    # A span keeps to boundaries that someone chose, since halfway between two words is inside one.
    edges = np.hstack([lower[:, :2], upper[:, 2:]]) if are_spans else (lower + upper) / 2
    is_shaped = np.zeros(len(region), dtype=bool) if geometry.shape is None else geometry.shape[region].astype(bool)
    edges[is_shaped[centres]] = drawn[centres[is_shaped[centres]]]

    is_centre = np.arange(len(region)) == centres[cluster]
    fits = np.all(drawn == edges[cluster], axis=1) & (is_centre | ~is_shaped)
    typical = _best(cluster, is_centre, fits)
    return edges, region[typical], fits[typical]
