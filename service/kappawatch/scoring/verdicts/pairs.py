"""Pairs of human raters as subjects."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from kappawatch import stats
from kappawatch.domain import limits
from kappawatch.scoring.kinds.base import LabelSet
from kappawatch.scoring.kinds.measurements import PairMeasurements
from kappawatch.scoring.labels.windows import WindowLabels
from kappawatch.scoring.messages import pairs as messages
from kappawatch.scoring.results import COEFFICIENTS, CoefficientName, Flag
from kappawatch.scoring.verdicts.evidence import Statuses
from kappawatch.scoring.verdicts.humans import HumanSubjects
from kappawatch.scoring.verdicts.project import PROJECT, ProjectSubject
from kappawatch.scoring.verdicts.subjects import Subjects
from kappawatch.stats.arrays import Bools, Floats, Ints, ratio, sums
from kappawatch.stats.caching import cached_property
from kappawatch.stats.estimates import float_or_none


class PairSubjects(Subjects):
    """The pairs that share `min_overlap` items. Others are computed on request, by `queries.comparison`."""

    kind = "pair"

    def __init__(self, window: WindowLabels, project: ProjectSubject, humans: HumanSubjects) -> None:
        super().__init__(window)
        self._project = project
        self._humans = humans

    @cached_property
    def _labels(self) -> LabelSet:
        """All pairable labels, or in the recent window those on the latest items of the raters without a yardstick."""
        labels, focus = self.scored.pairable, self._humans.focus
        if focus is None:
            return labels
        is_wanted = np.zeros(self.source.n_items, dtype=bool)
        is_wanted[labels.item[focus & self._humans.without_yardstick[labels.rater]]] = True
        return labels.where(is_wanted[labels.item])

    @cached_property
    def measurements(self) -> PairMeasurements:
        return self._labels.measure_pairs(self.policy.min_overlap)

    @property
    def judged_by(self) -> CoefficientName:
        return self.measurements.judged_by

    @cached_property
    def statuses(self) -> Statuses:
        found = self.measurements
        threshold = self.policy.threshold_of("pair")
        statuses = Statuses.of(self.window, found.score, threshold, found.overlap > 0, self._looks(found.overlap))
        # In a team of two the pair is the project, so what confirms the one confirms the other.
        is_the_project = self.scored.is_team_of_two and self._project.threshold(PROJECT) <= threshold
        if is_the_project and self._project.statuses.confirmed[PROJECT]:
            return statuses.changed(statuses.flagged, "confirmed")
        return statuses

    @cached_property
    def _listed(self) -> Ints:
        """The indices of the worst pairs, lowest first and undefined ones last."""
        return np.argsort(self.statuses.score.value, kind="stable")[: limits.PAIRS]

    @property
    def note(self) -> str | None:
        """A note that not all pairs are listed, or None if they are."""
        n_pairs = len(self.measurements.a)
        return messages.only_the_worst_listed(n_pairs, limits.PAIRS) if n_pairs > limits.PAIRS else None

    def members(self, index: int) -> tuple[int, int]:
        """Return the codes of a pair's raters."""
        return int(self.measurements.a[index]), int(self.measurements.b[index])

    def names_of(self, index: int) -> list[str]:
        return [self.source.raters[code].name for code in self.members(index)]

    def find(self, names: list[str]) -> int | None:
        return self.find_codes(*(self.source.rater_codes.get(name, -1) for name in names))

    def find_codes(self, a: int, b: int) -> int | None:
        """Return the index of the pair of raters a < b, or None."""
        found = np.flatnonzero((self.measurements.a == a) & (self.measurements.b == b))
        return int(found[0]) if len(found) else None

    def describe(self, index: int) -> str:
        return messages.describe(*self._both_shown(index), self.judged_score(index))

    def advise(self, index: int) -> str:
        return messages.ADVICE

    def advise_in_full(self, index: int) -> str:
        """Return advice that says how the two differ, which takes a pass over the labels."""
        shown = self._both_shown(index)
        differences = messages.commonest_differences(*shown, self._labels.diagnostics.differences(*self.members(index)))
        if group := self.group_of(index):
            return messages.advise_group([self._shown(code) for code in group], self._good_pairs(group), differences)
        with_others = [float_or_none(mean) for mean in self._with_others[index]]
        return messages.advise_pair(list(zip(shown, with_others, strict=True)), differences)

    def _both_shown(self, index: int) -> tuple[str, str]:
        a, b = self.members(index)
        return self._shown(a), self._shown(b)

    def _good_pairs(self, group: list[int]) -> list[tuple[str, str, float]]:
        """Return the names and the score of each pair within a group that is `ok`."""
        found = self.measurements
        is_good = np.isin(found.a, group) & np.isin(found.b, group) & self.statuses.having("ok")
        return [(*self._both_shown(index), found.score.value[index]) for index in np.flatnonzero(is_good).tolist()]

    def group_of(self, index: int) -> list[int]:
        """Return the codes of the raters whom a pair stands for, or none if it stands only for itself."""
        if not self.stands_for_group(index):
            return []
        a, _ = self.members(index)
        return [int(code) for code in np.flatnonzero(self.groups == self.groups[a])]

    def stands_for_group(self, index: int) -> bool:
        """Return whether the two are in one group, and both are low with their other partners too."""
        a, b = self.members(index)
        return bool(self.groups[a] == self.groups[b] and self.low_with_others(index).all())

    def low_with_others(self, index: int) -> Bools:
        """Return for each of the two whether they are below the threshold with their other partners."""
        low: Bools = self._with_others[index] < self.threshold(index)
        return low

    @cached_property
    def groups(self) -> Ints:
        """A number for each rater. Those share one who are each confirmed low, and linked by flagged pairs."""
        found = self.measurements
        is_low = self._humans.by_score_alone.confirmed
        links = self.statuses.flagged & is_low[found.a] & is_low[found.b]
        graph = csr_array((found.overlap[links], (found.a[links], found.b[links])), shape=(len(is_low),) * 2)
        groups: Ints = connected_components(graph, directed=False)[1]
        return groups

    @cached_property
    def _with_others(self) -> Floats:
        """Pairs × 2: each of the two's mean score in their other pairs; NaN if they have none."""
        found = self.measurements
        rater = np.concatenate([found.a, found.b])
        weight = np.tile(np.where(found.score.defined, found.overlap, 0), 2)
        weighted = weight * np.tile(np.nan_to_num(found.score.value), 2)
        total = sums(rater, weighted, len(self.source.raters))[rater]
        total_weight = sums(rater, weight, len(self.source.raters))[rater]
        return ratio(total - weighted, total_weight - weight).reshape(2, -1).T

    def last_time(self, index: int) -> int:
        return min(map(self._humans.last_time, self.members(index)))

    def n_labels(self, index: int) -> int:
        return sum(map(self._humans.n_labels, self.members(index)))

    def items_filter(self, index: int) -> dict[str, str]:
        a, b = self.names_of(index)
        return {"a": a, "b": b}

    def flags(self) -> list[Flag]:
        return [self.flag(index) for index in self._listed[self.statuses.flagged[self._listed]].tolist()]

    def packed_rows(self) -> Iterator[tuple[Any, ...]]:
        """Return the listed pairs as `Pair` unpacks them. Making an object of each would take longer than scoring."""
        found, statuses, listed = self.measurements, self.statuses, self._listed
        names = np.array([rater.name for rater in self.source.raters], dtype=object)
        reasons = np.full(len(listed), None)
        for row in np.flatnonzero(statuses.status[listed] == "insufficient").tolist():
            reasons[row] = self.verdict(int(listed[row])).reason
        columns = [names[found.a[listed]], names[found.b[listed]]]
        columns += [statuses.status[listed], statuses.threshold[listed], reasons]
        columns += [found.overlap[listed], found.observed_agreement[listed], found.expected_agreement[listed]]
        for name in COEFFICIENTS:
            score = stats.take(found.coefficient(name), listed)
            columns += [score.value, score.se, *score.interval(), score.reason]
        columns.append(np.full(len(listed), self.judged_by, dtype=object))
        return zip(*(column.tolist() for column in columns), strict=True)
