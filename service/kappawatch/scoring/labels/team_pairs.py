"""A question's labels, pooled within each team and between each two.

Within a team, a unit is that team's labels on one item. Between two teams, it is one label of each on one item, and
the two teams stand for its raters. So agreement can be measured however few items any two raters share.
"""

from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np

from kappawatch.domain import limits
from kappawatch.scoring.labels.selection import ScoredLabels
from kappawatch.scoring.labels.subsets import NO_SUBSET, Subsets, no_subsets
from kappawatch.stats.arrays import Ints, keys_of, owners, places, run_bounds, sort_with_order, spans, sums

_MOST_PAIRS = 500_000  # of labels between teams; past it, fewer of each team's labels on an item are paired
_SHUFFLE = 2_654_435_761  # Knuth's multiplier, by which those few are drawn alike at every recompute


class _Cells(NamedTuple):
    """The labels of one team on one item, sorted by item and team."""

    item: Ints
    team: Ints
    start: Ints  # in `labels`
    size: Ints
    labels: Ints


def of_teams(scored: ScoredLabels) -> Subsets:
    """Return each team with itself and with each other one. Raters without a team make units that are in no subset."""
    teams = _scored_teams(scored)
    if not teams:
        return no_subsets(scored)
    cells = _cells(scored, teams)
    within = np.flatnonzero(cells.size > 1)
    first, second, left, right = _pairs_between(cells)

    # Units are numbered by item, whether they lie within a team or between two.
    item, order = sort_with_order(np.concatenate([cells.item[within], cells.item[first]]))
    number = np.empty_like(order)
    number[order] = np.arange(len(order))
    own = cells.labels[spans(cells.start[within], cells.size[within])]
    between = number[len(within) :]
    original = np.concatenate([own, left, right])
    unit = np.concatenate([np.repeat(number[: len(within)], cells.size[within]), between, between])
    rater = np.concatenate([scored.pairable.rater[own], np.repeat([0, 1], len(between))])

    subset_of = np.full((len(teams) + 1,) * 2, NO_SUBSET)
    subset_of[np.triu_indices(len(teams))] = np.arange(len(teams) * (len(teams) + 1) // 2)
    subset = subset_of[cells.team[np.concatenate([within, first])], cells.team[np.concatenate([within, second])]]
    units = scored.pairable.rearranged(original, unit, rater)
    return Subsets(scored, list(combinations_with_replacement(teams, 2)), units, item, [subset[order]], original)


def _scored_teams(scored: ScoredLabels) -> list[str]:
    """Return the names of the teams that have labels that count, in order. Of too many, the busiest are kept."""
    source = scored.source
    if not any(rater.team for rater in source.raters):
        return []
    n_labels: dict[str, int] = {}
    for rater, count in zip(source.raters, np.bincount(source.all.rater[scored.mask]).tolist(), strict=False):
        if rater.team and count:
            n_labels[rater.team] = n_labels.get(rater.team, 0) + count
    return sorted(sorted(n_labels, key=n_labels.__getitem__, reverse=True)[: limits.TEAMS])


def _cells(scored: ScoredLabels, teams: list[str]) -> _Cells:
    labels = scored.pairable
    code_of = {name: code for code, name in enumerate(teams)}
    team_of = np.array([code_of.get(rater.team or "", len(teams)) for rater in scored.source.raters])
    n_codes, n_raters = len(teams) + 1, labels.n_raters
    # Within a cell the raters take turns to come first.
    turn = (labels.item.astype(np.int64) * _SHUFFLE // 2**16 + labels.rater) % n_raters
    keys, order = sort_with_order(keys_of(keys_of(labels.item, team_of[labels.rater], n_codes), turn, n_raters))
    keys //= n_raters
    bounds = run_bounds(keys)
    item, team = np.divmod(keys[bounds[:-1]], n_codes)
    return _Cells(item, team, bounds[:-1], np.diff(bounds), order)


def _pairs_between(cells: _Cells) -> tuple[Ints, Ints, Ints, Ints]:
    """Return the two cells and the two labels of each pair of labels that different teams gave to one item."""
    cells_per_item = np.diff(run_bounds(cells.item))
    n_later = np.repeat(cells_per_item, cells_per_item) - 1 - places(cells.item)
    first = owners(n_later)
    second = spans(np.arange(1, len(n_later) + 1), n_later)
    size = _sizes_that_fit(cells.size, owners(cells_per_item))
    pair = owners(size[first] * size[second])
    first, second = first[pair], second[pair]
    in_first, in_second = np.divmod(places(pair), size[second])
    return first, second, cells.labels[cells.start[first] + in_first], cells.labels[cells.start[second] + in_second]


def _sizes_that_fit(size: Ints, item: Ints) -> Ints:
    """Return how many labels of each cell to pair, which is all of them unless a crowd labels every item."""
    while size.max(initial=0) > 1:
        n_pairs = (np.square(sums(item, size)).sum() - np.square(size).sum()) / 2
        if n_pairs <= _MOST_PAIRS:
            break
        size = np.minimum(size, size.max() // 2)
    return size
