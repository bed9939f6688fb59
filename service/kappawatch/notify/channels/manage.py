"""Setting channels up, listing, testing and deleting them."""

from datetime import datetime

from pydantic import BaseModel, ConfigDict, Field, StrictBool
from sqlalchemy import Connection

from kappawatch.alerting import views
from kappawatch.alerting.notifications import Notification, NotificationData
from kappawatch.domain import clock
from kappawatch.domain.errors import NotFoundError
from kappawatch.notify import digest, outbox
from kappawatch.notify.channels import kinds
from kappawatch.notify.channels.base import Message
from kappawatch.notify.channels.kinds import NewChannel
from kappawatch.notify.outbox import Delivery
from kappawatch.runtime import Runtime
from kappawatch.store import channels, deliveries
from kappawatch.store.channels import StoredChannel
from kappawatch.store.deliveries import Attempt
from kappawatch.store.projects import projects
from kappawatch.store.projects.projects import Project
from kappawatch.store.results import recomputes


class Channel(BaseModel):
    id: int
    kind: str = Field(examples=["webhook"])
    name: str | None
    target: str = Field(description="The destination, without its secret parts.", examples=["https://example.org"])
    created_at: datetime
    weekly_digest: bool
    next_digest_at: datetime | None
    down: bool = Field(description="Its messages are not arriving. A test message that fails does not count.")
    n_pending: int
    n_failed: int
    last_attempt: Attempt | None


class CreatedChannel(Channel):
    secret: str | None = Field(
        description="Signs the channel's calls, if it signs. Shown only once.", examples=["whsec_…"]
    )


class ChannelChanges(BaseModel):
    model_config = ConfigDict(extra="forbid")

    weekly_digest: StrictBool = Field(description="Also send a summary every Monday.", examples=[True])


def add(runtime: Runtime, project: Project, settings: NewChannel) -> CreatedChannel:
    """Store a new channel, and queue for it a notification of the alerts that are firing now."""
    settings.check()
    shown = {"kind": settings.kind, "name": settings.name, "target": settings.target()}
    encrypted = runtime.vault.encrypt(settings.model_dump_json())
    public_url = runtime.public_url()
    with runtime.database.write() as connection:
        # A recompute's alerts are either in what is firing now, or sent to the new channel: never both, never neither.
        recomputes.hold(connection, project.id)
        if projects.find_by_id(connection, project.id) is None:
            raise NotFoundError("The project has been deleted.")
        now = clock.now()
        times = {"created_at": now, "next_digest_at": digest.end_of_week(now) if settings.weekly_digest else None}
        channel = channels.add(connection, project.id, **shown, encrypted_settings=encrypted, **times)
        if firing := views.firing_now(connection, project, public_url, now):
            deliveries.add(connection, channel.id, firing.model_dump(mode="json"), now)
        return CreatedChannel(**dict(_view(connection, channel)), secret=settings.signing_secret())


def of_project(runtime: Runtime, project: Project) -> list[Channel]:
    with runtime.database.read() as connection:
        return [_view(connection, channel) for channel in channels.of_project(connection, project.id)]


def get(runtime: Runtime, project: Project, channel_id: int) -> Channel:
    with runtime.database.read() as connection:
        return _view(connection, channels.get(connection, project.id, channel_id))


def change(runtime: Runtime, project: Project, channel_id: int, changes: ChannelChanges) -> Channel:
    """Switch the channel's weekly digest on or off."""
    with runtime.database.write() as connection:
        channel = outbox.locked_channel(connection, project.id, channel_id)
        due = channel.next_digest_at or digest.end_of_week(clock.now())
        channels.set_next_digest(connection, channel.id, due if changes.weekly_digest else None)
        return _view(connection, channels.get(connection, project.id, channel_id))


def remove(runtime: Runtime, project: Project, channel_id: int) -> None:
    """Delete a channel with its deliveries, sent or not."""
    with runtime.database.write() as connection:
        channels.remove(connection, channels.get(connection, project.id, channel_id).id)


def send_test(runtime: Runtime, project: Project, channel_id: int) -> Delivery:
    """Send a test message at once, past the queue and without a retry. If it arrives, the queue stops waiting."""
    with runtime.database.read() as connection:
        channel = channels.get(connection, project.id, channel_id)
    started = clock.now()
    test = Notification(type="test", timestamp=started, data=NotificationData(project=project.slug, alerts=[]))
    message = Message(deliveries.new_message_id(), test, kinds.project_url(runtime, test))
    outcome = kinds.send(runtime, channel, message)
    now = clock.now()
    with runtime.database.write() as connection:
        channel = outbox.locked_channel(connection, project.id, channel_id)
        state = "delivered" if outcome.result == "delivered" else "failed"
        body = test.model_dump(mode="json")
        delivery_id = deliveries.add(
            connection, channel.id, body, started, message_id=message.id, state=state, tries=1, finished_at=now
        )
        deliveries.add_attempt(connection, delivery_id, outcome.as_attempt(started, now))
        if state == "delivered":
            channels.wait_until(connection, channel.id, None)
        return outbox.view(connection, project.id, channel.id, delivery_id)


def _view(connection: Connection, channel: StoredChannel) -> Channel:
    return Channel.model_validate(
        vars(channel)
        | {
            "weekly_digest": channel.next_digest_at is not None,
            "down": deliveries.is_down(connection, channel.id),
            "n_pending": deliveries.count(connection, channel.id, "pending"),
            "n_failed": deliveries.count(connection, channel.id, "failed"),
            "last_attempt": deliveries.last_attempt(connection, channel.id),
        }
    )
