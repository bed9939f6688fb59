"""The human labels that the scores rest on."""

from dataclasses import dataclass, replace

import numpy as np

from kappawatch import stats
from kappawatch.scoring.kinds.categorical import codes
from kappawatch.scoring.kinds.categorical.coding import Coding
from kappawatch.scoring.labels.question import Sheet
from kappawatch.stats.arrays import Bools, Ints, run_bounds
from kappawatch.stats.caching import cached_property

_SLIPS = 0.05  # the share of tie-breaks that may be out of pattern
_STRETCHES, _STRETCH_ITEMS = 20, 200

_TIE_BREAKS = "Extra raters are evidently called in only when the first two disagree, which would inflate every score"
_UNKNOWN_ORDER = (
    f"{_TIE_BREAKS}, and the labels do not say which came first. Send labeled_at, mark the tie-breaks as "
    "adjudication, exclude the tie-breaker, or set score_first."
)
_UNDECLARED = (
    "The values are numbers, which may be codes or points on a rating scale, and the verdicts differ. Declare the "
    "question's scale as nominal, ordinal, interval or ratio."
)


@dataclass(frozen=True)
class Selection:
    """Some of a sheet's human labels. `ratings` holds the pairable ones, coded by the categories that they use."""

    sheet: Sheet
    mask: Bools  # over the sheet's labels; single ones included
    pairable: Bools
    coding: Coding
    ratings: stats.Ratings
    note: str | None = None  # how the labels were chosen
    unfit: str | None = None  # why their design allows no verdict

    @classmethod
    def of(cls, sheet: Sheet, mask: Bools, note: str | None = None, unfit: str | None = None) -> "Selection":
        everything = sheet.ratings
        pairable = mask & (np.bincount(everything.item[mask], minlength=len(sheet.item_ids)) > 1)[everything.item]
        ratings = everything.where(pairable)
        used = np.bincount(ratings.category, minlength=ratings.n_categories) > 0
        return cls(sheet, mask, pairable, sheet.coding.narrowed(used), sheet.coding.recoded(ratings, used), note, unfit)

    @cached_property
    def time(self) -> Ints:
        """Of each label in `ratings`."""
        return self.sheet.time if self.ratings is self.sheet.ratings else self.sheet.time[self.pairable]

    @cached_property
    def withheld(self) -> str | None:
        """Why no subject gets a verdict, if so."""
        if self.foreign_codes:
            return self.foreign_codes.message
        return _UNDECLARED if self.coding.may_be_a_rating_scale else self.unfit

    @cached_property
    def foreign_codes(self) -> codes.ForeignCodes | None:
        return codes.among_humans(self.sheet, self.ratings, self.coding)

    @cached_property
    def foreign_outsiders(self) -> dict[int, codes.ForeignCodes]:
        """By rater code: the models and gold raters whose codes are not the humans'."""
        return codes.of_outsiders(self.sheet, self.mask)

    @cached_property
    def is_team_of_two(self) -> bool:
        """A visitor's few labels make no third rater."""
        counts = np.sort(np.bincount(self.ratings.rater, minlength=3))
        return bool(counts[-2] > 0 and counts[:-2].sum() < min(self.sheet.policy.min_overlap, counts[-2] / 5))

    @cached_property
    def disputes(self) -> stats.Disputes:
        """Coded like the whole sheet."""
        return stats.Disputes.of(self.sheet.ratings.where(self.pairable), self.sheet.coding.scale)

    @cached_property
    def gold_on_disputes(self) -> bool:
        """Whether gold falls on disputed items more often than chance explains."""
        items = self.sheet.ratings.item[self.sheet.by_role("gold")]
        return bool(len(items)) and self.disputes.overrepresented_in(items)

    @cached_property
    def models_on_disputes(self) -> Bools:
        """By rater code: the models that label only where the humans disagree, so that they cannot score well."""
        found, ratings = self.sheet.has_role("model"), self.sheet.ratings
        for code in np.flatnonzero(found):
            found[code] = self.disputes.alone_in(ratings.item[ratings.rater == code])
        return found

    def without(self, raters: list[int]) -> "Selection":
        return Selection.of(self.sheet, self.mask & ~np.isin(self.sheet.ratings.rater, raters), self.note, self.unfit)


def select(sheet: Sheet, chosen: Bools | None = None) -> Selection:
    """The chosen labels, by default those of the humans who are not excluded, less rulings and tie-breaks."""
    mask = sheet.votes if chosen is None else chosen & ~sheet.rulings
    first = sheet.policy.score_first
    if isinstance(first, int):
        time = np.abs(sheet.time[mask])
        order = time if sheet.arrival is None else np.argsort(np.lexsort((sheet.arrival[mask], time)))
        note = f"Only each item's first {first} labels are scored, as score_first asks."
        return Selection.of(sheet, _first(sheet, mask, order, first), note)

    everyone = Selection.of(sheet, mask)
    sizes = everyone.ratings.by_item().size
    if first == "all" or not (np.any(sizes == 2) and np.any(sizes > 2)):
        return everyone
    by_pattern = stats.tie_breaks_by_pattern(everyone.ratings)
    if (by_pattern or _tie_breaks_by_order(everyone)) and _order_is_known(everyone):
        note = f"{_TIE_BREAKS}. So only each item's first two labels are scored; the setting score_first changes that."
        return Selection.of(sheet, _first(sheet, mask, np.abs(sheet.time[mask]), 2), note)
    return replace(everyone, unfit=_UNKNOWN_ORDER) if by_pattern else everyone


def _tie_breaks_by_order(labels: Selection) -> bool:
    """Over all items, or in any stretch of them: a calibration round that everyone labels must not hide the rest."""
    items, item, order = labels.ratings.by_item().code, labels.ratings.item, np.abs(labels.time)
    n_stretches = min(len(items) // _STRETCH_ITEMS, _STRETCHES)
    stretches = [items, *(np.array_split(items, n_stretches) if n_stretches > 1 else [])]
    masks = ((item >= stretch[0]) & (item <= stretch[-1]) for stretch in stretches)
    return any(stats.tie_breaks_by_order(labels.ratings.where(mask), order[mask]) for mask in masks)


def _first(sheet: Sheet, mask: Bools, order: Ints, n: int) -> Bools:
    first = mask.copy()
    first[mask] = stats.first_labels(sheet.ratings.where(mask), order, n)
    return first


def _order_is_known(labels: Selection) -> bool:
    """Whether third labels came after second ones. Uploads may arrive in any order, so theirs must fit the pattern."""
    order = np.lexsort((np.abs(labels.time), labels.ratings.item))
    time, category = labels.time[order], labels.ratings.category[order]
    bounds = run_bounds(labels.ratings.item[order])
    first = bounds[:-1][np.diff(bounds) > 2]
    doubtful = (time[first + 1] == time[first + 2]) | ((time[first + 2] < 0) & (category[first] == category[first + 1]))
    return bool(doubtful.mean() <= _SLIPS)
