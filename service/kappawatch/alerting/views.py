"""Stored alerts as people see them."""

from collections.abc import Iterable
from datetime import datetime
from typing import Literal

from sqlalchemy import Connection

from kappawatch.alerting.notifications import Alert, AlertState, Notification, NotificationData
from kappawatch.store import alerts
from kappawatch.store.alerts import StoredAlert
from kappawatch.store.projects.projects import Project


def state_of(alert: StoredAlert, now: datetime) -> AlertState:
    if alert.resolved_at:
        return "resolved"
    if alert.silenced_until and alert.silenced_until > now:
        return "silenced"
    return "acknowledged" if alert.acknowledged_at else "firing"


def view(alert: StoredAlert, public_url: str, now: datetime) -> Alert:
    """Return a stored alert as the API and notifications show it."""
    url = public_url + alert.finding["path"]
    return Alert.model_validate(vars(alert) | alert.finding | {"url": url, "state": state_of(alert, now)})


def notification(
    kind: Literal["alert.firing", "alert.resolved"],
    project: Project,
    about: Iterable[StoredAlert],
    public_url: str,
    now: datetime,
) -> Notification:
    data = NotificationData(project=project.slug, alerts=[view(alert, public_url, now) for alert in about])
    return Notification(type=kind, timestamp=now, data=data)


def firing_now(connection: Connection, project: Project, public_url: str, now: datetime) -> Notification | None:
    """Return a notification of the open alerts that are not silenced, or None if there are none."""
    firing = [alert for alert in alerts.open_ones(connection, project.id) if state_of(alert, now) != "silenced"]
    return notification("alert.firing", project, firing, public_url, now) if firing else None
