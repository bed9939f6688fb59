"""Decides when a steady trickle of labels has only a question's recent window scored, and scores it.

A process remembers what its last whole pass of a busy question left for that. Forgetting it costs one whole pass.
"""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import NamedTuple
from weakref import WeakKeyDictionary

from sqlalchemy import Connection

from kappawatch.alerting import data_faults, rules
from kappawatch.alerting.notifications import Finding
from kappawatch.alerting.recency import Recency
from kappawatch.jobs.question_inputs import QuestionInputs
from kappawatch.runtime import Runtime
from kappawatch.scoring import publishing
from kappawatch.scoring.labels.facts import UnknownFactError
from kappawatch.scoring.publishing import Publication
from kappawatch.scoring.recent import RecentItems, WindowOutline, find_recent_items
from kappawatch.scoring.verdicts.window import QuestionVerdicts
from kappawatch.store.labels import label_changes
from kappawatch.store.labels.label_changes import LabelPosition
from kappawatch.store.projects.projects import Project
from kappawatch.store.projects.questions import Question
from kappawatch.store.results.recomputes import Freshness

logger = logging.getLogger(__name__)

CHEAP_SECONDS = 0.25  # a whole pass that takes less is made every time
LARGE_BATCH = 1_000  # changes to labels since the last whole pass
_QUIET_TICKS = 1.5  # without a change to the question
_IDLE_TICKS = 3  # without a recompute of the project


@dataclass(frozen=True)
class Baseline:
    """What a whole pass leaves for the recent passes that follow it."""

    items: RecentItems
    outline: WindowOutline
    faults: list[list[str]]  # the subjects of those that its items show
    position: LabelPosition
    circumstances: str  # a digest of all inputs but the labels
    ends_at: datetime  # the first tick after this makes a whole pass
    label_stamp: str | None
    changed_at: datetime  # when that stamp was first seen


class RecentPass(NamedTuple):
    publication: Publication
    outcome: rules.AlertOutcome  # which leaves every alert as it is


_BASELINES: WeakKeyDictionary[Runtime, dict[int, Baseline]] = WeakKeyDictionary()  # by question id


class Trickle:
    """The recent passes of one recompute."""

    def __init__(
        self, runtime: Runtime, snapshot: Connection, project: Project, freshness: Freshness, now: datetime
    ) -> None:
        self._snapshot = snapshot
        self._project = project
        self._now = now
        self._tick = timedelta(seconds=runtime.settings.recompute_seconds)
        self._max_lag = timedelta(seconds=runtime.settings.max_lag_seconds)
        self._baselines = _BASELINES.setdefault(runtime, {})
        self._next_baselines: dict[int, Baseline] = {}
        self._quiet: set[int] = set()  # question ids
        last_took = timedelta(seconds=freshness.seconds or 0)
        last_start = freshness.recomputed_at
        self._was_idle = last_start is None or now - last_start - last_took > _IDLE_TICKS * self._tick

    def score(self, question: Question, inputs: QuestionInputs, open_alerts: Sequence[Finding]) -> RecentPass | None:
        """Return the question's recent pass, or None if it is time for a whole one."""
        baseline = self._baselines.pop(question.id, None)
        if baseline is None or self._was_idle or self._now > baseline.ends_at:
            return None
        if baseline.circumstances != inputs.circumstances(question, open_alerts):
            return None
        if (stamp := inputs.label_stamp(question)) != baseline.label_stamp:
            baseline = replace(baseline, label_stamp=stamp, changed_at=self._now)
        if self._now - baseline.changed_at > _QUIET_TICKS * self._tick:
            self._quiet.add(question.id)
            return None
        changed_items = label_changes.items_since(self._snapshot, question.id, baseline.position, LARGE_BATCH)
        if changed_items is None:
            return None
        verdicts = baseline.items.judge(self._snapshot, self._project, changed_items)
        try:
            found = self._unless_alerts_move(baseline, verdicts, open_alerts)
        except UnknownFactError:
            return None
        if found:
            self._next_baselines[question.id] = baseline
        return found

    def _unless_alerts_move(
        self, baseline: Baseline, verdicts: QuestionVerdicts, open_alerts: Sequence[Finding]
    ) -> RecentPass | None:
        if not baseline.outline.is_kept_in(baseline.items.outline(verdicts["recent"])):
            return None
        if self._faults(verdicts, open_alerts) != baseline.faults:
            return None
        outcome = rules.AlertOutcome()
        if rules.recent_window_moves_alerts(outcome, self._project.slug, verdicts, open_alerts, Recency(self._now)):
            return None
        return RecentPass(publishing.prepare_recent(self._snapshot, verdicts["recent"], self._now), outcome)

    def follow_whole_pass(
        self,
        verdicts: QuestionVerdicts,
        publication: Publication,
        inputs: QuestionInputs,
        open_alerts: Sequence[Finding],
        seconds: float,
    ) -> None:
        """Prepare for recent passes, if the question is busy and its whole pass, of so many `seconds`, not cheap."""
        question = verdicts["all"].source.question
        if self._was_idle or question.id in self._quiet:
            return
        if seconds < CHEAP_SECONDS or self._max_lag < 2 * self._tick:
            return
        found = find_recent_items(self._snapshot, self._project, verdicts["recent"], publication, self._now)
        if found is None:
            logger.debug("The recent window of question %d needs too many of its labels", question.id)
            return
        items, on_items = found
        self._next_baselines[question.id] = Baseline(
            items=items,
            outline=items.outline(on_items["recent"]),
            faults=self._faults(on_items, open_alerts),
            position=label_changes.position(self._snapshot, question.id),
            circumstances=inputs.circumstances(question, open_alerts),
            ends_at=self._now + self._max_lag - self._tick,
            label_stamp=inputs.label_stamp(question),
            changed_at=self._now,
        )

    def remember(self) -> None:
        """Keep the baselines. Call it only once the results that they stand on are published."""
        self._baselines.update(self._next_baselines)
        for question_id, baseline in list(self._baselines.items()):
            if self._now > baseline.ends_at:
                self._baselines.pop(question_id, None)

    def _faults(self, verdicts: QuestionVerdicts, open_alerts: Sequence[Finding]) -> list[list[str]]:
        open_faults = [alert.subject[0] for alert in open_alerts if alert.kind == "fault"]
        found = data_faults.find(self._project.slug, verdicts["recent"].scored, open_faults, Recency(self._now))
        return [fault.subject for fault in found]
