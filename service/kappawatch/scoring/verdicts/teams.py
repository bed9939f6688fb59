"""Teams as subjects: each within itself and with each other one, against all the other pairings."""

from collections.abc import Iterable, Sequence

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from kappawatch import stats
from kappawatch.scoring.kinds.base import LabelSet
from kappawatch.scoring.kinds.measurements import MistakePattern
from kappawatch.scoring.labels import team_pairs
from kappawatch.scoring.labels.subsets import Subsets
from kappawatch.scoring.messages import regions as region_messages
from kappawatch.scoring.messages import subsets as messages
from kappawatch.scoring.messages.facts import JudgedScore
from kappawatch.scoring.messages.wording import joined, named
from kappawatch.scoring.results import Mistake
from kappawatch.scoring.subset_results import TeamScores
from kappawatch.scoring.verdicts import team_differences, team_splits
from kappawatch.scoring.verdicts.evidence import Statuses
from kappawatch.scoring.verdicts.subsets import LoneRater, SubsetSubjects
from kappawatch.scoring.verdicts.team_differences import TeamDifference
from kappawatch.scoring.verdicts.team_splits import CategorySplit
from kappawatch.stats.arrays import Bools, Ints
from kappawatch.stats.caching import cached_property
from kappawatch.stats.estimates import concatenate


class TeamSubjects(SubsetSubjects):
    kind = "team"

    def _lay_out(self) -> Subsets:
        return team_pairs.of_teams(self.scored)

    def is_between(self, index: int) -> bool:
        a, b = self.subsets.names[index]
        return a != b

    @cached_property
    def splits(self) -> dict[int, CategorySplit]:
        """By index, the category on which two teams seem to part."""
        plain = self.by_score_alone
        judged = (index for index in np.flatnonzero(~plain.having("insufficient")).tolist() if self.is_between(index))
        found = {index: team_splits.find(self.subsets, self.members(index), plain.z[index]) for index in judged}
        return {index: split for index, split in found.items() if split}

    @cached_property
    def _deciding_splits(self) -> dict[int, CategorySplit]:
        """The splits that give two teams a worse status than their score over all categories does."""
        overall = super()._judge()
        return {
            index: split
            for index, split in self.splits.items()
            if overall[index] == "ok" or (overall[index] == "low" and split.is_confirmed)
        }

    def _judge(self) -> Statuses:
        overall = super()._judge()
        if not self._deciding_splits:
            return overall
        indices, splits = list(self._deciding_splits), self._deciding_splits.values()
        scores = concatenate([overall.score, *(stats.Estimates.of_one(split.score) for split in splits)])
        place, threshold, status = np.arange(self.n_subsets), overall.threshold.copy(), overall.status.copy()
        place[indices] = self.n_subsets + np.arange(len(indices))
        threshold[indices] = [split.threshold for split in splits]
        status[indices] = ["confirmed" if split.is_confirmed else "low" for split in splits]
        return Statuses(stats.take(scores, place), threshold, status, overall.z)

    @property
    def suspects(self) -> list[int]:
        return list(dict.fromkeys((*super().suspects, *self.splits)))

    def is_no_worse_than_the_rest(self, index: int) -> bool:
        return index not in self.splits and super().is_no_worse_than_the_rest(index)

    def lone_rater(self, index: int) -> LoneRater | None:
        return None if index in self.splits else super().lone_rater(index)  # a split rests on several

    def _excess_of(self, index: int) -> float:
        if self._others(index).n >= self.policy.min_overlap:
            return super()._excess_of(index)
        # Where each item gets one label from each team, only a difference that runs one way tells teams from noise.
        difference = self.difference(index)
        return difference.strength if difference else np.nan

    def difference(self, index: int) -> TeamDifference | None:
        """Return what two teams clearly do differently, or None."""
        if not self.is_between(index) or not self.n_items[index]:
            return None
        units = self.members(index)
        return team_differences.clearest(self._side_by_side(units), self.subsets.item[units])

    def items_answered(self, index: int, first: str, second: str) -> Ints:
        """Return the codes of the items in the window on which two teams give these answers, one each."""
        units = self.members(index)
        found = team_differences.answering(self._side_by_side(units), first, second)
        return np.unique(self.subsets.item[units[found]])

    def items_showing(self, index: int, team: str, pattern: MistakePattern) -> Ints | None:
        """Return the codes of the items on which a team's regions differ so from the other's; None on other kinds."""
        own, others = self._sides(index, team)
        found = own.diagnostics.items_showing(pattern, others)
        return None if found is None else np.unique(self.subsets.item[self.members(index)[found]])

    def _sides(self, index: int, team: str) -> tuple[LabelSet, LabelSet]:
        """Return the labels of one of two teams, and those of the other."""
        pairs = self._side_by_side(self.members(index))
        is_own = pairs.rater == self.subsets.names[index].index(team)
        return pairs.where(is_own), pairs.where(~is_own)

    def _commonest_mistake(self, index: int) -> Mistake | None:
        """Return how the second team's regions most often differ from the first's, or None."""
        if not self.is_between(index):
            return None
        _, b = self.subsets.names[index]
        own, others = self._sides(index, b)
        mistake = own.diagnostics.commonest_mistake(others)
        if mistake is None:
            return None
        # It has counted an item once for each two labels on it.
        items = self.items_showing(index, b, MistakePattern(mistake.cause, mistake.picks, mistake.others_pick))
        assert items is not None
        return mistake.model_copy(update={"n_items": len(items)})

    def _side_by_side(self, units: Ints) -> LabelSet:
        """Return these units' labels, with the two teams as the raters 0 and 1 and the units numbered from 0."""
        labels = self.subsets.labels_on(units)
        both = self.subsets.units
        return both.rearranged(labels, np.repeat(np.arange(len(units)), 2), both.rater[labels])

    def rests_on(self, index: int) -> int | None:
        """A team that comes down to one or two raters is judged as those raters."""
        lone = self.lone_rater(index)
        return lone.code if lone else None

    def explanations(self, indices: Sequence[int], first: Sequence[int] = ()) -> dict[int, int]:
        """Low pairings that share a team are one matter. A team that is low within itself stands for it."""
        within_first = sorted(indices, key=self.is_between)
        linked = [*first, *within_first]
        if not linked:
            return {}
        teams, codes = np.unique(np.array([self.subsets.names[index] for index in linked]), return_inverse=True)
        a, b = codes.reshape(-1, 2).T
        links = csr_array((np.ones(len(linked)), (a, b)), shape=(len(teams),) * 2)
        component = dict(zip(linked, connected_components(links, directed=False)[1][a].tolist(), strict=True))
        leader = {component[index]: index for index in reversed(linked)}
        return {index: index if index in first else leader[component[index]] for index in indices}

    def strata(self) -> Ints:
        return self.subsets.partitions[0]

    def labels_without(self, indices: Iterable[int]) -> Bools:
        """Within a team its labels go. Between two, those go of the team that has fewer on the item."""
        labels = self.source.all
        is_kept = self.scored.mask.copy()
        for index in sorted(indices, key=self.is_between):
            of_a, of_b = (is_kept & self._is_in(team)[labels.rater] for team in self.subsets.names[index])
            if self.is_between(index):
                n_a, n_b = (np.bincount(labels.item[own], minlength=self.source.n_items) for own in (of_a, of_b))
                is_kept &= ~np.where((n_a < n_b)[labels.item], of_a, of_b)
            else:
                is_kept &= ~of_a
        return is_kept

    def _is_in(self, team: str) -> Bools:
        return np.array([rater.team == team for rater in self.source.raters])

    def describe(self, index: int) -> str:
        if split := self._deciding_splits.get(index):
            own = JudgedScore(
                split.judged_by, split.score, split.threshold, self.statuses[index], self.window.is_recent
            )
            overall = own._replace(coefficient=self.judged_by, estimate=self.measurements.score[index])
            score = messages.describe_split(*self.subsets.names[index], split.name, own, overall)
            return joined(score, self._difference_in_words(index))
        score = messages.describe_teams(*self.subsets.names[index], self.judged_score(index))
        return joined(score, self._comparison(index, messages.IN_OTHER_PAIRINGS), self._difference_in_words(index))

    def _difference_in_words(self, index: int) -> str | None:
        if not (self.is_between(index) and self.statuses.flagged[index]):
            return None
        a, b = self.subsets.names[index]
        if mistake := self._commonest_mistake(index):
            return region_messages.describe_teams(b, named(a), mistake)
        difference = self.difference(index)
        return difference.worded(a, b) if difference else None

    def advise(self, index: int) -> str:
        if not self.stands_out[index]:
            return messages.NO_ALERT_WITHOUT_EXCESS
        if self.rests_on(index) is not None:
            return messages.ONE_RATER_EXPLAINS_IT
        return self._next_step(index)

    def _next_step(self, index: int) -> str:
        return messages.BETWEEN_TEAMS_ADVICE if self.is_between(index) else messages.WITHIN_TEAM_ADVICE

    def advise_in_full(self, index: int) -> str:
        teams = self.subsets.names[index]
        related = [
            (*names, float(self.measurements.score.value[other]))
            for other, names in enumerate(self.subsets.names)
            if other != index and self.statuses[other] != "insufficient" and not set(names).isdisjoint(teams)
        ]
        return joined(messages.related_pairings(related), self._about_lone_rater(index), self._next_step(index))

    def items_filter(self, index: int) -> dict[str, str]:
        a, b = self.subsets.names[index]
        if mistake := self._commonest_mistake(index):
            return {"team_a": b, "team_b": a, **mistake.as_filter("a_value", "b_value")}
        only = {"team_a": a, "team_b": b}
        difference = self.difference(index)
        if difference and difference.answers:  # the message counts these
            only["a_value"], only["b_value"] = difference.answers
        return only

    def rows(self) -> list[TeamScores]:
        if not self.n_subsets:
            return []
        fields = self.row_fields()
        rows = []
        for index in self.worst_first():
            a, b = self.subsets.names[index]
            category = self._deciding_splits[index].name if index in self._deciding_splits else None
            rows.append(TeamScores(a=a, b=b, overlap=self.n_items[index], category=category, **fields[index]))
        return rows
