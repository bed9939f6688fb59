"""What the project, pairs, categories, raters and models have in common: scores, statuses and flags."""

from abc import ABC, abstractmethod
from typing import ClassVar, cast

import numpy as np

from kappawatch.domain.policy import SubjectKind
from kappawatch.scoring.labels import runs
from kappawatch.scoring.labels.question import UNKNOWN_TIME
from kappawatch.scoring.labels.windows import WindowLabels
from kappawatch.scoring.messages import project as messages
from kappawatch.scoring.messages import reasons
from kappawatch.scoring.messages.facts import JudgedScore
from kappawatch.scoring.messages.overlap import settled_by
from kappawatch.scoring.messages.reasons import Reason
from kappawatch.scoring.messages.wording import joined
from kappawatch.scoring.results import CoefficientName, Flag, Verdict
from kappawatch.scoring.verdicts import evidence, settling
from kappawatch.scoring.verdicts.evidence import Statuses
from kappawatch.stats.arrays import Floats, Ints
from kappawatch.stats.caching import cached_property


class Subjects(ABC):
    """The subjects of one kind in one window, each known by its index. Nothing is computed until it is asked for."""

    kind: ClassVar[SubjectKind]
    against_gold: ClassVar[bool] = False
    needs_all_labels: ClassVar[bool] = False  # even in the recent window, so its verdicts wait for a whole pass

    def __init__(self, window: WindowLabels) -> None:
        self.window = window
        self.scored = window.scored
        self.source = window.source
        self.policy = window.policy

    @property
    @abstractmethod
    def statuses(self) -> Statuses: ...

    @property
    @abstractmethod
    def judged_by(self) -> CoefficientName:
        """The coefficient that the statuses rest on."""

    @abstractmethod
    def names_of(self, index: int) -> list[str]:
        """Return the names by which flags and alerts know a subject."""

    @abstractmethod
    def find(self, names: list[str]) -> int | None:
        """Return the index of the subject with these names, or None."""

    @abstractmethod
    def describe(self, index: int) -> str:
        """Return a judged subject's score, interval, threshold and number of items, in a sentence."""

    @abstractmethod
    def advise(self, index: int) -> str:
        """Return a flagged subject's likely cause and next step."""

    @abstractmethod
    def items_filter(self, index: int) -> dict[str, str]:
        """Return the parameters that list a subject's disagreeing items."""

    def items_needed(self) -> Ints:
        """Return the codes of the items that the recent verdicts rest on. By default those are the project's."""
        return self.window.pairable.item

    def locate(self, names: list[str]) -> tuple["Subjects", int | None]:
        """Return subjects that hold the one with these names if it can be judged at all, and its index or None."""
        return self, self.find(names)

    def last_time(self, index: int) -> int:
        """Return when a subject's window last got a label, in microseconds."""
        timed = self.scored.timed_items
        return int(self.source.item_time[timed[-1]]) if len(timed) else UNKNOWN_TIME

    def n_labels(self, index: int) -> int:
        """Return how many labels a subject has had to be judged by, in either window."""
        return len(self.scored.pairable)

    def why_untested(self, index: int) -> str | None:
        """Return a sentence on how the latest items lift a subject's score without testing it, or None."""
        run = runs.one_answer_only(self.scored)
        return messages.one_answer_lately(run.n_items, run.answer) if run else None

    def threshold(self, index: int) -> float:
        return float(self.statuses.threshold[index])

    def judged_score(self, index: int) -> JudgedScore:
        statuses = self.statuses
        return JudgedScore(
            self.judged_by, statuses.score[index], self.threshold(index), statuses[index], self.window.is_recent
        )

    def reason(self, index: int) -> Reason | None:
        """Return why a subject is `insufficient`, or None if it has been judged."""
        if self.statuses[index] != "insufficient":
            return None
        return self.scored.why_no_verdict or self._own_reason(index)

    def _own_reason(self, index: int) -> Reason:
        """Return why this subject cannot be judged, where others might be."""
        if self.window.is_recent and len(self.scored.pairable) and not len(self.scored.timed_items):
            return reasons.NO_TIMES
        return reasons.too_few_items(self.statuses.score[index], self.policy.min_overlap)

    def items_to_settle(self, index: int) -> int | None:
        """Return about how many more shared items would judge a subject or confirm it, or None if more would not."""
        more = self._items_to_settle[index]
        if np.isnan(more):
            return None
        reason = self.reason(index)
        return None if reason and reason.code not in ("too_few_items", "too_few_labels") else int(more)

    @cached_property
    def _items_to_settle(self) -> Floats:
        return settling.more_items(self.statuses, self._items_to_judge, self._items_to_confirm, self._most_items)

    @property
    def _most_items(self) -> float:
        """How many items a subject's window can come to hold."""
        return self.window.size if self.window.is_recent else np.inf

    def _items_to_judge(self) -> Floats:
        """Return the items in all on which each subject could be judged."""
        return np.full(len(self.statuses.status), float(self.policy.min_overlap))

    def _items_to_confirm(self) -> Floats:
        """Return the items in all on which each subject's score would be confirmed, or NaN if on none."""
        return self._items_to_reach(settling.clearance(self.statuses.score, self.statuses.threshold))

    def _items_to_reach(self, clearance: Floats) -> Floats:
        return settling.items_in_all(self.statuses.score.n, clearance, self.statuses.z, is_recent=self.window.is_recent)

    def verdict(self, index: int) -> Verdict:
        reason = self.reason(index)
        text = reason.text if reason else None
        more = self.items_to_settle(index)
        return Verdict(status=self.statuses[index], threshold=self.threshold(index), reason=text, items_to_settle=more)

    def flag(self, index: int) -> Flag:
        """Return the flag of a subject that is `low` or `confirmed`."""
        score = self.statuses.score[index]
        low, high = score.interval()
        more = self.items_to_settle(index)
        return Flag(
            kind=self.kind,
            subject=self.names_of(index),
            question=self.source.question.name,
            window=self.window.name,
            against_gold=self.against_gold,
            status="confirmed" if self.statuses[index] == "confirmed" else "low",
            score=cast(float, score.value),
            low=low,
            high=high,
            threshold=self.threshold(index),
            n_items=score.n,
            message=joined(self.describe(index), settled_by(more), self.advise(index)),
            items_to_settle=more,
        )

    def flags(self) -> list[Flag]:
        return [self.flag(index) for index in np.flatnonzero(self.statuses.flagged).tolist()]

    def current_flags(self) -> list[Flag]:
        """Return `flags`, as of the last whole pass if they need all labels."""
        if not self.needs_all_labels:
            return self.flags()
        # Copies, since each is yet to be given its alert.
        return [flag.model_copy() for flag in self.window.all_time(("flags", type(self)), self.flags)]

    def _looks(self, n_items: Ints) -> Floats:
        """Return the looks at scores that rest on this many items now, and whose window is the project's."""
        if self.window.is_recent:
            seen = self.window.all_time("items seen", lambda: len(self.scored.timed_items))
            return evidence.looks_at_recent(seen, self.window.size)
        return evidence.looks_at_all(n_items)

    def _shown(self, rater: int) -> str:
        return self.source.raters[rater].shown
