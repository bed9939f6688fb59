"""The human labels that the scores rest on."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from kappawatch import stats
from kappawatch.scoring.kinds.base import LabelSet
from kappawatch.scoring.kinds.measurements import AnswerClash, ClashingUnits
from kappawatch.scoring.labels.precedents import Precedents
from kappawatch.scoring.labels.question import UNKNOWN_TIME, QuestionLabels
from kappawatch.scoring.messages import project as messages
from kappawatch.scoring.messages import reasons
from kappawatch.scoring.messages.facts import Outliers
from kappawatch.scoring.messages.reasons import Reason
from kappawatch.stats.arrays import Bools, Ints, run_bounds
from kappawatch.stats.caching import cached_property
from kappawatch.store.projects.raters import Rater

_SLIPS = 0.05  # the share of tie-breaks that may be out of pattern
_MOST_PERIODS = 20  # that are searched for tie-breaks
_ITEMS_A_PERIOD = 200
_VISITORS_SHARE = 5  # a third rater has at least a fifth as many labels as the second


class ForeignCodes(NamedTuple):
    """Raters who cannot be compared with the others, because they write the categories or units differently."""

    raters: list[Rater]
    reason: Reason


@dataclass(frozen=True)
class ScoredLabels:
    """Those of a question's labels that count."""

    source: QuestionLabels
    mask: Bools  # single labels included
    is_pairable: Bools  # a mask of those on items that have two or more
    pairable: LabelSet  # the same, narrowed to the answers that they give
    note: str | None = None  # how the labels were chosen
    design_fault: Reason | None = None  # in how the items were handed out
    leaves_out_tie_breaks: bool = False

    @classmethod
    def of(
        cls, source: QuestionLabels, mask: Bools, note: str | None = None, design_fault: Reason | None = None
    ) -> "ScoredLabels":
        item = source.all.item
        has_two = np.bincount(item[mask], minlength=source.n_items) > 1
        is_pairable = mask & has_two[item]
        return cls(source, mask, is_pairable, source.all.where(is_pairable).narrowed(), note, design_fault)

    def without(self, raters: list[int]) -> "ScoredLabels":
        """Return the labels that would count without these raters."""
        mask = self.mask & ~np.isin(self.source.all.rater, raters)
        return ScoredLabels.of(self.source, mask, self.note, self.design_fault)

    @cached_property
    def made_at(self) -> Ints:
        """When each pairable label was made, or UNKNOWN_TIME."""
        made_at = self.source.made_at
        return made_at if len(self.pairable) == len(made_at) else made_at[self.is_pairable]

    @cached_property
    def timed_items(self) -> Ints:
        """The codes of the pairable items that have a time, oldest first."""
        codes = self.pairable.pairable_items
        is_timed: Bools = self.source.item_time[codes] != UNKNOWN_TIME
        return codes[is_timed]

    @property
    def has_enough_items(self) -> bool:
        """Whether there are enough pairable items to judge the project."""
        return len(self.pairable.pairable_items) >= self.source.policy.min_overlap

    @cached_property
    def is_team_of_two(self) -> bool:
        """Whether two raters gave the labels. A visitor's few make no third rater."""
        if self.source.precedents:
            return self.source.precedents.is_team_of_two
        *others, second, _ = np.sort(np.bincount(self.pairable.rater, minlength=3)).tolist()
        return bool(sum(others) < min(self.source.policy.min_overlap, second / _VISITORS_SHARE))

    @cached_property
    def category_counts(self) -> dict[str, int]:
        """How many labels choose each of the question's categories, those on single items included."""
        categories = self.source.all.where(self.mask).categories
        return dict(zip(categories.names, categories.counts().tolist(), strict=True))

    @cached_property
    def why_no_verdict(self) -> Reason | None:
        """Why no subject at all can be judged, or None."""
        if self.source.precedents:
            return self.source.precedents.why_no_verdict
        if self.foreign_codes:
            return self.foreign_codes.reason
        if self.pairable.diagnostics.needs_a_scale:
            return reasons.UNDECLARED_SCALE
        return self.design_fault

    def outliers(self, *, known: bool = False) -> Outliers | None:
        """Return the values that distort the scores, or None. Those that are `known` are harder to forget."""
        return self.pairable.diagnostics.outliers(known=known) if self.has_enough_items else None

    @cached_property
    def foreign_codes(self) -> ForeignCodes | None:
        """The humans whose codes are not the other humans', or None."""
        found = self.pairable.diagnostics.clashing_codes([rater.name for rater in self.source.raters])
        if not found or self.source.is_anonymous[found.raters].any():
            return None
        return self._with_reason(found)

    @cached_property
    def foreign_outsiders(self) -> dict[int, ForeignCodes]:
        """A mask of the models and gold raters whose codes are not the humans'."""
        source = self.source
        codes = np.flatnonzero(source.has_role("model") | source.has_role("gold")).tolist()
        found = source.all.diagnostics.clashing_codes_of({code: source.raters[code].name for code in codes}, self.mask)
        return {code: self._with_reason(clash) for code, clash in found.items()}

    def _with_reason(self, clash: AnswerClash) -> ForeignCodes:
        raters = [self.source.raters[code] for code in clash.raters]
        roles = [rater.role for rater in raters]
        if isinstance(clash, ClashingUnits):
            return ForeignCodes(raters, reasons.clashing_units(roles, clash.factor))
        return ForeignCodes(raters, reasons.clashing_codes(roles, clash.theirs, clash.usual))

    @cached_property
    def disputes(self) -> stats.Disputes:
        """How disputed each pairable item is, with answers coded as in all of the question's labels."""
        return self.source.all.where(self.is_pairable).disputes()

    @cached_property
    def gold_on_disputes(self) -> bool:
        """Whether gold falls on disputed items more often than chance explains."""
        if self.source.precedents:
            return self.source.precedents.gold_on_disputes
        items = self.source.all.item[self.source.by_role("gold")]
        return bool(len(items)) and self.disputes.overrepresented_in(items)

    @cached_property
    def models_on_disputes(self) -> Bools:
        """A mask of the models that label only where the humans disagree, so that they cannot score well."""
        labels = self.source.all
        found = self.source.has_role("model")
        for code in np.flatnonzero(found):
            found[code] = self.disputes.alone_in(labels.item[labels.rater == code])
        return found


def select(source: QuestionLabels, chosen: Bools | None = None) -> ScoredLabels:
    """Return the chosen labels, by default those of the humans who are not excluded, less rulings and tie-breaks."""
    mask = source.votes if chosen is None else chosen & ~source.rulings
    score_first = source.policy.score_first
    if isinstance(score_first, int):
        time = source.time[mask]
        order = time if source.arrival is None else np.argsort(np.lexsort((source.arrival[mask], time)))
        first = _first_labels(source, mask, order, score_first)
        return ScoredLabels.of(source, first, messages.only_first_labels(score_first))

    if source.precedents:
        return (
            _without_tie_breaks(source, mask)
            if source.precedents.leaves_out_tie_breaks
            else ScoredLabels.of(source, mask)
        )

    everyone = ScoredLabels.of(source, mask)
    sizes = everyone.pairable.labels_per_pairable_item
    some_have_extra_labels = np.any(sizes == 2) and np.any(sizes > 2)
    if score_first == "all" or not some_have_extra_labels:
        return everyone
    by_pattern = everyone.pairable.shows_tie_breaks()
    has_tie_breaks = by_pattern or _has_tie_breaks_by_order(everyone)
    if has_tie_breaks and _order_is_known(everyone):
        return _without_tie_breaks(source, mask)
    if by_pattern:
        return replace(everyone, design_fault=reasons.UNORDERED_TIE_BREAKS)
    return everyone


def precedents_of(scored: ScoredLabels) -> Precedents:
    """Return what these labels, which must be all of their question's, decide for any excerpt of them."""
    source = scored.source
    witnesses = scored.pairable.landmark_items()
    if not scored.pairable.categories.are_continuous:  # a category may be known only from labels that are not scored
        witnesses = np.union1d(witnesses, source.all.landmark_items())
    return Precedents(
        witnesses=source.item_ids[witnesses].tolist(),
        first_raw_values=source.first_raw_values,
        is_second_round=source.is_second_round,
        rulings=source.places_of(np.flatnonzero(source.rulings)),
        last_time=int(source.time.max(initial=UNKNOWN_TIME)),
        leaves_out_tie_breaks=scored.leaves_out_tie_breaks,
        why_no_verdict=scored.why_no_verdict,
        is_team_of_two=scored.is_team_of_two,
        gold_on_disputes=scored.gold_on_disputes,
    )


def _without_tie_breaks(source: QuestionLabels, mask: Bools) -> ScoredLabels:
    first = _first_labels(source, mask, source.time[mask], 2)
    return replace(ScoredLabels.of(source, first, messages.TIE_BREAKS_LEFT_OUT), leaves_out_tie_breaks=True)


def _has_tie_breaks_by_order(scored: ScoredLabels) -> bool:
    """Return whether third labels follow disagreements, on all items or in any period.

    A calibration round that everyone labels must not hide the rest.
    """
    labels = scored.pairable
    items = labels.pairable_items
    time = scored.source.time[scored.is_pairable]
    n_periods = min(len(items) // _ITEMS_A_PERIOD, _MOST_PERIODS)
    periods = np.array_split(items, n_periods) if n_periods > 1 else []
    masks = ((labels.item >= period[0]) & (labels.item <= period[-1]) for period in (items, *periods))
    return any(labels.where(mask).shows_tie_breaks_in(time[mask]) for mask in masks)


def _first_labels(source: QuestionLabels, mask: Bools, order: Ints, n: int) -> Bools:
    """Return a mask of each item's first `n` labels among those in `mask`."""
    first = mask.copy()
    first[mask] = source.all.where(mask).first_on_each_item(order, n)
    return first


def _order_is_known(scored: ScoredLabels) -> bool:
    """Return whether third labels came after second ones. Uploads may arrive in any order, so theirs must fit."""
    labels = scored.pairable
    time = scored.source.time[scored.is_pairable]
    in_bulk = scored.source.in_bulk[scored.is_pairable]
    order = np.lexsort((time, labels.item))
    bounds = run_bounds(labels.item[order])
    starts = bounds[:-1][np.diff(bounds) > 2]
    first, second, third = order[starts], order[starts + 1], order[starts + 2]
    at_once = (time[second] == time[third]) & (in_bulk[second] == in_bulk[third])
    out_of_pattern = in_bulk[third] & ~labels.differ(labels.answer[first], labels.answer[second])
    return bool(np.mean(at_once | out_of_pattern) <= _SLIPS)
