"""What slices and pairs of teams have in common as subjects: each is a subset that is set against the rest."""

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, Self

import numpy as np

from kappawatch import stats
from kappawatch.scoring.kinds.base import LabelSet
from kappawatch.scoring.kinds.groups import GroupMeasurements
from kappawatch.scoring.labels.question import UNKNOWN_TIME
from kappawatch.scoring.labels.subsets import Subsets
from kappawatch.scoring.labels.windows import WindowLabels
from kappawatch.scoring.messages import subsets as messages
from kappawatch.scoring.messages.facts import JudgedScore
from kappawatch.scoring.messages.subsets import Contrast, Paradox
from kappawatch.scoring.results import COEFFICIENTS, Coefficient, CoefficientName, LowSubset, share_fields_of
from kappawatch.scoring.verdicts import evidence
from kappawatch.scoring.verdicts.evidence import Statuses
from kappawatch.scoring.verdicts.project import ProjectSubject
from kappawatch.scoring.verdicts.subjects import Subjects
from kappawatch.stats.arrays import Bools, Floats, Ints, blocks, compact, owners
from kappawatch.stats.caching import cached_property
from kappawatch.stats.contrasts import HINT, Moments, Yardstick
from kappawatch.stats.estimates import concatenate, float_or_none

SUSPICION = 2.33  # standard errors, a one-sided test at 1%: enough to hold back blame, and too little for an alert
_LOPSIDED = 2 / 3  # of the project's chance disagreement; with less, a subset's kappa is much harder to reach
_UNSTABLE_CHANCE = 0.8
_UNIT_COST = 20  # in the elements that `blocks` counts
_MOST_SUMMARISED = 20


class LoneRater(NamedTuple):
    """One rater on whom a subset's low score rests."""

    code: int
    score_without: float | None  # None if too few items are left without them to tell
    partner: int | None = None  # another of whom that holds too, so that neither may be singled out

    @property
    def codes(self) -> list[int]:
        return [self.code] if self.partner is None else [self.code, self.partner]


class SubsetSubjects(Subjects):
    """Indexed like `subsets.names`. The recent window of each is its own latest items.

    A low score alone confirms none, since a subset with few kinds of answer has a low kappa even with good raters.
    """

    needs_all_labels = True

    def __init__(self, window: WindowLabels, project: ProjectSubject, all_time: Self | None = None) -> None:
        super().__init__(window)
        self._project = project
        self.all_time = all_time  # the same subjects over all labels, if these are the recent ones
        self._lone_raters: dict[int, LoneRater | None] = {}

    @abstractmethod
    def _lay_out(self) -> Subsets: ...

    @abstractmethod
    def explanations(self, indices: Sequence[int], first: Sequence[int] = ()) -> dict[int, int]:
        """Return for each of these subsets the one that explains it, which may be itself.

        `indices` are in order of precedence. Those in `first` explain themselves, whatever their scores are now.
        """

    @abstractmethod
    def labels_without(self, indices: Iterable[int]) -> Bools:
        """Return a mask of the question's labels that leaves out the disagreement in these subsets."""

    @abstractmethod
    def strata(self) -> Ints:
        """Return by unit the subset within which raters are to be compared with each other, or NO_SUBSET."""

    @abstractmethod
    def advise_in_full(self, index: int) -> str:
        """Return the advice for an alert, which may name a rater."""

    @cached_property
    def subsets(self) -> Subsets:
        return self.all_time.subsets if self.all_time else self._lay_out()

    @property
    def n_subsets(self) -> int:
        return len(self.subsets.names)

    # Measuring

    @cached_property
    def _first_unit(self) -> Ints:
        """By subset: the first unit in its window."""
        if not self.window.is_recent:
            return np.zeros(self.n_subsets, dtype=np.int64)
        subsets, size = self.subsets, self.window.size
        return np.array(
            [subsets.first_of_latest(subsets.members(each), size) for each in range(self.n_subsets)], np.int64
        )

    def members(self, index: int) -> Ints:
        """Return a subset's units in its window."""
        units = self.subsets.members(index)
        return units[np.searchsorted(units, self._first_unit[index]) :]

    def disputed_items(self, index: int) -> Ints:
        """Return the codes of the items in a subset's window on which its labels differ."""
        units = self.members(index)
        return np.unique(self.subsets.item[units[self.subsets.disagreement[units] > 0]])

    @cached_property
    def n_items(self) -> Ints:
        return np.array([self.subsets.count_items(self.members(index)) for index in range(self.n_subsets)], np.int64)

    @cached_property
    def measurements(self) -> GroupMeasurements:
        subsets = self.subsets
        first_unit = np.append(self._first_unit, len(subsets.item))  # the last entry is that of NO_SUBSET
        in_window = [np.flatnonzero(np.arange(len(subset)) >= first_unit[subset]) for subset in subsets.partitions]
        of_unit = [subset[units] for subset, units in zip(subsets.partitions, in_window, strict=True)]
        place = np.full(self.n_subsets, -1)  # of each subset among those measured; the last entry stands for the empty
        parts, n_measured = [], 0
        # Small partitions are measured together, since each call costs as much as thousands of items do.
        for block in blocks(np.array([len(units) * _UNIT_COST for units in in_window])):
            present, group = compact(np.concatenate(of_unit[block]))
            if len(present):
                parts.append(self._measure(in_window[block], group))
                place[present] = n_measured + np.arange(len(present))
                n_measured += len(present)
        found = concatenate([*parts, GroupMeasurements.of_no_items(self._project.measurement)])
        return stats.take(found, place).on_independent_items(self.n_items)

    def _measure(self, units_of_each: list[Ints], group: Ints) -> GroupMeasurements:
        """Return the agreement in each group, given the group of each of some partitions' units."""
        everything = self.subsets.units
        if len(units_of_each) == 1 and len(group) == len(self.subsets.item):  # its labels need not be sorted again
            return everything.measure_groups(group[self.subsets.unit_of_label])
        units = np.concatenate(units_of_each)
        labels, place = self.subsets.labels_on(units), owners(everything.labels_per_pairable_item[units])
        return everything.rearranged(labels, place, everything.rater[labels]).measure_groups(group[place])

    @property
    def judged_by(self) -> CoefficientName:
        return self._project.measurement.judged_by

    # Judging

    @cached_property
    def by_score_alone(self) -> Statuses:
        """The statuses whatever the cause."""
        if not self.n_subsets:  # as in most projects, which must not pay for measuring anything
            nobody = stats.Estimates.undefined(self.n_items, stats.Undefined.NO_PAIRABLE_ITEM)
            return Statuses(nobody, nobody.value, np.array([], dtype=np.str_), nobody.value)
        if self.window.is_recent:
            seen = [self.subsets.count_items(self.subsets.members(index)) for index in range(self.n_subsets)]
            looks = evidence.looks_at_recent(seen, self.window.size)
        else:
            looks = evidence.looks_at_all(self.n_items)
        eligible = self.n_items >= self.policy.min_overlap
        return Statuses.of(self.window, self.measurements.score, self.policy.threshold_of(self.kind), eligible, looks)

    @cached_property
    def statuses(self) -> Statuses:
        return self._judge()

    def _judge(self) -> Statuses:
        plain = self.by_score_alone
        return plain.changed(plain.confirmed & ~(self.excess > plain.z), "low")

    def _items_to_confirm(self) -> Floats:
        """It also takes clearly more disagreement than elsewhere, which the kappa paradox never gives."""
        needed: Floats = np.maximum(super()._items_to_confirm(), self._items_to_reach(self.excess))
        needed[[index for index in np.flatnonzero(self.statuses.flagged).tolist() if self._paradox(index)]] = np.nan
        return needed

    @cached_property
    def stands_out(self) -> Bools:
        """A mask of the flagged subsets in which the raters disagree clearly more than elsewhere."""
        return (self.excess > self.by_score_alone.z) | self.statuses.confirmed

    @property
    def suspects(self) -> list[int]:
        """The flagged subsets in which they may well disagree more, the clearest first."""
        return self.clearest_first(np.flatnonzero(self.excess > SUSPICION).tolist())

    def clearest_first(self, indices: Iterable[int]) -> list[int]:
        confirmed, excess = self.statuses.confirmed, np.nan_to_num(self.excess)
        return sorted(indices, key=lambda index: (not confirmed[index], -excess[index]))

    @cached_property
    def excess(self) -> Floats:
        """By how many standard errors each flagged subset's disagreement exceeds its yardstick. NaN for the others."""
        excess = np.full(self.n_subsets, np.nan)
        for index in np.flatnonzero(self.by_score_alone.flagged).tolist():
            excess[index] = self._excess_of(index)
        return excess

    def _excess_of(self, index: int) -> float:
        return self._excess_on(index, self.members(index))

    def _excess_on(self, index: int, units: Ints) -> float:
        """Return the excess of some of a subset's units."""
        own = Moments.of(self.subsets.disagreement[units])
        return self._yardstick(index, units, own).excess(own, self.subsets.count_items(units))

    def _yardstick(self, index: int, units: Ints, own: Moments) -> Yardstick:
        others = self._others(index)
        if others.n < self.policy.min_overlap:
            return Yardstick(others, np.nan, others.n)
        if own.mean > others.mean and self.subsets.units.diagnostics.answers_recur:
            level, n_behind = self.subsets.expected_of_its_answers(index, units)
            return Yardstick(others, max(others.mean, level), min(others.n, n_behind))
        return Yardstick(others, others.mean, others.n)

    def _others(self, index: int) -> Moments:
        """Return the disagreement outside a subset since its window began, so that a general fall marks out none.

        A batch may have had that time to itself. Then the stretch before it counts too.
        """
        subsets, start = self.subsets, int(self._first_unit[index])
        units = subsets.members(index)

        def others_from(start: int) -> Moments:
            return subsets.moments_from(start).without(Moments.of(subsets.disagreement[units[units >= start]]))

        others = others_from(start)
        return others if others.n >= self.policy.min_overlap else others_from(max(start - self.window.size, 0))

    def is_no_worse_than_the_rest(self, index: int) -> bool:
        return bool(self.subsets.disagreement[self.members(index)].mean() <= self._others(index).mean)

    def lone_rater(self, index: int) -> LoneRater | None:
        """Return the rater without whom a subset would not stand out, or without whom little is left of it."""
        if index not in self._lone_raters:
            lone = self._find_lone_rater(index)
            is_nobody = lone is not None and self.source.is_anonymous[lone.codes].any()
            self._lone_raters[index] = None if is_nobody else lone
        return self._lone_raters[index]

    def _find_lone_rater(self, index: int) -> LoneRater | None:
        units = self.members(index)
        labels = self.subsets.label_set(units)
        scores = np.nan_to_num(labels.score_without_each_rater(), nan=-np.inf)
        worst = int(np.argmax(np.where(np.bincount(labels.rater, minlength=len(scores)) > 0, scores, -np.inf)))
        rest = labels.where(labels.rater != worst)
        n_left = self.subsets.count_items(rest.pairable_items)
        if n_left >= self.policy.min_overlap:
            own = Moments.of(rest.measure_items())
            still_worse = self._yardstick(index, rest.pairable_items, own).excess(own, n_left)
            if scores[worst] >= self.threshold(index) or still_worse < HINT:
                return LoneRater(worst, float_or_none(np.nan_to_num(scores[worst], neginf=np.nan)))
        busiest, second = np.argsort(-np.bincount(labels.rater), kind="stable")[:2].tolist()
        if not self._is_needed(labels, busiest):
            return None
        return LoneRater(busiest, None, second if self._is_needed(labels, second) else None)

    def _is_needed(self, labels: LabelSet, rater: int) -> bool:
        """Return whether too few items would be left to judge without a rater."""
        return self.subsets.count_items(labels.where(labels.rater != rater).pairable_items) < self.policy.min_overlap

    def _about_lone_rater(self, index: int) -> str | None:
        lone = self.lone_rater(index)
        if lone is None:
            return None
        if lone.score_without is None:
            return messages.rests_on([self._shown(code) for code in lone.codes])
        return messages.without_rater(self._shown(lone.code), lone.score_without)

    def rests_on(self, index: int) -> int | None:
        """Return the code of the rater who is the likelier cause of a subset's low score, or None."""
        lone = self.lone_rater(index)
        return lone.code if lone and lone.score_without is not None else None

    # Describing

    def names_of(self, index: int) -> list[str]:
        return list(self.subsets.names[index])

    def find(self, names: list[str]) -> int | None:
        return self.subsets.index_of.get(tuple(names))

    def last_time(self, index: int) -> int:
        units = self.subsets.members(index)
        return int(self.source.item_time[self.subsets.item[units[-1]]]) if len(units) else UNKNOWN_TIME

    def n_labels(self, index: int) -> int:
        return int(self.subsets.units.labels_per_pairable_item[self.subsets.members(index)].sum())

    def _contrast(self, index: int) -> Contrast:
        """Return how a flagged subset compares with the rest."""
        others = self._others(index)
        return Contrast(
            own=float(self.subsets.disagreement[self.members(index)].mean()),
            others=others.mean if others.n >= self.policy.min_overlap else None,
            is_share=self.subsets.units.diagnostics.answers_recur and self.subsets.units.weights == "none",
            paradox=self._paradox(index),
        )

    def _paradox(self, index: int) -> Paradox | None:
        """Return the facts that keep a flagged subset's kappa low although its raters do no worse, or None."""
        chance, usual = self.measurements.expected_agreement[index], self._project.measurement.expected_agreement
        if not self.by_score_alone.flagged[index] or self.excess[index] > SUSPICION or usual is None:
            return None
        units = self.subsets.units
        is_unstable = units.weights == "none" and chance >= _UNSTABLE_CHANCE
        if not (is_unstable or 1 - chance < _LOPSIDED * (1 - usual)):
            return None
        counts = np.bincount(units.answer[self.subsets.labels_on(self.members(index))])
        return Paradox(units.name_of(int(counts.argmax())), float(counts.max() / counts.sum()), float(chance))

    def _comparison(self, index: int, elsewhere: str) -> str | None:
        """Return sentences on how a subset compares with the rest, or None unless it is flagged."""
        return messages.comparison(self._contrast(index), elsewhere) if self.statuses.flagged[index] else None

    def judged_score(self, index: int) -> JudgedScore:
        return super().judged_score(index)._replace(status=self.by_score_alone[index])

    def row_fields(self) -> list[dict[str, Any]]:
        """Return by index the fields that the rows of slices and of teams share."""
        found = self.measurements
        coefficients = {name: Coefficient.of_each(found.coefficient(name)) for name in COEFFICIENTS}
        is_flagged = self.statuses.flagged
        return [
            {
                **vars(self.verdict(index)),
                **{name: each[index] for name, each in coefficients.items()},
                **share_fields_of(found.shares, index),
                "observed_agreement": float_or_none(found.observed_agreement[index]),
                "expected_agreement": float_or_none(found.expected_agreement[index]),
                "n_disputed": len(self.disputed_items(index)),
                "judged_by": self.judged_by,
                "paradox": bool(is_flagged[index]) and self._paradox(index) is not None,
                "message": self.describe(index) if is_flagged[index] else None,
            }
            for index in range(self.n_subsets)
        ]

    def confirmed_low(self) -> list[LowSubset]:
        """Return the clearest few of the confirmed subsets."""
        statuses = self.statuses
        confirmed = self.clearest_first(np.flatnonzero(statuses.confirmed).tolist())[:_MOST_SUMMARISED]
        return [
            LowSubset.model_validate(
                {"kind": self.kind, "subject": self.names_of(index), "score": statuses.score.value[index]}
            )
            for index in confirmed
        ]

    def worst_first(self) -> list[int]:
        """Return all indices: the confirmed first, then by score, and last those that cannot be judged."""
        statuses = self.statuses
        order: list[int] = np.lexsort(
            (statuses.score.value, ~statuses.confirmed, statuses.having("insufficient"))
        ).tolist()
        return order
