"""Stored alerts as people see them."""

from collections.abc import Iterable
from datetime import datetime
from typing import Literal

from sqlalchemy import Connection

from kappawatch.alerting.notifications import Alert, AlertState, Notification, NotificationData
from kappawatch.store import alert_items, alerts
from kappawatch.store.alerts import StoredAlert
from kappawatch.store.projects.projects import Project
from kappawatch.store.results import recomputes


def state_of(alert: StoredAlert, now: datetime) -> AlertState:
    if alert.resolved_at:
        return "resolved"
    if alert.silenced_until and alert.silenced_until > now:
        return "silenced"
    return "acknowledged" if alert.acknowledged_at else "firing"


def view(alert: StoredAlert, public_url: str, now: datetime) -> Alert:
    """Return a stored alert as the API shows it, with a link to its items as they are when it is opened."""
    url = public_url + alert.finding["path"]
    return Alert.model_validate(vars(alert) | alert.finding | {"url": url, "state": state_of(alert, now)})


def path_for_message(connection: Connection, alert: StoredAlert, now: datetime) -> str:
    """Return a path that goes on showing the items that the alert means now, and keep those.

    For a resolved alert they are those with which it was raised.
    """
    path: str = alert.finding["path"]
    named = f"{path}{'&' if '?' in path else '?'}alert={alert.id}"
    if alert.finding.get("score") is None:  # a fault or an erased rater has no items, and leads to the overview
        return named
    if alert.resolved_at:
        return (alert.was or {}).get("path") or path
    list_id = alert_items.keep(connection, alert.id, now)
    return f"{named}&sent={list_id}" if list_id else path


def path_for_card(connection: Connection, project: Project, alert_id: int, now: datetime) -> str:
    """Return a path to the items that an alert counts, though labels have arrived since. It keeps those items.

    Of more than can be kept, the present list comes closer to the count.
    """
    recomputes.hold(connection, project.id)  # or a recompute could replace the list as it is being kept
    alert = alerts.get(connection, project.id, alert_id)
    if alert_items.is_whole(connection, alert.id):
        return path_for_message(connection, alert, now)
    return view(alert, "", now).path


def view_for_message(connection: Connection, alert: StoredAlert, public_url: str, now: datetime) -> Alert:
    """Return `view` with a link that stays true. It writes, in the transaction that queues the message."""
    path = path_for_message(connection, alert, now)
    return view(alert, public_url, now).model_copy(update={"path": path, "url": public_url + path})


def notification(
    connection: Connection,
    kind: Literal["alert.firing", "alert.resolved"],
    project: Project,
    about: Iterable[StoredAlert],
    public_url: str,
    now: datetime,
) -> Notification:
    told = [view_for_message(connection, alert, public_url, now) for alert in about]
    return Notification(type=kind, timestamp=now, data=NotificationData(project=project.slug, alerts=told))


def firing_now(connection: Connection, project: Project, public_url: str, now: datetime) -> Notification | None:
    """Return a notification of the open alerts that are not silenced, or None if there are none."""
    firing = [alert for alert in alerts.open_ones(connection, project.id) if state_of(alert, now) != "silenced"]
    return notification(connection, "alert.firing", project, firing, public_url, now) if firing else None
