"""The project as a subject: all of its human raters together."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from kappawatch import stats
from kappawatch.domain.values import category_name
from kappawatch.scoring.kinds.measurements import ProjectMeasurement
from kappawatch.scoring.messages import faults, reasons
from kappawatch.scoring.messages import project as messages
from kappawatch.scoring.messages import regions as region_messages
from kappawatch.scoring.messages.reasons import Reason
from kappawatch.scoring.results import (
    COEFFICIENTS,
    Coefficient,
    CoefficientName,
    Confusion,
    Mistake,
    Scores,
    Unscored,
    share_fields,
)
from kappawatch.scoring.verdicts.evidence import Statuses
from kappawatch.scoring.verdicts.subjects import Subjects
from kappawatch.stats.caching import cached_property

PROJECT = 0  # the index of the only subject
_UNSCORED_REASONS = 10


class ProjectSubject(Subjects):
    kind = "project"

    @cached_property
    def measurement(self) -> ProjectMeasurement:
        return self.window.pairable.measure_project()

    @property
    def n_items(self) -> int:
        """How many pairable items the window holds."""
        return len(self.window.pairable.pairable_items)

    @property
    def n_raters(self) -> int:
        """How many raters have a label on the window's pairable items."""
        return int(np.count_nonzero(np.bincount(self.window.pairable.rater)))

    @property
    def statuses(self) -> Statuses:
        return self._judgement[1]

    @property
    def judged_by(self) -> CoefficientName:
        return self._judgement[0]

    @cached_property
    def _judgement(self) -> tuple[CoefficientName, Statuses]:
        """The coefficient that decides, and its status.

        A second opinion that gives another status makes the project `low`. It is the score if it alone falls short.
        """
        first_name, second_name = self.measurement.judged_by, self.measurement.second_opinion
        first = self._judge(first_name)
        if second_name is None:
            return first_name, first
        second = self._judge(second_name)
        if second[PROJECT] in (first[PROJECT], "insufficient"):
            return first_name, first
        name, statuses = (first_name, first) if first.flagged[PROJECT] else (second_name, second)
        return name, statuses.changed(np.array([True]), "low")

    def _judge(self, name: CoefficientName) -> Statuses:
        score = stats.Estimates.of_one(self.measurement.coefficients[name])
        n_items = np.array([self.n_items])
        eligible = n_items >= self.policy.min_overlap
        return Statuses.of(self.window, score, self.policy.threshold_of("project"), eligible, self._looks(n_items))

    @cached_property
    def confusions(self) -> list[Confusion]:
        return self.window.pairable.diagnostics.confusions()

    @cached_property
    def _commonest_mistake(self) -> Mistake | None:
        return self.window.pairable.diagnostics.commonest_mistake()

    def names_of(self, index: int) -> list[str]:
        return []

    def find(self, names: list[str]) -> int:
        return PROJECT

    def items_filter(self, index: int) -> dict[str, str]:
        if self._commonest_mistake:
            return self._commonest_mistake.as_filter()
        if split := self._named_confusion:  # the message counts these
            only = {"category": split.a, "confused_with": split.b}
            return only | {"project_window": "true"} if self.window.is_recent else only
        return {}

    def describe(self, index: int) -> str:
        found = self.measurement
        other = found.second_opinion if self.judged_by == found.judged_by else found.judged_by
        reached_by = other if found.straddles(self.threshold(index)) else None
        return messages.describe(self.judged_score(index), reached_by)

    def advise(self, index: int) -> str:
        if self._commonest_mistake:
            return region_messages.advise_project(self._commonest_mistake)
        return messages.advise(self._named_confusion)

    @property
    def _named_confusion(self) -> Confusion | None:
        """The commonest split, except on an ordered scale, where that is a near miss."""
        return self.confusions[0] if self.confusions and not self.scored.pairable.categories.are_ordered else None

    def _own_reason(self, index: int) -> Reason:
        source = self.source
        if source.unscored.total() > len(self.scored.pairable):
            return reasons.unscored_labels(source.unscored)
        reason = super()._own_reason(index)
        return reason.followed_by(messages.edits_left_out(source.n_edited)) if source.n_edited else reason

    def scores(self) -> Scores:
        source, found, pairable = self.source, self.measurement, self.window.pairable
        rater_of_label = pairable.rater if self.window.is_recent else source.all.rater[self.scored.mask]
        reason = self.reason(PROJECT)
        return Scores(
            **vars(self.verdict(PROJECT)),
            **{name: Coefficient.of(found.coefficient(name)) for name in COEFFICIENTS},
            pabak=Coefficient.of(found.coefficient("pabak")),
            reason_code=reason.code if reason else None,
            question=source.question.name,
            window=self.window.name,
            scale=pairable.scale_name,
            weights=pairable.weights,
            n_labels=len(rater_of_label),
            n_items=self.n_items,
            n_single_items=len(rater_of_label) - len(pairable),
            n_raters=int(np.count_nonzero(np.bincount(rater_of_label))),
            **self.window.all_time("left out", self._left_out),
            observed_agreement=found.observed_agreement,
            expected_agreement=found.expected_agreement,
            **share_fields(found.shares),
            min_iou=pairable.min_iou,
            n_regions=found.n_regions,
            intraclass=pairable.diagnostics.intraclass(),
            message=self._message(reason),
            notes=[*self._notes_on_scores(), *self.window.all_time("notes", lambda: list(self._notes_on_labels()))],
        )

    def _left_out(self) -> dict[str, Any]:
        """Return the fields of `Scores` that count the labels which are not scored."""
        source = self.source
        unscored = source.unscored.most_common(_UNSCORED_REASONS)
        return {
            "n_unscored": source.unscored.total(),
            "unscored": [Unscored(reason=cause, count=count) for cause, count in unscored],
            "n_adjudications": source.n_adjudications + int(source.rulings.sum()),
            "n_corrections": source.n_corrections,
        }

    def _message(self, reason: Reason | None) -> str:
        if reason:
            return messages.cannot_be_judged(reason)
        if self.statuses[PROJECT] == "ok":
            return self.describe(PROJECT)
        return self.flag(PROJECT).message

    def _notes_on_scores(self) -> Iterator[str]:
        if outliers := self.window.all_time("outliers", self.scored.outliers):
            yield faults.outliers(outliers)
        yield from self.window.pairable.diagnostics.notes(self.measurement, self.threshold(PROJECT))

    def _notes_on_labels(self) -> Iterator[str]:
        """Yield a note for each way in which labels have been left out."""
        source = self.source
        if self.scored.note:
            yield self.scored.note
        for group in source.question.declaration.merge or []:
            yield messages.scored_as_one([category_name(member) for member in group])
        if source.start:
            yield messages.scoring_starts(source.start.note, source.start.at)
            if n_undated := int(np.count_nonzero(source.in_bulk & self.scored.mask)):
                yield messages.undated_labels_kept(n_undated)
        if source.n_edited:
            yield messages.edits_left_out(source.n_edited)
        if n_rulings := int(source.rulings.sum()):
            yield messages.rulings_left_out(n_rulings)
        if source.n_corrections:
            yield messages.corrections_ignored(source.n_corrections)
        if source.unscored:
            yield reasons.unscored_labels(source.unscored).text
