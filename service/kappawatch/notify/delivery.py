"""The deliver job: sends one channel's queue, oldest first, and at least once."""

import logging
import time
from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection

from kappawatch.alerting.notifications import Notification
from kappawatch.domain import clock
from kappawatch.notify import backoff
from kappawatch.notify.channels import kinds
from kappawatch.notify.channels.base import Message, SendOutcome
from kappawatch.runtime import Runtime
from kappawatch.store import channels, deliveries
from kappawatch.store.channels import StoredChannel
from kappawatch.store.deliveries import Attempt, StoredDelivery

logger = logging.getLogger(__name__)

_RUN_SECONDS = 5  # after which a long queue gives its worker back, until the next tick
_NO_OUTCOME = "No outcome is recorded: it is being sent, or kappawatch stopped meanwhile."


class _StartedAttempt(NamedTuple):
    channel: StoredChannel
    delivery: StoredDelivery
    attempt_id: int
    at: datetime


def deliver(runtime: Runtime, channel_id: int) -> None:
    """Send the channel's pending deliveries, until none is due or `_RUN_SECONDS` have passed.

    The caller holds the channel's job lock. No transaction is open while a message is sent.
    """
    run_ends = time.monotonic() + _RUN_SECONDS
    while time.monotonic() < run_ends:
        with runtime.database.write() as connection:
            started = _start_attempt(connection, channel_id, clock.now())
        if started is None:
            return
        delivery = started.delivery
        notification = Notification.model_validate(delivery.notification)
        message = Message(delivery.message_id, notification, kinds.project_url(runtime, notification), delivery.reached)
        outcome = kinds.send(runtime, started.channel, message)
        with runtime.database.write() as connection:
            _record_outcome(connection, started, outcome, clock.now())
        if outcome.result != "delivered":
            logger.warning("Delivery %d to channel %d did not arrive. %s", delivery.id, channel_id, outcome.detail)


def _start_attempt(connection: Connection, channel_id: int, now: datetime) -> _StartedAttempt | None:
    """Start an attempt at the channel's oldest pending delivery, or return None if none is due.

    It is recorded as if it had failed, so that one cut short by a crash is seen, and repeated after a wait.
    """
    channel = channels.lock(connection, channel_id)
    if channel is None:
        return None
    if channel.retry_at and channel.retry_at > now:
        return None
    delivery = deliveries.first_pending(connection, channel_id)
    if delivery is None:
        return None
    delivery = replace(delivery, tries=delivery.tries + 1)
    deliveries.change(connection, delivery.id, tries=delivery.tries)
    channels.wait_until(connection, channel_id, now + backoff.wait_after(delivery.tries))
    attempt_id = deliveries.add_attempt(connection, delivery.id, Attempt(now, None, "unknown", None, _NO_OUTCOME))
    return _StartedAttempt(channel, delivery, attempt_id, now)


def _record_outcome(connection: Connection, started: _StartedAttempt, outcome: SendOutcome, now: datetime) -> None:
    """Store how the attempt ended, and either finish its delivery or set the time of the next attempt."""
    delivery = started.delivery
    if channels.lock(connection, delivery.channel_id) is None:
        return
    deliveries.replace_attempt(connection, started.attempt_id, outcome.as_attempt(started.at, now))
    if outcome.reached:
        deliveries.change(connection, delivery.id, reached=[*delivery.reached, *outcome.reached])
    attempts = deliveries.attempts_of(connection, [delivery.id])[delivery.id]
    if outcome.result != "delivered" and attempts and attempts[-1].started_at > started.at:
        return  # this process stalled and lost the lock, so the later attempt decides
    n_unknown = sum(attempt.result == "unknown" for attempt in attempts)
    retry_at = None
    if outcome.result == "delivered":
        deliveries.change(connection, delivery.id, state="delivered", finished_at=now)
    elif backoff.gives_up(outcome.result, delivery.tries, now - delivery.queued_at, n_unknown):
        deliveries.change(connection, delivery.id, state="failed", finished_at=now)
        if outcome.retry_after:  # it holds for the next message too
            retry_at = now + backoff.wait_after(1, outcome.retry_after)
    else:
        retry_at = now + backoff.wait_after(delivery.tries, outcome.retry_after)
    channels.wait_until(connection, delivery.channel_id, retry_at)
