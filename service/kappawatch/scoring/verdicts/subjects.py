"""What the project, pairs, categories, raters and models have in common: scores, statuses and flags."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar, cast

import numpy as np
from numpy.typing import ArrayLike

from kappawatch import stats
from kappawatch.domain.policy import Kind, Policy, Window
from kappawatch.scoring.labels import windows
from kappawatch.scoring.labels.question import Sheet
from kappawatch.scoring.labels.selection import Selection
from kappawatch.scoring.messages import wording
from kappawatch.scoring.results import Coefficient, Flag, Status, Verdict
from kappawatch.scoring.verdicts import evidence
from kappawatch.scoring.verdicts.evidence import Judged
from kappawatch.stats.arrays import Bools
from kappawatch.stats.caching import cached_property

NO_TIMES = "Nothing is recent: labels that come in bulk without labeled_at do not say when they were made."


@dataclass(frozen=True)
class Basis:
    """One window of a selection of labels."""

    labels: Selection
    window: Window = "all"

    @property
    def sheet(self) -> Sheet:
        return self.labels.sheet

    @property
    def policy(self) -> Policy:
        return self.sheet.policy

    @property
    def recent(self) -> bool:
        return self.window == "recent"

    @property
    def size(self) -> int:
        """Of a recent window, which must be large enough to be judged."""
        return max(self.policy.recent_labels, self.policy.min_overlap)

    @cached_property
    def ratings(self) -> stats.Ratings:
        """The pairable labels on the items in the project's window."""
        ratings = self.labels.ratings
        return (
            ratings.where(ratings.item >= windows.first_recent_item(self.labels, self.size)) if self.recent else ratings
        )

    @cached_property
    def n_timed_items(self) -> int:
        return len(windows.timed_items(self.labels))

    def judge(self, score: stats.Estimates, threshold: ArrayLike, enough: Bools, looks: ArrayLike) -> Judged:
        fit = enough & (self.labels.withheld is None)
        return Judged.of(score, threshold, fit, looks, n_questions=self.sheet.n_questions)

    def looks(self, n: ArrayLike, seen: ArrayLike) -> ArrayLike:
        """At a score that rests on `n` items now, of a subject that has had `seen` in all."""
        return evidence.looks_at_recent(seen, self.size) if self.recent else evidence.looks_at_all(n)

    def span(self, n: int, thing: str) -> str:
        return f"{'over the last' if self.recent else 'on'} {wording.counted(n, thing)}"


class Subjects(ABC):
    """The subjects of one kind in one window, each known by its index. Nothing is computed until it is asked for."""

    kind: ClassVar[Kind]
    against_gold: ClassVar[bool] = False

    def __init__(self, basis: Basis) -> None:
        self.basis = basis

    @property
    @abstractmethod
    def judged(self) -> Judged: ...

    @abstractmethod
    def subject(self, index: int) -> list[str]: ...

    @abstractmethod
    def find(self, subject: list[str]) -> int | None: ...

    @abstractmethod
    def describe(self, index: int) -> str:
        """A judged subject's score, interval, threshold and number of items, in a sentence."""

    @abstractmethod
    def advise(self, index: int) -> str:
        """A flagged subject's likely cause and next step."""

    @abstractmethod
    def items_filter(self, index: int) -> dict[str, str]:
        """The parameters that list the disagreeing items."""

    def last_time(self, index: int) -> int:
        """When the subject's window last got a label, in microseconds."""
        timed = windows.timed_items(self.basis.labels)
        return int(self.basis.sheet.item_time[timed[-1]]) if len(timed) else 0

    def n_labels(self, index: int) -> int:
        """How many labels the subject has had to be judged by, in either window."""
        return len(self.basis.labels.ratings)

    def untested(self, index: int) -> str | None:
        """Says so if the latest items lift the subject's score without putting it to the test."""
        run, answer = windows.one_answer_only(self.basis.labels)
        return f"Every label on the last {run:,} shared items is {wording.quoted(answer)}." if run else None

    def status(self, index: int) -> Status:
        return cast(Status, self.judged.status.item(index))

    def threshold(self, index: int) -> float:
        return float(self.judged.threshold[index])

    def verdict(self, index: int) -> Verdict:
        status = self.status(index)
        reason = (self.basis.labels.withheld or self.missing(index)) if status == "insufficient" else None
        return Verdict(status=status, threshold=self.threshold(index), reason=reason)

    def missing(self, index: int) -> str:
        """Why a subject cannot be judged."""
        if self.basis.recent and self.basis.labels.ratings.by_item().n and not self.basis.n_timed_items:
            return NO_TIMES
        return too_few_items(self.judged.score[index], self.basis.policy.min_overlap)

    def flag(self, index: int) -> Flag:
        score = self.judged.score[index]
        low, high = score.interval()
        return Flag(
            kind=self.kind,
            subject=self.subject(index),
            question=self.basis.sheet.question.name,
            window=self.basis.window,
            against_gold=self.against_gold,
            status="confirmed" if self.status(index) == "confirmed" else "low",
            score=cast(float, score.value),
            low=low,
            high=high,
            threshold=self.threshold(index),
            n_items=score.n,
            message=f"{self.describe(index)} {self.advise(index)}",
        )

    def flags(self) -> list[Flag]:
        return [self.flag(index) for index in np.flatnonzero(self.judged.flagged).tolist()]

    def _stands(self, index: int, thing: str = "shared item", *, doubt: str | None = None) -> str:
        """Such as "0.31 (0.17 to 0.45) on 100 shared items, below the threshold of 0.60"."""
        score, threshold = self.judged.score[index], self.threshold(index)
        standing = wording.standing(self.status(index), score, threshold, doubt)
        return f"{wording.with_interval(score, threshold)} {self.basis.span(score.n, thing)}, {standing}"

    def _shown(self, rater: int) -> str:
        return wording.named(self.basis.sheet.raters[rater].shown)


def coefficient(estimate: stats.Estimate) -> Coefficient:
    low, high = estimate.interval()
    return Coefficient(
        value=estimate.value, se=estimate.se, low=low, high=high, band=estimate.band, reason=estimate.reason
    )


def coefficients(estimates: stats.Estimates) -> list[Coefficient]:
    numbers = (np.where(np.isnan(a), None, a).tolist() for a in (estimates.value, estimates.se, *estimates.interval()))  # type: ignore[call-overload]
    return [
        Coefficient(value=value, se=se, low=low, high=high, band=stats.band(value), reason=reason)
        for value, se, low, high, reason in zip(*numbers, estimates.reason, strict=True)
    ]


def too_few_items(score: stats.Estimate, needed: int) -> str:
    """Or, where there are enough, why the score is undefined."""
    if score.n < needed:
        return f"Judging takes {needed:,} shared items, and there {'is' if score.n == 1 else 'are'} {score.n:,}."
    return wording.sentence(score.reason or "the score is undefined")


def as_estimates(score: stats.Estimate) -> stats.Estimates:
    value, se, padded, padded_se = np.array([[score.value], [score.se], [score.padded_value], [score.padded_se]], float)
    return stats.Estimates(value, se, np.array([score.n]), padded, padded_se, np.array([score.reason], dtype=object))
