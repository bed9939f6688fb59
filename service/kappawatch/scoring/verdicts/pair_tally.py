"""What is kept of the pairs of raters as they are measured. A crowd has too many to hold them all."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np

from kappawatch import stats
from kappawatch.domain import limits
from kappawatch.scoring.kinds.measurements import PairMeasurements
from kappawatch.stats.arrays import Floats, ratio, sums
from kappawatch.stats.estimates import concatenate

# Given some pairs and the number of all pairs so far, how far each is from being confirmed low.
Doubt = Callable[[PairMeasurements, int], Floats]


@dataclass(frozen=True)
class PairTally:
    """The worst pairs, and totals over all pairs."""

    worst: PairMeasurements
    n_pairs: int
    overlap_total: Floats  # by rater code, over their pairs that have a score
    score_total: Floats  # the same, with each overlap multiplied by its score

    @classmethod
    def of(cls, blocks: Iterable[PairMeasurements], n_raters: int, doubt: Doubt) -> Self:
        """Tally the blocks, holding only a few at a time."""
        held: list[PairMeasurements] = []
        n_pairs = 0
        overlap_total, score_total = np.zeros((2, n_raters))
        for block in blocks:
            n_pairs += len(block.a)
            overlap, weighted_score = _weighted(block)
            for rater in (block.a, block.b):
                overlap_total += sums(rater, overlap, n_raters)
                score_total += sums(rater, weighted_score, n_raters)
            held.append(block)
            if sum(len(each.a) for each in held) > 5 * limits.PAIRS:
                held = [_worst(concatenate(held), n_pairs, doubt)]
        return cls(_worst(concatenate(held), n_pairs, doubt), n_pairs, overlap_total, score_total)

    def with_others(self, pairs: PairMeasurements) -> Floats:
        """Return pairs × 2: each of the two's mean score in all their other pairs; NaN if they have none."""
        overlap, weighted_score = _weighted(pairs)
        rater = np.stack([pairs.a, pairs.b])
        return ratio(self.score_total[rater] - weighted_score, self.overlap_total[rater] - overlap).T


def _weighted(pairs: PairMeasurements) -> tuple[Floats, Floats]:
    """Return each pair's weight in a mean score, and its score times that weight."""
    overlap = np.where(pairs.score.defined, pairs.overlap, 0.0)
    return overlap, overlap * np.nan_to_num(pairs.score.value)


def _worst(pairs: PairMeasurements, n_pairs: int, doubt: Doubt) -> PairMeasurements:
    """Return the lowest pairs and those most clearly low, in their order.

    Both are needed: many pairs that are very low on a few items must not hide one that is confirmed on many.
    """
    if len(pairs.a) <= limits.PAIRS:
        return pairs
    lowest = np.argsort(pairs.score.value, kind="stable")[: limits.PAIRS]
    clearest = np.argsort(doubt(pairs, n_pairs), kind="stable")[: limits.PAIRS]
    return stats.take(pairs, np.union1d(lowest, clearest))
