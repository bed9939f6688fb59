"""CVAT's webhook. No event holds annotations, and any can be replayed, so each is only a hint to ask the API."""

import hashlib
import hmac
from collections.abc import Mapping

from pydantic import BaseModel

from kappawatch.connectors.base import SourceSettings, WebhookEvent
from kappawatch.connectors.payloads import parse
from kappawatch.domain.errors import InvalidInputError

EVENTS = ("update:job", "delete:job", "update:task", "delete:task", "update:project")
SIGNATURE_HEADER = "X-Signature-256"
_LONGEST_SECRET = 64
_NEEDS_TOKEN = (
    "CVAT's events hold no annotations. Connect it with its address and a token, so that they can be fetched."
)


class _Job(BaseModel):
    task_id: int | None = None
    state: str | None = None


class _Task(BaseModel):
    id: int | None = None


class _Event(BaseModel):
    event: str
    job: _Job = _Job()
    task: _Task = _Task()


def check_secret(secret: str) -> str:
    """Return the secret. Refuse one that cannot be CVAT's."""
    if not 0 < len(secret) <= _LONGEST_SECRET or not secret.isprintable():
        raise InvalidInputError(f"The secret must be that of the webhook in CVAT: 1 to {_LONGEST_SECRET} characters.")
    return secret


def is_signed(body: bytes, headers: Mapping[str, str], secret: str) -> bool:
    """Return whether the body was signed with the secret."""
    expected = f"sha256={hmac.new(secret.encode(), body, hashlib.sha256).hexdigest()}"
    return hmac.compare_digest(expected.encode(), headers.get(SIGNATURE_HEADER, "").encode())


def read(body: object, settings: SourceSettings) -> WebhookEvent | None:
    """Return what a call asks for, or None if it is about another task than the one that is followed."""
    event = parse(_Event, body, "CVAT's webhook")
    if settings.url is None:
        return WebhookEvent(notice=_NEEDS_TOKEN)
    task_id = event.job.task_id or event.task.id
    followed = settings.remote_id or ""
    if task_id and followed.startswith("tasks/") and followed != f"tasks/{task_id}":
        return None
    # Every save sends an event, and work in progress gives no labels.
    is_mere_save = event.event == "update:job" and event.job.state == "in progress"
    return WebhookEvent(wants_listing=event.event in EVENTS and not is_mere_save)
