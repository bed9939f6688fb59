"""The outbox: a queue for each channel, which `delivery` sends in order, and the record of what was sent."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from pydantic import BaseModel, Field
from sqlalchemy import Connection

from kappawatch.alerting.identity import key_of
from kappawatch.alerting.notifications import Alert
from kappawatch.domain import clock
from kappawatch.domain.errors import ConflictError
from kappawatch.runtime import Runtime
from kappawatch.store import alerts, channels, deliveries
from kappawatch.store.channels import StoredChannel
from kappawatch.store.deliveries import Attempt, DeliveryState, StoredDelivery
from kappawatch.store.projects.projects import Project


class Delivery(BaseModel):
    id: int
    message_id: str = Field(description="The same in every attempt.", examples=["msg_…"])
    type: str = Field(examples=["alert.firing"])
    alert_ids: list[int]
    state: DeliveryState
    queued_at: datetime
    next_attempt_at: datetime | None = Field(description="Not before this. Null if it need not wait, or is finished.")
    finished_at: datetime | None
    attempts: list[Attempt]


def history(
    runtime: Runtime,
    project: Project,
    channel_id: int,
    *,
    state: DeliveryState | None = None,
    before: int | None = None,
    limit: int = 100,
) -> list[Delivery]:
    """Return a channel's deliveries, newest first."""
    with runtime.database.read() as connection:
        channel = channels.get(connection, project.id, channel_id)
        found = deliveries.page(connection, channel.id, state=state, before=before, limit=limit)
        return _views(connection, channel, found)


def send_again(runtime: Runtime, project: Project, channel_id: int, delivery_id: int) -> Delivery:
    """Put a failed delivery back in its place in the queue, and end the queue's wait."""
    with runtime.database.write() as connection:
        channel = locked_channel(connection, project.id, channel_id)
        delivery = deliveries.get(connection, channel.id, delivery_id)
        if delivery.state == "delivered":
            raise ConflictError("This message has been delivered.")
        if delivery.notification["type"] == "test":
            raise ConflictError("A test message is not sent again. Send a new one.")
        if delivery.state == "failed":
            fresh = {"state": "pending", "queued_at": clock.now(), "tries": 0, "finished_at": None}
            current = _without_outdated_alerts(connection, project, delivery)
            deliveries.change(connection, delivery.id, notification=current, **fresh)
        channels.wait_until(connection, channel.id, None)
        return view(connection, project.id, channel.id, delivery.id)


def locked_channel(connection: Connection, project_id: int, channel_id: int) -> StoredChannel:
    """Lock the channel's queue and return the channel. Raise `NotFoundError` if the project has no such one."""
    channels.lock(connection, channel_id)
    return channels.get(connection, project_id, channel_id)


def view(connection: Connection, project_id: int, channel_id: int, delivery_id: int) -> Delivery:
    """Return one delivery with its attempts, as the API shows it."""
    channel = channels.get(connection, project_id, channel_id)
    return _views(connection, channel, [deliveries.get(connection, channel_id, delivery_id)])[0]


def _without_outdated_alerts(connection: Connection, project: Project, delivery: StoredDelivery) -> dict[str, Any]:
    """Return the delivery's notification without its outdated alerts. Raise `ConflictError` if none is left."""
    if delivery.notification["type"] == "digest":  # it tells of a week, and stays true of it
        return delivery.notification
    later = [each for each in deliveries.sent_after(connection, delivery) if each["type"] != "digest"]
    keys_sent_since = {key_of(Alert(**alert)) for notification in later for alert in notification["data"]["alerts"]}
    data = delivery.notification["data"]
    resolved_ids = alerts.resolved_among(connection, project.id, [alert["id"] for alert in data["alerts"]])
    open_keys = {alert.key for alert in alerts.open_ones(connection, project.id)}

    def is_out_of_date(alert: Alert) -> bool:
        if key_of(alert) in keys_sent_since:
            return True
        if delivery.notification["type"] == "alert.firing":
            return alert.id in resolved_ids
        return key_of(alert) in open_keys

    current = [alert for alert in data["alerts"] if not is_out_of_date(Alert(**alert))]
    if not current:
        raise ConflictError(
            "This message is out of date: its alerts have since resolved or fired again, or a later message has told "
            "of them."
        )
    return delivery.notification | {"data": data | {"alerts": current}}


def _views(connection: Connection, channel: StoredChannel, found: Sequence[StoredDelivery]) -> list[Delivery]:
    attempts = deliveries.attempts_of(connection, (delivery.id for delivery in found))
    return [
        Delivery.model_validate(
            vars(delivery)
            | {
                "type": delivery.notification["type"],
                "alert_ids": [alert["id"] for alert in delivery.notification["data"]["alerts"]],
                "next_attempt_at": channel.retry_at if delivery.state == "pending" else None,
                "attempts": attempts[delivery.id],
            }
        )
        for delivery in found
    ]
