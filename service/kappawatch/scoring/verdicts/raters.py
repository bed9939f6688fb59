"""What raters as subjects have in common, whoever they are compared with."""

from abc import abstractmethod
from collections.abc import Mapping
from typing import ClassVar

import numpy as np

from kappawatch import stats
from kappawatch.scoring.kinds.base import LabelSet
from kappawatch.scoring.kinds.extras import Offsets
from kappawatch.scoring.kinds.measurements import Habits, PanelMeasurements, RaterMeasurements
from kappawatch.scoring.labels import windows
from kappawatch.scoring.labels.question import UNKNOWN_TIME
from kappawatch.scoring.messages import raters as messages
from kappawatch.scoring.messages.wording import joined
from kappawatch.scoring.results import Coefficient, Habit, Leaning, Mistake
from kappawatch.scoring.verdicts import evidence, leanings
from kappawatch.scoring.verdicts.evidence import Statuses
from kappawatch.scoring.verdicts.subjects import Subjects
from kappawatch.stats.arrays import Bools, Floats, Ints
from kappawatch.stats.caching import cached_property

_HABITS = 3


class RaterSubjects(Subjects):
    """Indexed by rater code."""

    reference: ClassVar[messages.Reference]

    @property
    @abstractmethod
    def labels(self) -> LabelSet:
        """The subjects' labels that can be compared, in either window."""

    @property
    @abstractmethod
    def time(self) -> Ints:
        """Return when each of `labels` came to count, or UNKNOWN_TIME."""

    @property
    @abstractmethod
    def measurements(self) -> RaterMeasurements | PanelMeasurements: ...

    @property
    def panel(self) -> LabelSet | None:
        """The labels that they are compared with, or None if those are each other's."""
        return None

    @cached_property
    def _recent_windows(self) -> windows.RaterWindows:
        return windows.of_raters(self.labels, self.time, self.window.size)

    @property
    def focus(self) -> Bools | None:
        """A mask of those of `labels` that are in their rater's window, or None for all."""
        return self._recent_windows.mask if self.window.is_recent else None

    @property
    def _in_window(self) -> Bools:
        """The same, always as a mask."""
        return np.ones(len(self.labels), dtype=bool) if self.focus is None else self.focus

    def sides(self, index: int) -> tuple[LabelSet, LabelSet]:
        """Return a rater's own labels in the window, and those that they are compared with."""
        is_own = self.labels.rater == index
        others = self.labels.where(~is_own) if self.panel is None else self.panel
        return self.labels.where(is_own & self._in_window), others

    def items_needed(self) -> Ints:
        return self.labels.item[self._in_window]

    def last_time(self, index: int) -> int:
        # A label enters the window when a second rater reaches its item, which may be long after it was made.
        own = self._recent_windows.mask & (self.labels.rater == index)
        entered = np.maximum(self.time[own], self.source.item_time[self.labels.item[own]])
        return int(np.max(entered, initial=UNKNOWN_TIME))

    def n_labels(self, index: int) -> int:
        return int(np.count_nonzero(self.labels.rater == index))

    def _judge(self, score: stats.Estimates, eligible: Bools) -> Statuses:
        if self.window.is_recent:
            seen = self.window.all_time(("labels seen", type(self)), lambda: self._recent_windows.seen)
            looks = evidence.looks_at_recent(seen, self.window.size)
        else:
            looks = evidence.looks_at_all(score.n)
        eligible = eligible & (score.n >= self.policy.min_overlap) & ~self.source.is_anonymous
        return Statuses.of(self.window, score, self.policy.threshold_of(self.kind), eligible, looks)

    def names_of(self, index: int) -> list[str]:
        return [self.source.raters[index].name]

    def find(self, names: list[str]) -> int | None:
        return self.source.rater_codes.get(names[0])

    def describe(self, index: int) -> str:
        return messages.describe(self._shown(index), self.reference, self.judged_score(index))

    def advise(self, index: int) -> str:
        return joined(self._describe_leaning(index), self._next_step(index))

    def _next_step(self, index: int) -> str:
        if mistake := self.mistakes.get(index):
            return messages.advise_on_mistake(self._shown(index), self.reference, mistake)
        clearest = [*self.overuses.get(index, [])[:1], *self.underuses.get(index, [])[:1]]
        return messages.advise_on_habits(self._shown(index), self.reference, clearest)

    def items_filter(self, index: int) -> dict[str, str]:
        only = {"rater": self.source.raters[index].name}
        if self.against_gold:
            only["against_gold"] = "true"
        if mistake := self.mistakes.get(index):
            only |= mistake.as_filter()
        return only

    @cached_property
    def _offsets(self) -> Offsets | None:
        return self.labels.diagnostics.offsets(self.panel, self.focus) if len(self.labels) else None

    def mean_difference(self, index: int) -> Coefficient | None:
        """Return how much higher a rater rates than those they are compared with, or None without an order."""
        return Coefficient.of_difference(self._offsets.mean_difference[index]) if self._offsets else None

    @cached_property
    def leanings(self) -> dict[int, Leaning]:
        """Which way the harsh and the lenient raters lean, by rater code."""
        if self._offsets is None or self.scored.why_no_verdict:
            return {}
        found = leanings.find(self._offsets, self.policy.min_overlap, among_themselves=self.panel is None)
        return leanings.without_echoes(found, self._leanings_without) if self.panel is None else found

    def _leanings_without(self, codes: list[int]) -> dict[int, Leaning]:
        is_kept = ~np.isin(self.labels.rater, codes)
        focus = None if self.focus is None else self.focus[is_kept]
        offsets = self.labels.where(is_kept).diagnostics.offsets(None, focus)
        return leanings.find(offsets, self.policy.min_overlap, among_themselves=True)

    def _describe_leaning(self, index: int) -> str | None:
        difference = self.mean_difference(index) if index in self.leanings else None
        return messages.describe_leaning(self._shown(index), self.reference, difference) if difference else None

    @cached_property
    def habits(self) -> Habits:
        return self.labels.diagnostics.habits(self.panel, self.focus)

    @property
    def mistakes(self) -> Mapping[int, Mistake]:
        """Each rater's most frequent disagreement by rater code, where answers recur often enough to have one."""
        return self.habits.mistakes

    @cached_property
    def overuses(self) -> dict[int, list[Habit]]:
        """The categories that each rater clearly uses more than the others do, by rater code."""
        use = self.habits.use
        return {} if use is None else self._clear_habits(use, use.z)

    @cached_property
    def underuses(self) -> dict[int, list[Habit]]:
        """The categories that each rater clearly uses less than the others do, by rater code."""
        use = self.habits.use
        return {} if use is None else self._clear_habits(use, -use.z)

    def _clear_habits(self, use: stats.CategoryUse, strength: Floats) -> dict[int, list[Habit]]:
        """Return by rater code their strongest few habits, of those that chance does not explain."""
        names = self.labels.categories.names
        clear = np.flatnonzero(strength > evidence.z_for(len(names), 1))
        habits: dict[int, list[Habit]] = {}
        for row in clear[np.argsort(-strength[clear])].tolist():
            own = habits.setdefault(int(use.rater[row]), [])
            if len(own) < _HABITS:
                share = use.count[row] / use.n[row]
                others_share = use.expected[row] / use.n[row]
                own.append(Habit(category=names[use.category[row]], share=share, others_share=others_share))
        return habits
