"""Stores what happens to alerts, and queues each notification in the same transaction."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any, Literal

from sqlalchemy import Connection

from kappawatch.alerting import views
from kappawatch.alerting.notifications import Finding, FirstFigures, Notification
from kappawatch.alerting.rules import AlertOutcome
from kappawatch.domain import clock
from kappawatch.domain.errors import ConflictError, InvalidInputError
from kappawatch.runtime import Runtime
from kappawatch.store import alert_items, alerts, channels, deliveries
from kappawatch.store.alerts import StoredAlert
from kappawatch.store.projects import projects, questions
from kappawatch.store.projects.projects import Project
from kappawatch.store.results import recomputes

_LONGEST_SILENCE = timedelta(days=366)


def apply(connection: Connection, project: Project, outcome: AlertOutcome, public_url: str, now: datetime) -> None:
    """Store the outcome of a recompute, and queue at most two notifications: what resolved, and what started."""
    open_before = {alert.key: alert for alert in alerts.open_ones(connection, project.id)}
    asked = questions.of_project(connection, project.id) if outcome.items else {}

    def store_items(alert: StoredAlert) -> None:
        question = asked.get(alert.finding["question"])
        if question and alert.key in outcome.items:
            # Not `now`, which is before the labels were read.
            alert_items.put(connection, alert.id, question.id, outcome.items[alert.key], clock.now())

    resolved, started = [], []
    for key, alert in open_before.items():
        store_items(alert)
        if key in outcome.relapsed:
            relapsed = _relapse(connection, project, alert, outcome.open[key], now)
            if views.state_of(relapsed, now) != "silenced":
                started.append(relapsed)
        elif key in outcome.open:
            _change(connection, project, alert, finding=outcome.open[key].model_dump(mode="json"))
        else:
            ended = _resolve(connection, project, alert, outcome, now)
            if ended.notified_at:
                resolved.append(ended)

    new = {key: finding for key, finding in outcome.open.items() if key not in open_before}
    silences = alerts.silences(connection, project.id, now) if new else {}
    for key, finding in new.items():
        alert = _start(connection, project, key, finding, silences.get(key), now)
        store_items(alert)
        alert = _note_first_figures(connection, alert, now)
        if alert.notified_at:
            started.append(alert)

    announce(connection, "alert.resolved", project, resolved, public_url, now)
    announce(connection, "alert.firing", project, started, public_url, now)


def announce(
    connection: Connection,
    kind: Literal["alert.firing", "alert.resolved"],
    project: Project,
    about: Sequence[StoredAlert],
    public_url: str,
    now: datetime,
) -> None:
    """Queue one notification of these alerts, unless there are none."""
    if about:
        enqueue(connection, project.id, views.notification(connection, kind, project, about, public_url, now))


def enqueue(connection: Connection, project_id: int, notification: Notification) -> None:
    """Queue the notification for each of the project's channels, in the caller's transaction."""
    body = notification.model_dump(mode="json")
    for channel_id in channels.ids_to_notify(connection, project_id):
        deliveries.add(connection, channel_id, body, notification.timestamp)


def remind(runtime: Runtime, project_id: int) -> None:
    """Announce again the alerts whose silence has run out, or whose reminder is due."""
    public_url = runtime.public_url()
    now = clock.now()
    with runtime.database.write() as connection:
        recomputes.hold(connection, project_id)
        project = projects.find_by_id(connection, project_id)
        if project is None:
            return
        due = [
            _change(connection, project, alert, notified_at=now, silenced_until=None)
            for alert in alerts.open_ones(connection, project_id)
            if alert.remind_at and alert.remind_at <= now
        ]
        announce(connection, "alert.firing", project, due, public_url, now)


def acknowledge(connection: Connection, project: Project, alert_id: int, by: str, now: datetime) -> StoredAlert:
    """Record that someone is working on the alert, which stops its reminders."""
    alert = _lock_open_alert(connection, project, alert_id)
    if alert.acknowledged_at:
        return alert
    return _change(connection, project, alert, acknowledged_at=now, acknowledged_by=by)


def take_back_acknowledgement(connection: Connection, project: Project, alert_id: int) -> StoredAlert:
    """Record that nobody is working on the alert after all, which starts its reminders again."""
    alert = _lock_open_alert(connection, project, alert_id)
    return _change(connection, project, alert, acknowledged_at=None, acknowledged_by=None)


def silence(
    connection: Connection, project: Project, alert_id: int, until: datetime | None, by: str, now: datetime
) -> StoredAlert:
    """Keep the alert's subject quiet until a time, even if it resolves and fires again. None ends a silence."""
    if until and not now < until <= now + _LONGEST_SILENCE:
        raise InvalidInputError("A silence must end in the future, and within a year.")
    alert = _lock_open_alert(connection, project, alert_id)
    alerts.end_silences(connection, project.id, alert.key)
    alert = alerts.get(connection, project.id, alert_id)
    return _change(connection, project, alert, silenced_until=until, silenced_by=by)


def _start(
    connection: Connection, project: Project, key: str, finding: Finding, silenced: StoredAlert | None, now: datetime
) -> StoredAlert:
    """Store a new alert. One that takes over the silence of an earlier one does not count as announced."""
    notified_at = None if silenced else now
    fields = {"key": key, "finding": finding.model_dump(mode="json"), "started_at": now, "notified_at": notified_at}
    if silenced:
        fields |= {"silenced_until": silenced.silenced_until, "silenced_by": silenced.silenced_by}
    return _change(connection, project, alerts.add(connection, project.id, fields))


def _note_first_figures(connection: Connection, alert: StoredAlert, now: datetime) -> StoredAlert:
    """Store what a new alert says is wrong, since its finding goes on to say how it ended."""
    if alert.finding["score"] is None:
        return alert
    was = FirstFigures(**alert.finding | {"path": views.path_for_message(connection, alert, now)})
    return alerts.change(connection, alert.id, was=was.model_dump(mode="json"))


def _relapse(
    connection: Connection, project: Project, alert: StoredAlert, finding: Finding, now: datetime
) -> StoredAlert:
    """Drop the acknowledgement of an alert that is confirmed anew, and mark it as announced unless it is silenced."""
    fields: dict[str, Any] = {"finding": finding.model_dump(mode="json")}
    fields |= {"acknowledged_at": None, "acknowledged_by": None}
    if views.state_of(alert, now) != "silenced":
        fields |= {"notified_at": now, "silenced_until": None}
    return _change(connection, project, alert, **fields)


def _resolve(
    connection: Connection, project: Project, alert: StoredAlert, outcome: AlertOutcome, now: datetime
) -> StoredAlert:
    resolution, last_finding = outcome.ending(Finding(**alert.finding))
    finding = last_finding.model_dump(mode="json")
    return _change(connection, project, alert, finding=finding, resolved_at=now, resolution=resolution)


def _lock_open_alert(connection: Connection, project: Project, alert_id: int) -> StoredAlert:
    recomputes.hold(connection, project.id)
    alert = alerts.get(connection, project.id, alert_id)
    if alert.resolved_at:
        raise ConflictError(f"Alert {alert_id} has already resolved.")
    return alert


def _change(connection: Connection, project: Project, alert: StoredAlert, **fields: Any) -> StoredAlert:
    """Store the changed fields with the time of the next reminder, and return the alert as it then is."""
    fields["remind_at"] = _next_reminder(replace(alert, **fields), project)
    if replace(alert, **fields) == alert:
        return alert
    return alerts.change(connection, alert.id, **fields)


def _next_reminder(alert: StoredAlert, project: Project) -> datetime | None:
    if alert.resolved_at or alert.acknowledged_at:
        return None
    if alert.silenced_until:
        return alert.silenced_until
    if alert.notified_at is None:
        return alert.started_at
    return alert.notified_at + timedelta(hours=project.remind_hours) if project.remind_hours else None
