"""The recompute job: scores a project's changed questions, and publishes results and alerts in one transaction."""

from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import Connection

from kappawatch.alerting import data_faults, lifecycle, rules
from kappawatch.alerting.coverage import Coverage
from kappawatch.alerting.notifications import Finding
from kappawatch.alerting.recency import Recency
from kappawatch.domain import clock
from kappawatch.jobs.question_inputs import QuestionInputs
from kappawatch.runtime import Runtime
from kappawatch.scoring import publishing
from kappawatch.store import alerts
from kappawatch.store.projects import faults, projects, questions
from kappawatch.store.projects.projects import Project
from kappawatch.store.projects.questions import Question
from kappawatch.store.results import recomputes


def recompute(runtime: Runtime, project_id: int) -> None:
    """Score a project and publish the results, unless it is unchanged, gone, or in the middle of an import."""
    now = clock.now()
    with runtime.database.write() as connection:
        if not recomputes.begin(connection, project_id, now):
            return

    with runtime.database.read() as snapshot:
        project = projects.find_by_id(snapshot, project_id)
        if project is None or (seen := recomputes.freshness(snapshot, project_id, now)).importing:
            return
        refresh = _Refresh(snapshot, project, now)

    flags = (flag for each in refresh.publications for flags in each.flags.values() for flag in flags)
    coverage = Coverage(flags, refresh.outcome)
    public_url = runtime.public_url()
    with runtime.database.write() as connection:
        if recomputes.finish(connection, project_id, project.revision, seen, now):
            recomputes.store_inputs(connection, project_id, refresh.inputs.scored)
            lifecycle.apply(connection, project, refresh.outcome, public_url, now)
            coverage.link(alerts.open_ones(connection, project_id))
            for publication in refresh.publications:
                publication.store(connection, now)


class _Refresh:
    """What one snapshot of a project changes in its results and alerts."""

    def __init__(self, snapshot: Connection, project: Project, now: datetime) -> None:
        self._snapshot = snapshot
        self._project = project
        self._now = now
        self.inputs = QuestionInputs(snapshot, project)
        self.outcome = rules.AlertOutcome()
        self.publications: list[publishing.Publication] = []

        open_alerts = [Finding(**alert.finding) for alert in alerts.open_ones(snapshot, project.id)]
        scorable = [each for each in questions.of_project(snapshot, project.id).values() if not each.unsupported]
        for question in scorable:
            own = [alert for alert in open_alerts if alert.question == question.name]
            if self.inputs.keep_if_unchanged(question, own, now):
                self.outcome.add(own)
            else:
                self._score(question, own, is_alone=len(scorable) == 1)
        stored_faults = faults.of_project(snapshot, project.id, now)
        self.outcome.add(data_faults.of_stored(project.slug, fault) for fault in stored_faults)

    def _score(self, question: Question, before: Sequence[Finding], *, is_alone: bool) -> None:
        """Score a question. Its labels are let go on return, so that only one question's are in memory."""
        verdicts, publication = publishing.score(self._snapshot, self._project, question, self._now)
        self.publications.append(publication)
        recency = Recency(self._now)

        def decide(open_alerts: Sequence[Finding]) -> rules.AlertOutcome:
            outcome = rules.AlertOutcome()
            rules.decide(outcome, self._project.slug, verdicts, open_alerts, recency)
            return outcome

        outcome = decide(before)
        self.outcome.merge(outcome)
        if is_alone:  # every change touches it
            return
        # The rules go by the open alerts too, so the question can rest only once they leave its alerts as they are.
        after = list(outcome.open.values())
        again = outcome if after == before else decide(after)
        if (again.open, again.suppressed) == (outcome.open, outcome.suppressed):
            self.inputs.note(question, after, recency.holds_until)
