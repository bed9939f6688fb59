"""Pairs of human raters as subjects."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from kappawatch import stats
from kappawatch.domain import limits
from kappawatch.scoring.messages.wording import counted, figure, first_few, listed, quoted
from kappawatch.scoring.results import COEFFICIENTS, Flag, PairCoefficient
from kappawatch.scoring.verdicts.evidence import Judged
from kappawatch.scoring.verdicts.humans import HumanSubjects
from kappawatch.scoring.verdicts.project import ProjectSubject
from kappawatch.scoring.verdicts.subjects import Basis, Subjects
from kappawatch.stats.arrays import Bools, Floats, Ints, ratio, sums
from kappawatch.stats.caching import cached_property

_NAMED = 5


def pair_coefficient(scale: stats.Scale) -> PairCoefficient:
    """Return the name of the coefficient that judges a pair: Cohen's kappa, or alpha on a scale that has no kappa."""
    return "krippendorff_alpha" if scale.why_no_kappa else "cohen_kappa"


class PairSubjects(Subjects):
    """The pairs that share `min_overlap` items. Others are computed on request, by `comparison`."""

    kind = "pair"

    def __init__(self, basis: Basis, project: ProjectSubject, humans: HumanSubjects) -> None:
        super().__init__(basis)
        self._project = project
        self._humans = humans

    @cached_property
    def ratings(self) -> stats.Ratings:
        """The recent window holds the latest items of those raters who can only be judged in a pair."""
        ratings, focus = self.basis.labels.ratings, self._humans.focus
        if focus is None:
            return ratings
        wanted = np.zeros(len(self.basis.sheet.item_ids), dtype=bool)
        wanted[ratings.item[focus & self._humans.without_yardstick[ratings.rater]]] = True
        return ratings.where(wanted[ratings.item])

    @cached_property
    def agreement(self) -> stats.PairAgreement:
        return stats.pair_agreement(
            self.ratings, self.basis.labels.coding.scale, min_overlap=self.basis.policy.min_overlap
        )

    @property
    def judged_by(self) -> PairCoefficient:
        return pair_coefficient(self.basis.labels.coding.scale)

    @cached_property
    def judged(self) -> Judged:
        basis, found = self.basis, self.agreement
        score = getattr(found, self.judged_by)
        looks = basis.looks(found.overlap, basis.n_timed_items)
        judged = basis.judge(score, basis.policy.threshold_of("pair"), found.overlap > 0, looks)
        # In a team of two the pair is the project, so what confirms the one confirms the other.
        same = basis.labels.is_team_of_two and self._project.threshold(0) <= basis.policy.threshold_of("pair")
        if same and self._project.judged.confirmed[0]:
            return replace(judged, status=np.where(judged.flagged, "confirmed", judged.status))
        return judged

    @cached_property
    def published(self) -> Ints:
        """The worst pairs, lowest first and undefined ones last."""
        return np.argsort(self.judged.score.value, kind="stable")[: limits.PAIRS]

    @property
    def note(self) -> str | None:
        if len(self.agreement.a) <= limits.PAIRS:
            return None
        return (
            f"Of {len(self.agreement.a):,} pairs only the worst {limits.PAIRS:,} are listed. Any two can be compared."
        )

    def subject(self, index: int) -> list[str]:
        return [self.basis.sheet.raters[code].name for code in self.members(index)]

    def members(self, index: int) -> tuple[int, int]:
        return int(self.agreement.a[index]), int(self.agreement.b[index])

    def find(self, subject: list[str]) -> int | None:
        return self.find_codes(*(self.basis.sheet.rater_codes.get(name, -1) for name in subject))

    def find_codes(self, a: int, b: int) -> int | None:
        found = np.flatnonzero((self.agreement.a == a) & (self.agreement.b == b))
        return int(found[0]) if len(found) else None

    def describe(self, index: int) -> str:
        a, b = map(self._shown, self.members(index))
        measure = "kappa" if self.judged_by == "cohen_kappa" else "alpha"
        return f"{a} and {b} agree at {measure} {self._stands(index)}."

    def advise(self, index: int) -> str:
        return "Read the items on which they differ, and see how each agrees with the others before you blame either."

    def who_misses_what(self, index: int) -> str:
        """Fuller advice, which takes a pass over the labels."""
        a, b = self.members(index)
        coding = self.basis.labels.coding
        table = stats.compare(self.ratings, a, b, coding.scale).confusion
        apart = np.flatnonzero(table.row != table.col)
        cells = [
            f"{self._shown(a)} picks {quoted(coding.name(table.row[cell]))} where {self._shown(b)} picks "
            f"{quoted(coding.name(table.col[cell]))} on {counted(int(table.data[cell]), 'item')}"
            for cell in apart[np.argsort(-table.data[apart], kind="stable")[:2]]
        ]
        pattern = "" if coding.scale.continuous else f"Most often {', and '.join(cells)}. "
        if group := self.group_of(index):
            step = "Check whether their items or their training differ from the other raters'."
            return f"{self._about_group(group)} {pattern}{step}"
        means = dict(zip((a, b), self._with_others[index], strict=True))
        alone = [rater for rater, mean in means.items() if np.isnan(mean)]
        elsewhere = [
            f"With other partners {self._shown(rater)} agrees at about {figure(mean)}. "
            for rater, mean in means.items()
            if rater not in alone
        ]
        step = ": the scores cannot say who is right"
        if len(alone) == 1:
            step = f", and give {self._shown(alone[0])} a second partner, to show whether the items are the cause"
        return f"{''.join(elsewhere)}{pattern}Go through those items with both{step}."

    def group_of(self, index: int) -> list[int]:
        """The raters whom the pair stands for, if both of the two are low with their other partners too."""
        if not self.stands_for_group(index):
            return []
        a, _ = self.members(index)
        return [int(code) for code in np.flatnonzero(self.groups == self.groups[a])]

    def stands_for_group(self, index: int) -> bool:
        a, b = self.members(index)
        return bool(self.groups[a] == self.groups[b] and self.low_with_others(index).all())

    def _about_group(self, group: list[int]) -> str:
        names, found = first_few(list(map(self._shown, group)), _NAMED), self.agreement
        fine = np.flatnonzero(np.isin(found.a, group) & np.isin(found.b, group) & (self.judged.status == "ok")).tolist()
        if not fine:
            return f"{listed(names)} all agree poorly with each other, so the scores cannot say who is right."
        agree = [
            f"{' with '.join(map(self._shown, self.members(index)))} ({figure(self.judged.score.value[index])})"
            for index in fine[:_NAMED]
        ]
        return f"They are part of a divided group: {listed(names)}. Within it, some do agree well: {listed(agree)}."

    def low_with_others(self, index: int) -> Bools:
        """For each of the two."""
        low: Bools = self._with_others[index] < self.threshold(index)
        return low

    @cached_property
    def groups(self) -> Ints:
        """A number for each rater. Those share one who are each confirmed low, and linked by flagged pairs."""
        found, is_low = self.agreement, self._humans.below.confirmed
        links = self.judged.flagged & is_low[found.a] & is_low[found.b]
        graph = csr_array((found.overlap[links], (found.a[links], found.b[links])), shape=(len(is_low),) * 2)
        groups: Ints = connected_components(graph, directed=False)[1]
        return groups

    @cached_property
    def _with_others(self) -> Floats:
        """Pairs × 2: each of the two's mean score in their other pairs; NaN if they have none."""
        found, score = self.agreement, self.judged.score
        raters, size = np.concatenate([found.a, found.b]), len(self.basis.sheet.raters)
        weight = np.tile(np.where(score.defined, found.overlap, 0), 2)
        weighted = weight * np.tile(np.nan_to_num(score.value), 2)
        total, total_weight = sums(raters, weighted, size)[raters], sums(raters, weight, size)[raters]
        return ratio(total - weighted, total_weight - weight).reshape(2, -1).T

    def last_time(self, index: int) -> int:
        return min(map(self._humans.last_time, self.members(index)))

    def n_labels(self, index: int) -> int:
        return sum(map(self._humans.n_labels, self.members(index)))

    def items_filter(self, index: int) -> dict[str, str]:
        return dict(zip("ab", self.subject(index), strict=True))

    def flags(self) -> list[Flag]:
        return [self.flag(index) for index in self.published[self.judged.flagged[self.published]].tolist()]

    def packed_rows(self) -> Iterator[tuple[Any, ...]]:
        """As `Pair` unpacks them. They come straight from the arrays, since objects would take longer than scoring."""
        found, judged, which = stats.take(self.agreement, self.published), self.judged, self.published
        names = np.array([rater.name for rater in self.basis.sheet.raters], dtype=object)
        reasons = np.full(len(which), None)
        for row in np.flatnonzero(judged.status[which] == "insufficient").tolist():
            reasons[row] = self.verdict(int(which[row])).reason
        columns = [names[found.a], names[found.b], judged.status[which], judged.threshold[which], reasons]
        columns += [found.overlap, found.observed_agreement, found.expected_agreement]
        for score in (getattr(found, name) for name in COEFFICIENTS):
            columns += [score.value, score.se, *score.interval(), score.reason]
        columns.append(np.full(len(which), self.judged_by, dtype=object))
        return zip(*(column.tolist() for column in columns), strict=True)
