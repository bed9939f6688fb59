"""Named subsets of a question's shared work, each of which is scored by itself: slices, and pairs of teams."""

from dataclasses import dataclass

import numpy as np

from kappawatch.scoring.kinds.base import LabelSet
from kappawatch.scoring.labels.attributes import NO_VALUE
from kappawatch.scoring.labels.question import UNKNOWN_TIME
from kappawatch.scoring.labels.selection import ScoredLabels
from kappawatch.stats.arrays import Floats, Ints, bounds_of, compact, owners, sort_with_order, spans, sums
from kappawatch.stats.caching import cached_property
from kappawatch.stats.contrasts import Moments

NO_SUBSET = -1
_PRIOR_UNITS = 10  # an answer that the other units seldom get is taken to be as hard as the average


@dataclass(frozen=True)
class Subsets:
    """Subsets of *units*, which are what a score is made of: an item's labels, or some of them.

    Units are known by their index, and are in the order of their items' codes, so the oldest come first.
    """

    scored: ScoredLabels
    names: list[tuple[str, str]]
    units: LabelSet  # each unit is a pairable item here
    item: Ints  # by unit: its item's code
    partitions: list[Ints]  # each gives every unit's subset, or NO_SUBSET; a subset is in only one of them
    original: Ints | None = None  # for each label of `units`, its index among the scored pairable ones, if another

    @cached_property
    def index_of(self) -> dict[tuple[str, ...], int]:
        return {names: index for index, names in enumerate(self.names)}

    @cached_property
    def disagreement(self) -> Floats:
        """By unit, from 0 to 1."""
        return self.units.measure_items()

    @cached_property
    def unit_of_label(self) -> Ints:
        return compact(self.units.item)[1]

    @cached_property
    def rater_of_label(self) -> Ints:
        return self.units.rater if self.original is None else self.scored.pairable.rater[self.original]

    @cached_property
    def _members(self) -> tuple[Ints, Ints]:
        """All subsets' units, subset by subset, and where each subset starts."""
        units = [np.flatnonzero(subset != NO_SUBSET) for subset in self.partitions]
        subsets = [subset[own] for subset, own in zip(self.partitions, units, strict=True)]
        subset, order = sort_with_order(np.concatenate(subsets))
        return np.concatenate(units)[order], bounds_of(np.bincount(subset, minlength=len(self.names)))

    def members(self, index: int) -> Ints:
        """Return a subset's units, in rising order."""
        units, bounds = self._members
        return units[bounds[index] : bounds[index + 1]]

    def count_items(self, units: Ints) -> int:
        """Return how many different items lie behind these units, which are in rising order."""
        return len(units) and 1 + int(np.count_nonzero(np.diff(self.item[units])))

    @cached_property
    def first_timed_unit(self) -> int:
        """The first unit whose item has a time. All later ones have one too."""
        return int(np.count_nonzero(self.scored.source.item_time[self.item] == UNKNOWN_TIME))

    def first_of_latest(self, units: Ints, n_items: int) -> int:
        """Return the first of these units on their latest `n_items` items, or one past all units if none has a time."""
        timed = units[np.searchsorted(units, self.first_timed_unit) :]
        if not len(timed):
            return len(self.item)
        starts = np.flatnonzero(np.diff(self.item[timed], prepend=-1))
        return int(timed[starts[-n_items:][0]])

    def labels_on(self, units: Ints) -> Ints:
        """Return the indices of these units' labels."""
        by_unit = self.units.ratings.by_item()
        return by_unit.label[spans(by_unit.label_bounds[units], by_unit.size[units])]

    def label_set(self, units: Ints) -> LabelSet:
        """Return these units' labels under their real raters, with each unit's index as its item's code."""
        labels = self.labels_on(units)
        return self.units.rearranged(labels, self.unit_of_label[labels], self.rater_of_label[labels])

    @cached_property
    def _running_totals(self) -> Floats:
        """The sums of the disagreements and of their squares, before each unit and after the last."""
        both = np.stack([self.disagreement, self.disagreement**2])
        return np.concatenate([np.zeros((2, 1)), both.cumsum(axis=1)], axis=1)

    def moments_from(self, start: int) -> Moments:
        """Return the moments of all units' disagreement from this one on."""
        total, squares = self._running_totals[:, -1] - self._running_totals[:, start]
        return Moments(len(self.item) - start, total, squares)

    def expected_of_its_answers(self, index: int, units: Ints) -> tuple[float, float]:
        """Return the disagreement that these units of a subset would have if each answer were as hard as elsewhere.

        Raters slip more often on some classes, so a subset that is full of those is not harder for it. The
        second figure is the number of other units that the first is as sure as.
        """
        n_all, total_all = self._tally_of_all
        n_own, total_own = self._tally_by_answer(self.members(index))
        n_others, total_others = n_all - n_own, total_all - total_own
        average = total_others.sum() / n_others.sum()
        by_answer = (total_others + _PRIOR_UNITS * average) / (n_others + _PRIOR_UNITS)
        share = self._tally_by_answer(units)[0] / len(units)
        return float(share @ by_answer), 1 / float((share**2 / (n_others + 1)).sum())

    @cached_property
    def _tally_of_all(self) -> tuple[Floats, Floats]:
        return self._tally_by_answer(np.arange(len(self.item)))

    def _tally_by_answer(self, units: Ints) -> tuple[Floats, Floats]:
        """Return by answer the number of these units and their disagreement, with a unit shared among its labels."""
        sizes = self.units.labels_per_pairable_item[units]
        answer = self.units.answer[self.labels_on(units)]
        own = owners(sizes)
        share = 1 / sizes[own]
        n_answers = self.units.ratings.n_categories
        return sums(answer, share, n_answers), sums(answer, share * self.disagreement[units][own], n_answers)


def no_subsets(scored: ScoredLabels) -> Subsets:
    nothing = np.zeros(0, dtype=np.int64)
    return Subsets(scored, [], scored.pairable.rearranged(nothing, nothing, nothing), nothing, [nothing])


def of_slices(scored: ScoredLabels) -> Subsets:
    """Return the slices that hold a label that counts. Their units are the pairable items."""
    source = scored.source
    if not source.attributes.sliced:
        return no_subsets(scored)
    is_labeled = np.bincount(source.all.item[scored.mask], minlength=source.n_items) > 0
    items = scored.pairable.pairable_items
    names: list[tuple[str, str]] = []
    partitions = []
    for attribute in source.attributes.sliced:
        in_use = np.flatnonzero(np.bincount(attribute.of_item[is_labeled & (attribute.of_item != NO_VALUE)]))
        subset_of_value = np.full(len(attribute.values) + 1, NO_SUBSET)  # the last entry is that of NO_VALUE
        subset_of_value[in_use] = len(names) + np.arange(len(in_use))
        names += [(attribute.name, attribute.values[value]) for value in in_use.tolist()]
        partitions.append(subset_of_value[attribute.of_item[items]])
    return Subsets(scored, names, scored.pairable, items, partitions)
