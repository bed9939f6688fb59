"""Closes the alerts of a question that is being deleted."""

from datetime import datetime

from sqlalchemy import Connection

from kappawatch.alerting import lifecycle
from kappawatch.alerting.identity import key_of
from kappawatch.alerting.notifications import Finding
from kappawatch.alerting.rules import AlertOutcome, Ending
from kappawatch.scoring.messages import alerts as messages
from kappawatch.store import alerts
from kappawatch.store.projects.projects import Project


def close_question(connection: Connection, project: Project, question: str, public_url: str, now: datetime) -> None:
    """Resolve the question's open alerts and announce that. The caller holds the project's `recomputes` row."""
    outcome = AlertOutcome()
    for alert in alerts.open_ones(connection, project.id):
        finding = Finding(**alert.finding)
        if finding.question == question:
            closed = finding.model_copy(update={"message": messages.question_deleted(question, finding.message)})
            outcome.ended[key_of(finding)] = Ending("deleted", closed)
        else:
            outcome.open[alert.key] = finding
    lifecycle.apply(connection, project, outcome, public_url, now)
