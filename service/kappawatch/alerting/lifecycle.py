"""Stores what happens to alerts, and queues each notification in the same transaction."""

from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import Connection

from kappawatch import clock
from kappawatch.alerting import outbox, views
from kappawatch.alerting.notifications import Finding
from kappawatch.alerting.rules import Outcome
from kappawatch.errors import ConflictError, InvalidInputError
from kappawatch.runtime import Runtime
from kappawatch.store import alerts, projects, recomputes
from kappawatch.store.alerts import StoredAlert
from kappawatch.store.projects import Project

_LONGEST_SILENCE = timedelta(days=366)


def apply(connection: Connection, project: Project, outcome: Outcome, public_url: str, now: datetime) -> None:
    """One evaluation: at most one notification of what has resolved, and one of what has started."""
    before = {alert.key: alert for alert in alerts.open_ones(connection, project.id)}
    resolved, started = [], []
    for key, alert in before.items():
        if key in outcome.relapsed:
            quiet = views.state_of(alert, now) == "silenced"
            anew = {"acknowledged_at": None} | ({} if quiet else {"notified_at": now, "silenced_until": None})
            changed = _change(connection, project, alert, finding=outcome.open[key].model_dump(mode="json"), **anew)
            started += [] if quiet else [changed]
        elif key in outcome.open:
            _change(connection, project, alert, finding=outcome.open[key].model_dump(mode="json"))
        else:
            resolution, last = outcome.ending(Finding(**alert.finding))
            ending = {"finding": last.model_dump(mode="json"), "resolved_at": now, "resolution": resolution}
            changed = _change(connection, project, alert, **ending)
            resolved += [changed] if alert.notified_at else []

    new = {key: finding for key, finding in outcome.open.items() if key not in before}
    silences = alerts.silences(connection, project.id, now) if new else {}
    for key, finding in new.items():
        told_at = None if key in silences else now
        fields = {"key": key, "finding": finding.model_dump(mode="json"), "started_at": now, "notified_at": told_at}
        alert = _change(
            connection, project, alerts.add(connection, project.id, fields), silenced_until=silences.get(key)
        )
        if key not in silences:
            started.append(alert)

    if resolved:
        outbox.enqueue(connection, project.id, views.notification("alert.resolved", project, resolved, public_url, now))
    if started:
        outbox.enqueue(connection, project.id, views.notification("alert.firing", project, started, public_url, now))


def remind(runtime: Runtime, project_id: int) -> None:
    """Tells people again of the alerts whose silence has run out, or whose reminder is due."""
    public_url, now = runtime.public_url(), clock.now()
    with runtime.database.write() as connection:
        recomputes.hold(connection, project_id)
        if (project := projects.find_by_id(connection, project_id)) is None:
            return
        due = [
            alert for alert in alerts.open_ones(connection, project_id) if alert.remind_at and alert.remind_at <= now
        ]
        told = [_change(connection, project, alert, notified_at=now, silenced_until=None) for alert in due]
        if told:
            outbox.enqueue(connection, project_id, views.notification("alert.firing", project, told, public_url, now))


def acknowledge(connection: Connection, project: Project, alert_id: int, now: datetime) -> StoredAlert:
    """Says that someone is on it, which stops its reminders."""
    alert = _open_alert(connection, project, alert_id)
    return _change(connection, project, alert, acknowledged_at=alert.acknowledged_at or now)


def silence(
    connection: Connection, project: Project, alert_id: int, until: datetime | None, now: datetime
) -> StoredAlert:
    """Keeps the subject quiet until then, even if its alert resolves and fires again. None ends a silence."""
    if until and not now < until <= now + _LONGEST_SILENCE:
        raise InvalidInputError("A silence must end in the future, and within a year.")
    alert = _open_alert(connection, project, alert_id)
    alerts.end_silences(connection, project.id, alert.key)
    return _change(connection, project, alerts.get(connection, project.id, alert_id), silenced_until=until)


def _open_alert(connection: Connection, project: Project, alert_id: int) -> StoredAlert:
    recomputes.hold(connection, project.id)
    alert = alerts.get(connection, project.id, alert_id)
    if alert.resolved_at:
        raise ConflictError(f"Alert {alert_id} has already resolved.")
    return alert


def _change(connection: Connection, project: Project, alert: StoredAlert, **fields: Any) -> StoredAlert:
    fields["remind_at"] = _next_reminder(replace(alert, **fields), project)
    return alert if replace(alert, **fields) == alert else alerts.change(connection, alert.id, **fields)


def _next_reminder(alert: StoredAlert, project: Project) -> datetime | None:
    if alert.resolved_at or alert.acknowledged_at:
        return None
    if alert.silenced_until:
        return alert.silenced_until
    if alert.notified_at is None:
        return alert.started_at
    return alert.notified_at + timedelta(hours=project.remind_hours) if project.remind_hours else None
