"""Which raters look poor only because they work on a hard slice, or belong to a team that differs from another."""

import numpy as np

from kappawatch.scoring.labels.subsets import NO_SUBSET
from kappawatch.scoring.verdicts.subsets import SubsetSubjects
from kappawatch.stats.arrays import Bools, Floats, Ints, ratio, sums
from kappawatch.stats.contrasts import Moments

_LEAST_PEERS = 10  # units of other raters, by which a stratum's difficulty is known
_LEAST_EXPLAINED = 1 / 3  # of a rater's excess disagreement; a subset that explains less is no excuse


def find(subjects: SubsetSubjects, raters: Bools, focus: Bools | None, needed: Floats) -> dict[int, int]:
    """Return by rater code the subset that excuses them, for those in the mask `raters` who have an excuse.

    Each is compared with the other raters within each stratum. They are excused unless they then still disagree more,
    by `needed` standard errors. `focus` is a mask of the scored pairable labels that are in their rater's window.
    """
    suspects = [*subjects.suspects, *(subjects.all_time.suspects if subjects.all_time else ())]
    if not suspects:
        return {}
    subsets = subjects.subsets
    rater, unit = subsets.rater_of_label, subsets.unit_of_label
    if focus is not None:
        in_window = focus if subsets.original is None else focus[subsets.original]
        rater, unit = rater[in_window], unit[in_window]
    comparison = _WithinStrata(subjects, np.unique(unit), suspects)
    rater, unit = rater[raters[rater]], unit[raters[rater]]
    excuses = {}
    for code in np.flatnonzero(raters).tolist():
        excuse = comparison.excuse(np.sort(unit[rater == code]), needed[code])
        if excuse is not None:
            excuses[code] = excuse
    return excuses


class _WithinStrata:
    """Arrays by stratum have an entry for each subset, and a last one for the units that are in none."""

    def __init__(self, subjects: SubsetSubjects, units: Ints, suspects: list[int]) -> None:
        self._subsets = subjects.subsets
        self._size = subjects.n_subsets + 1
        strata = subjects.strata()
        self._stratum = np.where(strata == NO_SUBSET, subjects.n_subsets, strata)
        self._is_suspect = np.isin(np.arange(self._size), suspects)
        self._blames_items_in_doubt = subjects.kind == "slice"
        self._all = self._tally(units)
        self._variance = Moments.of(self._subsets.disagreement[units]).variance

    def _tally(self, units: Ints) -> tuple[Ints, Floats]:
        stratum = self._stratum[units]
        return np.bincount(stratum, minlength=self._size), sums(stratum, self._subsets.disagreement[units], self._size)

    def excuse(self, own: Ints, needed: float) -> int | None:
        """Return the subset that excuses the rater of these units, or None."""
        n_own, total_own = self._tally(own)
        n_peers, total_peers = self._all[0] - n_own, self._all[1] - total_own
        main = int(np.argmax(np.where(self._is_suspect, n_own, 0)))
        if not (self._is_suspect[main] and n_own[main] and n_peers.sum()):
            return None
        usual = total_peers.sum() / n_peers.sum()
        has_peers = n_peers >= _LEAST_PEERS
        level = np.where(has_peers, ratio(total_peers, n_peers), usual)
        unexplained = self._subsets.disagreement[own] - level[self._stratum[own]]
        # Where nobody else works on a slice, the items get the benefit of the doubt. That holds for one slice only:
        # if all of a rater's batches are low, the rater is the simpler explanation.
        is_telling = np.ones(len(own), dtype=bool)
        if self._blames_items_in_doubt and not has_peers[main]:
            is_telling = self._stratum[own] != main
        residual = Moments.of(unexplained[is_telling])
        if not residual.n:
            return main
        if residual.total > (1 - _LEAST_EXPLAINED) * (total_own.sum() - usual * len(own)):
            return None
        weight = np.bincount(self._stratum[own[is_telling]], minlength=self._size) / residual.n
        of_levels = (weight**2 / np.where(has_peers, n_peers, n_peers.sum())).sum()
        variance = max(residual.variance, self._variance) * (1 / self._subsets.count_items(own[is_telling]) + of_levels)
        return main if residual.mean <= needed * np.sqrt(variance) else None
