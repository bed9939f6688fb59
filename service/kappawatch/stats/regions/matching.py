"""The largest one-to-one matching between two sides' regions, for many groups at once and in bounded memory."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import breadth_first_order, maximum_bipartite_matching

from kappawatch.stats.arrays import Bools, Ints, run_bounds
from kappawatch.stats.regions.geometry import Geometry
from kappawatch.stats.regions.overlaps import Overlaps, Side, Sweep, reachable

UNMATCHED = -1
_EDGES_A_ROUND = 8  # for each region; only regions that are heaped on one spot have more
_STRIDE = 2_654_435_761  # scatters the edges that neighbouring regions keep


def largest_matchings(geometry: Geometry, first: Side, second: Side, thresholds: Sequence[float]) -> list[Ints]:
    """Return for each threshold of IoU the place on the second side of each first region's match, or UNMATCHED.

    The second side is sorted as `Sweep` needs it.
    """
    sweep = Sweep(geometry, first, second, min(thresholds))
    everyone = np.arange(len(first.region))
    graphs = [_Graph(len(first.region), len(second.region), threshold) for threshold in thresholds]
    for overlaps in sweep.overlaps(everyone):
        for graph in graphs:
            graph.add(overlaps)
    return [graph.largest_matching(sweep) for graph in graphs]


class _Graph:
    """Which regions may match. Thousands on one spot have millions of edges, so each keeps only a few at first.

    A matching is the largest if no edge leads from the regions that alternating paths reach to any that they do not
    (König's theorem). Such edges are added until there are none.
    """

    def __init__(self, n_first: int, n_second: int, threshold: float) -> None:
        self._shape = n_first, n_second
        self._least = reachable(threshold)
        self._edges: list[tuple[Ints, Ints]] = []
        self._lacks_edges = np.zeros(n_first, dtype=bool)

    def add(self, overlaps: Overlaps, allowed: Bools | bool = True) -> int:
        """Add a few of the allowed edges of each first region, and return how many there were."""
        wanted = np.flatnonzero((overlaps.iou >= self._least) & allowed)
        first, second = overlaps.first[wanted], overlaps.second[wanted]
        bounds = run_bounds(first)
        degree = np.diff(bounds)
        if degree.max(initial=0) > _EDGES_A_ROUND:
            self._lacks_edges[first[bounds[:-1][degree > _EDGES_A_ROUND]]] = True
            kept = (np.arange(len(first)) + first * _STRIDE) % np.repeat(degree, degree) < _EDGES_A_ROUND
            first, second = first[kept], second[kept]
        self._edges.append((first, second))
        return len(wanted)

    def largest_matching(self, sweep: Sweep) -> Ints:
        while True:
            first, second = (np.concatenate(side) for side in zip(*self._edges, strict=True))
            partner: Ints = maximum_bipartite_matching(_matrix(first, second, self._shape), perm_type="column")
            if not self._lacks_edges.any():
                return partner
            reached_first, reached_second = self._reached(first, second, partner)
            searched = sweep.overlaps(np.flatnonzero(reached_first & self._lacks_edges))
            if not sum(self.add(overlaps, ~reached_second[overlaps.second]) for overlaps in searched):
                return partner

    def _reached(self, first: Ints, second: Ints, partner: Ints) -> tuple[Bools, Bools]:
        """Return a mask for each side of the regions on alternating paths from the unmatched first regions."""
        n_first, n_second = self._shape
        root = n_first + n_second
        free = np.flatnonzero(partner == UNMATCHED)
        matched = np.flatnonzero(partner != UNMATCHED)
        sources = np.concatenate([np.full(len(free), root), first, n_first + partner[matched]])
        targets = np.concatenate([free, n_first + second, matched])
        steps = _matrix(sources, targets, (root + 1, root + 1))
        reached = np.zeros(root + 1, dtype=bool)
        reached[breadth_first_order(steps, root, return_predecessors=False)] = True
        return reached[:n_first], reached[n_first:root]


def _matrix(row: Ints, column: Ints, shape: tuple[int, int]) -> csr_array:
    return csr_array((np.ones(len(row), dtype=np.int8), (row.astype(np.int32), column.astype(np.int32))), shape=shape)
