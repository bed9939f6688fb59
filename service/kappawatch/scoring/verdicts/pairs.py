"""Pairs of human raters as subjects."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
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
from kappawatch.scoring.messages import regions as region_messages
from kappawatch.scoring.messages.wording import MOST_NAMED, named
from kappawatch.scoring.results import COEFFICIENTS, F1_SHARES, CoefficientName, Flag, Mistake, Status
from kappawatch.scoring.verdicts.evidence import Statuses, z_for
from kappawatch.scoring.verdicts.humans import HumanSubjects
from kappawatch.scoring.verdicts.pair_tally import PairTally
from kappawatch.scoring.verdicts.project import PROJECT, ProjectSubject
from kappawatch.scoring.verdicts.subjects import Subjects
from kappawatch.stats.arrays import Bools, Floats, Ints, ratio
from kappawatch.stats.caching import cached_property
from kappawatch.stats.estimates import float_or_none


class PairSubjects(Subjects):
    """The pairs that share `min_overlap` items. Of a crowd's pairs only the worst have an index; see `only`."""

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
    def _tally(self) -> PairTally:
        found = self._named(self._labels).measure_pairs(self.policy.min_overlap)
        return PairTally.of(found, len(self.source.raters), self._doubt)

    def _named(self, labels: LabelSet) -> LabelSet:
        """Return the labels less the anonymous ones, which make no pairs."""
        is_anonymous = self.source.is_anonymous
        return labels.where(~is_anonymous[labels.rater]) if is_anonymous.any() else labels

    def _doubt(self, found: PairMeasurements, n_pairs: int) -> Floats:
        """Return by how many standard errors each pair falls short of being confirmed low."""
        needed = z_for(n_pairs * self.source.n_questions, self._looks(found.overlap))
        return needed - ratio(self.policy.threshold_of("pair") - found.score.padded_value, found.score.padded_se)

    @cached_property
    def measurements(self) -> PairMeasurements:
        return self._tally.worst

    @cached_property
    def _n_pairs(self) -> int:
        return self._tally.n_pairs

    @property
    def _holds_all_pairs(self) -> bool:
        return len(self.measurements.a) == self._n_pairs

    def only(self, a: int, b: int, n_pairs: int) -> "PairSubjects":
        """Return the pair of these two raters, judged as one of `n_pairs`, or no pair if they share too little."""
        return _OnePair(self, (a, b), n_pairs)

    @property
    def judged_by(self) -> CoefficientName:
        return self.measurements.judged_by

    @cached_property
    def statuses(self) -> Statuses:
        return self._judge(self.measurements)

    def _judge(self, found: PairMeasurements) -> Statuses:
        threshold = self.policy.threshold_of("pair")
        looks = self._looks(found.overlap)
        statuses = Statuses.of(self.window, found.score, threshold, found.overlap > 0, looks, n_subjects=self._n_pairs)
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
        n_pairs = self._n_pairs
        return messages.only_the_worst_listed(n_pairs, limits.PAIRS) if n_pairs > limits.PAIRS else None

    def members(self, index: int) -> tuple[int, int]:
        """Return the codes of a pair's raters."""
        return int(self.measurements.a[index]), int(self.measurements.b[index])

    def names_of(self, index: int) -> list[str]:
        return [self.source.raters[code].name for code in self.members(index)]

    def _codes_of(self, names: list[str]) -> tuple[int, int]:
        a, b = (self.source.rater_codes.get(name, -1) for name in names)
        return a, b

    def find(self, names: list[str]) -> int | None:
        a, b = self._codes_of(names)
        found = np.flatnonzero((self.measurements.a == a) & (self.measurements.b == b))
        return int(found[0]) if len(found) else None

    def locate(self, names: list[str]) -> tuple[Subjects, int | None]:
        index = self.find(names)
        if index is not None or self._holds_all_pairs:
            return self, index
        pair = _OnePair(self, self._codes_of(names), self._n_pairs)
        return pair, pair.find(names)

    def describe(self, index: int) -> str:
        return messages.describe(*self._both_shown(index), self.judged_score(index))

    def advise(self, index: int) -> str:
        return messages.ADVICE

    def advise_in_full(self, index: int) -> str:
        """Return advice that says how the two differ, which takes a pass over the labels."""
        shown = self._both_shown(index)
        commonest = self._labels_to_read(index).diagnostics.differences(*self.members(index))
        differences = messages.commonest_differences(*shown, commonest, self._count_disputed(index))
        if mistake := self._commonest_mistake(index):
            differences = region_messages.advise_rater(shown[0], named(shown[1]), mistake)
        if group := self.group_of(index):
            good_pairs = list(islice(self._good_pairs(group), MOST_NAMED))
            return messages.advise_group([self._shown(code) for code in group], good_pairs, differences)
        with_others = [float_or_none(mean) for mean in self._with_others[index]]
        return messages.advise_pair(list(zip(shown, with_others, strict=True)), differences)

    def _commonest_mistake(self, index: int) -> Mistake | None:
        """Return how the first most often differs from the second, where that has a cause."""
        first, second = self._sides(index)
        return first.diagnostics.commonest_mistake(second)

    def in_window(self, raters: Sequence[int], items: Ints) -> Ints:
        """Return those of the items that are in the window of either of two humans, or else in the project's.

        It rests on no third rater, so that a list loads only the latest labels of these two.
        """
        labels, focus = self.scored.pairable, self._humans.focus
        if focus is None or not self.source.has_role("human")[list(raters)].all():
            return items[items >= self.window.first_item]
        return items[np.isin(items, labels.item[focus & np.isin(labels.rater, raters)])]

    def _labels_to_read(self, index: int) -> LabelSet:
        """Return the labels on the items that a pair's list is drawn from, and so its advice too."""
        labels = self.scored.pairable
        if not self.window.is_recent:
            return labels
        return labels.where(np.isin(labels.item, self.in_window(self.members(index), labels.pairable_items)))

    def _count_disputed(self, index: int) -> int:
        first, second = self._sides(index)
        _, of_first, of_second = np.intersect1d(first.item, second.item, return_indices=True)
        return int(np.count_nonzero(first.differ(first.answer[of_first], second.answer[of_second])))

    def _sides(self, index: int) -> list[LabelSet]:
        labels = self._labels_to_read(index)
        return [labels.where(labels.rater == code) for code in self.members(index)]

    def _both_shown(self, index: int) -> tuple[str, str]:
        a, b = self.members(index)
        return self._shown(a), self._shown(b)

    def _good_pairs(self, group: list[int]) -> Iterator[tuple[str, str, float]]:
        """Yield the names and the score of each pair within a group that is `ok`."""
        for found, is_good in self._among(group, "ok"):
            for a, b, score in zip(found.a[is_good], found.b[is_good], found.score.value[is_good], strict=True):
                yield self._shown(a), self._shown(b), score

    def _among(self, raters: list[int], *statuses: Status) -> Iterator[tuple[PairMeasurements, Bools]]:
        """Yield blocks of pairs, and masks of all those between two of these raters that have one of the statuses."""
        blocks: Iterable[PairMeasurements] = [self.measurements]
        if not self._holds_all_pairs:
            blocks = self._labels.where(np.isin(self._labels.rater, raters)).measure_pairs(self.policy.min_overlap)
        for found in blocks:
            yield found, np.isin(found.a, raters) & np.isin(found.b, raters) & self._judge(found).having(*statuses)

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
        n_raters = len(self.source.raters)
        low_raters = np.flatnonzero(self._humans.by_score_alone.confirmed).tolist()
        groups: Ints = np.arange(n_raters)
        for found, links in self._among(low_raters, "low", "confirmed"):
            linked_groups = groups[found.a[links]], groups[found.b[links]]
            graph = csr_array((found.overlap[links], linked_groups), shape=(n_raters, n_raters))
            groups = connected_components(graph, directed=False)[1][groups]
        return groups

    @cached_property
    def _with_others(self) -> Floats:
        return self._tally.with_others(self.measurements)

    def last_time(self, index: int) -> int:
        return min(map(self._humans.last_time, self.members(index)))

    def n_labels(self, index: int) -> int:
        return sum(map(self._humans.n_labels, self.members(index)))

    def items_filter(self, index: int) -> dict[str, str]:
        a, b = self.names_of(index)
        mistake = self._commonest_mistake(index)
        return {"a": a, "b": b, **(mistake.as_filter("a_value", "b_value") if mistake else {})}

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

        def add(scores: stats.Estimates) -> None:
            score = stats.take(scores, listed)
            columns.extend([score.value, score.se, *score.interval(), score.reason])

        for name in COEFFICIENTS:
            add(found.coefficient(name))
        columns.append(np.full(len(listed), self.judged_by, dtype=object))
        for share in F1_SHARES if found.shares else ():
            add(found.shares[share])
        more = np.where(statuses.flagged[listed], self._items_to_settle[listed], np.nan)
        columns.append(np.where(np.isnan(more), None, np.nan_to_num(more).astype(np.int64)))  # type: ignore[call-overload]
        return zip(*(column.tolist() for column in columns), strict=True)


class _OnePair(PairSubjects):
    """One pair, measured from its own labels and judged as it is among all pairs."""

    def __init__(self, whole: PairSubjects, members: tuple[int, int], n_pairs: int) -> None:
        super().__init__(whole.window, whole._project, whole._humans)
        self._whole = whole
        self._members = members
        self._n_pairs = n_pairs

    @cached_property
    def measurements(self) -> PairMeasurements:
        return self._labels.measure_pair(*self._members, self.policy.min_overlap)

    @cached_property
    def _tally(self) -> PairTally:
        return self._whole._tally

    @cached_property
    def groups(self) -> Ints:
        return self._whole.groups
