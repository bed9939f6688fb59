"""Categories as subjects, each against all the others together."""

from collections.abc import Mapping
from typing import TypeVar

import numpy as np

from kappawatch import stats
from kappawatch.domain import limits
from kappawatch.scoring.kinds.extras import Categories
from kappawatch.scoring.kinds.measurements import CategoryMeasurements, MixUp
from kappawatch.scoring.labels import runs, windows
from kappawatch.scoring.messages import categories as messages
from kappawatch.scoring.messages import reasons
from kappawatch.scoring.messages import regions as region_messages
from kappawatch.scoring.messages.reasons import Reason
from kappawatch.scoring.results import Category, Coefficient, CoefficientName, Mistake, share_fields_of
from kappawatch.scoring.verdicts import evidence
from kappawatch.scoring.verdicts.evidence import Statuses
from kappawatch.scoring.verdicts.subjects import Subjects
from kappawatch.stats.arrays import Bools, Floats, Ints, ratio
from kappawatch.stats.caching import cached_property
from kappawatch.stats.estimates import choose, float_or_none

LABELS_NEEDED = 10
_Fact = TypeVar("_Fact")
# A category's window is far if it is longer than so many of the project's, or than this share of all items.
_FAR_WINDOWS = 50
_FAR_SHARE = 0.15


class CategorySubjects(Subjects):
    """Indexed like `names`, which are the declared categories or else those on pairable items.

    Continuous values are no subjects. Each still has a window, for the list of its items.
    """

    kind = "category"

    @property
    def _categories(self) -> Categories:
        return self.scored.pairable.categories

    @property
    def names(self) -> list[str]:
        return [] if self._categories.are_continuous else self._categories.names

    @cached_property
    def _recent_windows(self) -> windows.CategoryWindows:
        return windows.of_categories(self.scored, self.window.size)

    @property
    def first_item(self) -> Ints:
        """The code of the first item in each category's window."""
        if self.window.is_recent:
            return self._recent_windows.first_item
        return np.zeros(len(self._categories.names), dtype=np.int64)

    @cached_property
    def measurements(self) -> CategoryMeasurements:
        if self._categories.are_continuous:
            return Categories().measure(None)
        found = self._categories.measure(self.first_item if self.window.is_recent else None)
        of_whole_pass = self.window.all_time("category measurements", lambda: found)
        far = self.window.facts.far_categories
        return found if far is None else choose(far, of_whole_pass, found)

    @cached_property
    def far(self) -> Bools:
        """A mask of the categories so rare that their windows are too long to load. They wait for a whole pass."""
        if self._categories.are_continuous:
            return np.zeros(0, dtype=bool)
        size = self.window.size
        n_near = min(_FAR_WINDOWS * size, int(_FAR_SHARE * len(self.scored.timed_items)))
        return self.first_item < windows.first_of_latest_items(self.scored, max(n_near, size))

    def items_needed(self) -> Ints:
        first_item = self.window.first_item
        if not self._categories.are_continuous:
            first_item = int(self.first_item[~self.far].min(initial=first_item))
        return self.scored.timed_items[self.scored.timed_items >= first_item]

    @property
    def judged_by(self) -> CoefficientName:
        return self.measurements.judged_by

    @cached_property
    def _n_labels(self) -> int:
        return self.window.all_time("labels", lambda: int(self.scored.mask.sum()))

    @cached_property
    def _counts(self) -> dict[str, int]:
        """How many of all labels choose each category."""
        return self.window.all_time("category counts", lambda: self.scored.category_counts)

    def _share(self, name: str) -> float:
        return self._counts[name] / max(self._n_labels, 1)

    def _is_rare(self, name: str) -> bool:
        return self._share(name) < self.policy.rare_below

    @cached_property
    def rare(self) -> Bools:
        return np.array([self._is_rare(name) for name in self.names], dtype=bool)

    @cached_property
    def statuses(self) -> Statuses:
        found = self.measurements
        thresholds = np.array(self.policy.thresholds_of_categories(self.names))
        eligible = (found.count >= LABELS_NEEDED) & (found.score.n >= self.policy.min_overlap)
        if self._categories.are_ordered:
            eligible[:] = False
        if self._categories.are_binary:  # a flag would only repeat the project's
            is_stricter = thresholds > self.policy.threshold_of("project")
            eligible &= self.rare | is_stricter | (found.score.value >= thresholds)
        if self.window.is_recent:
            looks = evidence.looks_at_recent(self._seen, np.maximum(found.count, 1))
        else:
            looks = evidence.looks_at_all(found.n_items)
        return Statuses.of(self.window, found.score, thresholds, eligible, looks)

    @property
    def _seen(self) -> Ints:
        """How many labels with a time each category has had."""
        if self._categories.are_continuous:
            return np.zeros(0, dtype=np.int64)
        return self.window.all_time("category labels seen", lambda: self._recent_windows.seen)

    def _items_to_judge(self) -> Floats:
        count = self.measurements.count
        at_this_pace = ratio(LABELS_NEEDED * self.statuses.score.n, count)
        return np.maximum(super()._items_to_judge(), np.where(count < LABELS_NEEDED, at_this_pace, 0))

    def _own_reason(self, index: int) -> Reason:
        if self._categories.are_ordered:
            return reasons.ORDERED_CATEGORIES
        count = int(self.measurements.count[index])
        score = self.statuses.score[index]
        has_enough_items = score.n >= self.policy.min_overlap
        if has_enough_items and count < LABELS_NEEDED:
            return reasons.too_few_labels(count, LABELS_NEEDED)
        if has_enough_items and score.value is not None:
            return reasons.BINARY_CATEGORIES
        return super()._own_reason(index)

    def names_of(self, index: int) -> list[str]:
        return [self.names[index]]

    def find(self, names: list[str]) -> int | None:
        return None if self._categories.are_continuous else self._categories.find(names[0])

    def describe(self, index: int) -> str:
        name = self.names[index]
        return messages.describe(name, self.judged_score(index), share=self._share(name), is_rare=self._is_rare(name))

    def advise(self, index: int) -> str:
        if mistake := self._mistakes.get(index):
            return region_messages.advise_category(mistake)
        specific_agreement = self.measurements.specific_agreement[index]
        if mix_up := self._mix_ups.get(index):
            return messages.advise_on_mix_up(specific_agreement, self.names[mix_up.category], mix_up.n_items)
        return messages.advise(specific_agreement)

    def why_untested(self, index: int) -> str | None:
        run = runs.items_without(self.scored, self._categories.labels_choosing(index))
        return messages.unused_lately(run) if run else super().why_untested(index)

    def items_filter(self, index: int) -> dict[str, str]:
        only = {"category": self.names[index]}
        mistake = self._mistakes.get(index)
        if mistake and mistake.cause:
            only["cause"] = mistake.cause
        if (mix_up := self._mix_ups.get(index)) and only.get("cause", "relabels") == "relabels":
            only["confused_with"] = self.names[mix_up.category]
        return only

    @cached_property
    def _mix_ups(self) -> Mapping[int, MixUp]:
        return self._with_far_categories("mix-ups", self._categories.mix_ups(self.first_item))

    @cached_property
    def _mistakes(self) -> Mapping[int, Mistake]:
        return self._with_far_categories("mistakes", self._categories.commonest_mistakes(self.first_item))

    def _with_far_categories(self, name: str, found: Mapping[int, _Fact]) -> Mapping[int, _Fact]:
        """Return these facts by index, with the last whole pass's for the categories whose windows are not loaded."""
        of_whole_pass = self.window.all_time(name, lambda: found)
        far = self.window.facts.far_categories
        if far is None:
            return found
        near = {index: fact for index, fact in found.items() if not far[index]}
        return near | {index: fact for index, fact in of_whole_pass.items() if far[index]}

    def mix_up_of(self, index: int) -> MixUp | None:
        """Return the category that is chosen in this one's place on most items of its window, or None."""
        return self._mix_ups.get(index) or self._categories.search_mix_up(index, self.first_item)

    def rows(self) -> list[Category]:
        """Return the commonest categories in the scale's order. Continuous values have none."""
        if self.source.all.categories.are_continuous:
            return []
        counts = self._counts
        index_of = {name: index for index, name in enumerate(self.names)}
        known = [name for name, count in counts.items() if count or name in index_of]
        commonest = set(sorted(known, key=counts.__getitem__, reverse=True)[: limits.CATEGORIES])
        scores = Coefficient.of_each(self.measurements.score)
        return [
            self._row(index_of[name], scores[index_of[name]]) if name in index_of else self._unpaired_row(name)
            for name in known
            if name in commonest
        ]

    def _row(self, index: int, score: Coefficient) -> Category:
        found, name = self.measurements, self.names[index]
        is_recent = self.window.is_recent
        mix_up = self._mix_ups.get(index)
        return Category(
            **vars(self.verdict(index)),
            category=name,
            count=int(found.count[index]) if is_recent else self.scored.category_counts[name],
            n_pairable=int(found.count[index]),
            prevalence=float_or_none(found.prevalence[index]) if is_recent else self._share(name),
            rare=self._is_rare(name),
            kappa=score,
            specific_agreement=float_or_none(found.specific_agreement[index]),
            confused_with=self.names[mix_up.category] if mix_up else None,
            cause=self._mistakes[index].cause if index in self._mistakes else None,
            **share_fields_of(found.shares, index),
        )

    def _unpaired_row(self, name: str) -> Category:
        """Return the row of a category that is chosen only on items with one label."""
        (threshold,) = self.policy.thresholds_of_categories([name])
        is_recent = self.window.is_recent
        undefined = Coefficient(reason=stats.Undefined.CATEGORY_NOT_CHOSEN)
        return Category(
            status="insufficient",
            threshold=threshold,
            reason=reasons.too_few_labels(0, LABELS_NEEDED).text,
            category=name,
            count=0 if is_recent else self.scored.category_counts[name],
            n_pairable=0,
            prevalence=None if is_recent else self._share(name),
            rare=self._is_rare(name),
            kappa=undefined,
            specific_agreement=None,
            f1=undefined if self.measurements.shares else None,
            strict_f1=undefined if self.measurements.shares else None,
        )
