"""Items that were picked for being disputed, as a reviewer's are. On those even good raters look poor."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from kappawatch.stats.arrays import Bools, Floats, Ints, compact, find, keys_of, places, ratio, sums, sums_before
from kappawatch.stats.disagreement import ItemDisagreement, item_disagreement
from kappawatch.stats.ratings import Ratings
from kappawatch.stats.scale import Scale

_EVIDENT = 2.326  # one-sided at 1%; it only ever spares a rater, so it needs less evidence than blaming one
_LEVELS = 10
_CALM_PICKED = 0.2  # as a fraction of how often the other items are picked


@dataclass(frozen=True)
class Disputes:
    """How disputed each pairable item is among those with equally many labels, since more labels are seldom unanimous.

    `rank` is the mid-rank of its disagreement, from 0 to 1. `level` is the decile. An item is `calm` if it is
    in the first, and no more disputed than the mean item of any size.

    >>> disputes = Disputes.of(Ratings.from_matrix([[0, 0], [1, 1], [0, 1]] * 10))
    >>> disputes.overrepresented_in(range(2, 30, 3)), disputes.overrepresented_in(range(10))
    (True, False)
    """

    item: Ints
    size: Ints
    majority: Ints
    rank: Floats
    level: Ints
    calm: Bools

    @classmethod
    def of(cls, ratings: Ratings, scale: Scale | None = None) -> "Disputes":
        return cls.among(item_disagreement(ratings, scale))

    @classmethod
    def among(cls, found: ItemDisagreement) -> "Disputes":
        pairable = found.n_labels > 1
        size, disagreement = found.n_labels[pairable], found.disagreement[pairable]
        degrees, degree = np.unique(disagreement, return_inverse=True)
        ties, tie = compact(keys_of(size, degree, len(degrees)))
        n_tied = np.bincount(tie).astype(np.float64)
        n_calmer = sums_before(ties // max(len(degrees), 1), n_tied)[tie]
        n_alike = np.bincount(size)[size]
        level = (_LEVELS * n_calmer // n_alike).astype(np.int64)
        calm = (level == 0) & (disagreement * len(size) <= disagreement.sum())
        rank = (n_calmer + n_tied[tie] / 2) / n_alike
        return cls(found.item[pairable], size, found.majority[pairable], rank, level, calm)

    def overrepresented_in(self, items: ArrayLike) -> bool:
        """Test whether these items are more disputed than the rest, by a rank-sum test that is stratified by size."""
        picked, lead = np.isin(self.item, items), self.rank - 0.5
        n, n_picked = np.bincount(self.size), sums(self.size, picked)
        variance = np.nansum(ratio(n_picked * (n - n_picked) * sums(self.size, lead**2), n * (n - 1.0)))
        return bool(variance > 0 and lead[picked].sum() > _EVIDENT * np.sqrt(variance))

    def alone_in(self, items: ArrayLike) -> bool:
        """Test whether disputes are overrepresented in these items, and calm items (almost) absent from them."""
        picked = np.isin(self.item, items)
        calm_share = ratio(sums(self.size, self.calm), np.bincount(self.size))
        n_calm, n_expected = np.sum(picked & self.calm), calm_share[self.size[picked]].sum()
        odds, usual_odds = n_calm * (picked.sum() - n_expected), n_expected * (picked.sum() - n_calm)
        return bool(odds <= _CALM_PICKED * usual_odds) and self.overrepresented_in(items)

    def representative(self, subjects: Ratings, gold: Ratings) -> Bools:
        """Return a mask of the subjects' labels on gold items, thinned to each subject's usual share of disputes.

        Gold at random falls on every level at the rate at which it confirms calm items, so each level is thinned evenly
        to that rate. Gold on disputes alone leaves nothing. Item codes must rise with time: only the items from the
        first with gold to the last are a subject's usual ones.
        """
        kept = np.isin(subjects.item, gold.item)
        row, pairable = find(self.item, subjects.item)
        labels = np.flatnonzero(pairable & (subjects.item >= gold.item.min()) & (subjects.item <= gold.item.max()))
        row, picked = row[labels], kept[labels]
        _, stratum = compact(keys_of(subjects.rater[labels], self.size[row], int(self.size.max()) + 1))
        calm = self.calm[row]
        rate = np.nan_to_num(ratio(sums(stratum, calm & self._confirmed_by(gold)[row]), sums(stratum, calm)))

        cell = keys_of(stratum, self.level[row], _LEVELS)
        share = np.minimum(rate[stratum] * ratio(np.bincount(cell), sums(cell, picked))[cell], 1)
        order = np.flatnonzero(picked)[np.lexsort((row[picked], cell[picked]))]
        place = places(cell[order])
        kept[labels[order]] = np.floor((place + 1) * share[order] + 0.5) > np.floor(place * share[order] + 0.5)
        return kept

    def _confirmed_by(self, gold: Ratings) -> Bools:
        """Return a mask of the items whose gold is their majority. Gold that overrules it may be there for that."""
        row, pairable = find(self.item, gold.item)
        confirmed = np.zeros(len(self.item), dtype=bool)
        confirmed[row[pairable & (gold.category == self.majority[row])]] = True
        return confirmed


def only_on_disagreements(ratings: Ratings, items: ArrayLike) -> bool:
    """Test whether these items, such as those with gold, were evidently picked because their labels differ.

    >>> ratings = Ratings.from_matrix([[0, 0], [1, 1], [0, 1]] * 10)
    >>> only_on_disagreements(ratings, range(2, 30, 3)), only_on_disagreements(ratings, range(10))
    (True, False)
    """
    return Disputes.of(ratings).alone_in(items)
