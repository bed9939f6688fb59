"""Slices as subjects, each against the other items."""

from collections.abc import Iterable, Sequence

import numpy as np

from kappawatch.domain.attributes import Slice
from kappawatch.scoring.labels import subsets
from kappawatch.scoring.labels.subsets import NO_SUBSET, Subsets
from kappawatch.scoring.messages import subsets as messages
from kappawatch.scoring.messages.wording import joined
from kappawatch.scoring.subset_results import SliceScores
from kappawatch.scoring.verdicts.subsets import SUSPICION, SubsetSubjects
from kappawatch.stats.arrays import Bools, Ints


class SliceSubjects(SubsetSubjects):
    kind = "slice"

    def _lay_out(self) -> Subsets:
        return subsets.of_slices(self.scored)

    def explanations(self, indices: Sequence[int], first: Sequence[int] = ()) -> dict[int, int]:
        """A slice is explained by earlier ones if what they leave of it does not stand out."""
        owner = np.full(len(self.subsets.item), NO_SUBSET)
        for index in first:
            self._claim(owner, index)
        return {index: index if index in first else self._explain(owner, index) for index in indices}

    def _explain(self, owner: Ints, index: int, needed: float | None = None) -> int:
        """Return the slice that explains this one. If that is itself, it claims the units that have no owner yet."""
        units = self.members(index)
        is_free = owner[units] == NO_SUBSET
        if is_free.all() or self._stands_out_on(index, units[is_free], needed or self.by_score_alone.z[index]):
            self._claim(owner, index)
            return index
        return int(np.argmax(np.bincount(owner[units[~is_free]])))

    def _claim(self, owner: Ints, index: int) -> None:
        units = self.subsets.members(index)
        owner[units[owner[units] == NO_SUBSET]] = index

    def _stands_out_on(self, index: int, units: Ints, needed: float) -> bool:
        """Return whether some of a slice's units are low by themselves, going by the whole slice's chance."""
        if len(units) < self.policy.min_overlap:
            return False
        disagreement = self.subsets.disagreement
        shortfall = 1 - self.statuses.score.value[index]
        score = 1 - shortfall * disagreement[units].mean() / disagreement[self.members(index)].mean()
        return bool(score < self.threshold(index) and self._excess_on(index, units) > needed)

    def strata(self) -> Ints:
        owner = self.all_time.strata() if self.all_time else np.full(len(self.subsets.item), NO_SUBSET)
        for index in self.suspects:
            self._explain(owner, index, SUSPICION)
        return owner

    def labels_without(self, indices: Iterable[int]) -> Bools:
        is_kept = np.ones(self.source.n_items, dtype=bool)
        for index in indices:
            is_kept[self.subsets.item[self.subsets.members(index)]] = False
        return is_kept[self.source.all.item]

    def describe(self, index: int) -> str:
        score = messages.describe_slice(Slice(*self.subsets.names[index]), self.judged_score(index))
        return joined(score, self._comparison(index, messages.ON_OTHER_ITEMS))

    def advise(self, index: int) -> str:
        if not self.stands_out[index]:
            return messages.NO_ALERT_WITHOUT_EXCESS
        return messages.ONE_RATER_EXPLAINS_IT if self.rests_on(index) is not None else messages.SLICE_ADVICE

    def advise_in_full(self, index: int) -> str:
        labels = self.subsets.label_set(self.members(index))
        confusions = [] if labels.categories.are_ordered else labels.diagnostics.confusions()
        split = messages.commonest_split(confusions[0]) if confusions else None
        return joined(split, self._about_lone_rater(index), messages.SLICE_ADVICE)

    def items_filter(self, index: int) -> dict[str, str]:
        return {"where": str(Slice(*self.subsets.names[index]))}

    def rows(self) -> list[SliceScores]:
        if not self.n_subsets:
            return []
        fields = self.row_fields()
        rows = []
        for index in self.worst_first():
            attribute, value = self.subsets.names[index]
            rows.append(SliceScores(attribute=attribute, value=value, n_items=self.n_items[index], **fields[index]))
        return rows
