"""Works out what one snapshot of a project changes in its results and alerts."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime

from sqlalchemy import Connection

from kappawatch.alerting import data_faults, meant_items, rules
from kappawatch.alerting.identity import key_of
from kappawatch.alerting.notifications import Finding
from kappawatch.alerting.recency import Recency
from kappawatch.jobs.question_inputs import QuestionInputs
from kappawatch.jobs.trickle import Trickle
from kappawatch.scoring import publishing
from kappawatch.scoring.labels import attributes
from kappawatch.stats.caching import cached_property
from kappawatch.store import alerts
from kappawatch.store.projects import faults, questions
from kappawatch.store.projects.projects import Project
from kappawatch.store.projects.questions import Question
from kappawatch.store.results.recomputes import ScoredInputs

_ROWS = 30_000  # written in one transaction, unless a single question has more


@dataclass
class RefreshPart:
    """What one transaction publishes: some questions' results, with their alerts."""

    inputs: dict[int, ScoredInputs]  # by question id, of all that is up to date once this part is published
    other_questions: set[str]  # whose alerts stay as they are
    outcome: rules.AlertOutcome = field(default_factory=rules.AlertOutcome)
    publications: list[publishing.Publication] = field(default_factory=list)

    def has_room_for(self, publication: publishing.Publication) -> bool:
        return not self.publications or sum(each.n_rows for each in (*self.publications, publication)) <= _ROWS


class Refresh:
    """Scores the questions whose inputs have changed. All but the largest refreshes have one part."""

    def __init__(self, snapshot: Connection, project: Project, trickle: Trickle, now: datetime) -> None:
        self._snapshot = snapshot
        self._project = project
        self._trickle = trickle
        self._now = now
        self._inputs = QuestionInputs(snapshot, project)
        scorable = [each for each in questions.of_project(snapshot, project.id).values() if not each.unsupported]
        self._names = {question.name for question in scorable}
        self.parts = [RefreshPart({}, set(self._names))]
        self.lagging: list[int] = []  # ids of the questions that had only their recent window scored

        open_alerts = [Finding(**alert.finding) for alert in alerts.open_ones(snapshot, project.id)]
        for question in scorable:
            own = [alert for alert in open_alerts if alert.question == question.name]
            if unchanged := self._inputs.if_unchanged(question, own, now):
                self.parts[-1].inputs[question.id] = unchanged
            elif recent := trickle.score(question, self._inputs, own):
                self._add(question, recent.publication, recent.outcome)
                self.lagging.append(question.id)
            else:
                self._score(question, own)
        stored_faults = faults.of_project(snapshot, project.id, now)
        for part in self.parts:
            part.outcome.add(data_faults.of_stored(project.slug, fault) for fault in stored_faults)

    @cached_property
    def _attributes(self) -> attributes.StoredAttributes:
        return attributes.load(self._snapshot, self._project.id)

    def _score(self, question: Question, before: Sequence[Finding]) -> None:
        """Score a question whole. Its labels are let go on return, so that only one question's are in memory."""
        began = time.monotonic()
        verdicts, publication = publishing.score(self._snapshot, self._project, question, self._now, self._attributes)
        recency = Recency(self._now)

        def decide(open_alerts: Sequence[Finding]) -> rules.AlertOutcome:
            outcome = rules.AlertOutcome()
            rules.decide(outcome, self._project.slug, verdicts, open_alerts, recency)
            return outcome

        outcome = decide(before)
        outcome.items = meant_items.of_alerts(verdicts, outcome.open)
        part = self._add(question, publication, outcome)
        if set(outcome.open) == set(map(key_of, before)):  # otherwise the rules may not have come to rest
            self._trickle.follow_whole_pass(verdicts, publication, self._inputs, before, time.monotonic() - began)
        if len(self._names) == 1:  # every change touches it
            return
        # The rules go by the open alerts too, so the question can rest only once they leave its alerts as they are.
        after = list(outcome.open.values())
        again = outcome if after == before else decide(after)
        if (again.open, again.suppressed) == (outcome.open, outcome.suppressed):
            part.inputs[question.id] = self._inputs.of(question, after, recency.holds_until)

    def _add(self, question: Question, publication: publishing.Publication, outcome: rules.AlertOutcome) -> RefreshPart:
        """Add a question's results and alerts to a part that has room for them, and return that part."""
        if not self.parts[-1].has_room_for(publication):
            self.parts.append(RefreshPart(dict(self.parts[-1].inputs), set(self._names)))
        part = self.parts[-1]
        part.publications.append(publication)
        part.outcome.merge(outcome)
        part.other_questions.remove(question.name)
        return part
