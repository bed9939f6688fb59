"""Argilla's webhook. It is server-wide, so it also tells of other datasets."""

from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel
from standardwebhooks import Webhook, WebhookVerificationError
from standardwebhooks.webhooks import EmptyWebhookSecretError

from kappawatch.connectors.argilla.records import (
    RawQuestion,
    RawRecord,
    RawResponse,
    RecordReader,
    read_questions,
    read_record,
)
from kappawatch.connectors.base import SourceSettings, WebhookEvent
from kappawatch.connectors.payloads import ToolList, parse
from kappawatch.domain.annotations import Changes, Deletion, ToolQuestion
from kappawatch.domain.errors import InvalidInputError
from kappawatch.domain.fields import Name

EVENTS = ("response.created", "response.updated", "response.deleted", "record.deleted", "dataset.deleted")
_WHAT = "Argilla's webhook"
_DATASET_DELETED = "The dataset has been deleted in Argilla. Its labels are kept here."


class _Envelope(BaseModel):
    type: str
    data: Any = None


class _Dataset(BaseModel):
    id: Name
    questions: ToolList[RawQuestion] = []


class _Record(RawRecord):
    dataset: _Dataset


class _User(BaseModel):
    id: Name
    username: Name


class _Response(RawResponse):
    record: _Record
    user: _User


def check_secret(secret: str) -> str:
    """Return the secret. Refuse one that cannot be Argilla's."""
    try:
        Webhook(secret)
    except (ValueError, EmptyWebhookSecretError):
        raise InvalidInputError("The secret must be the base64 text that Argilla gave for the webhook.") from None
    return secret


def is_signed(body: bytes, headers: Mapping[str, str], secret: str) -> bool:
    """Return whether the call was signed with the secret within the last five minutes."""
    try:
        Webhook(secret).verify(body, dict(headers), json_parse=False)
    except (WebhookVerificationError, ValueError):
        return False
    return True


def read(body: object, settings: SourceSettings) -> WebhookEvent | None:
    """Return what a call tells, or None if it is not about the followed dataset's labels."""
    dataset_id = settings.remote_id or ""
    envelope = parse(_Envelope, body, _WHAT)
    if envelope.type == "ping":
        return WebhookEvent()
    if envelope.type not in EVENTS:
        return None
    if envelope.type == "dataset.deleted":
        dataset = parse(_Dataset, envelope.data, _WHAT)
        return WebhookEvent(notice=_DATASET_DELETED) if dataset.id == dataset_id else None
    if envelope.type == "record.deleted":
        record = parse(_Record, envelope.data, _WHAT)
        deletion = Deletion("task", record.name, record.inserted_at)
        return WebhookEvent(Changes(deletions=[deletion])) if record.dataset.id == dataset_id else None
    response = parse(_Response, envelope.data, _WHAT)
    if response.record.dataset.id != dataset_id:
        return None
    if envelope.type == "response.deleted":
        return WebhookEvent(Changes(deletions=[Deletion("annotation", response.id, response.inserted_at)]))
    questions = read_questions(response.record.dataset.questions)
    reader = RecordReader(response.record, response.record.dataset.questions, settings.text_field)
    annotation = reader.read_response(response, response.user.id)
    return WebhookEvent(
        Changes(
            [read_record(response.record, [annotation], dataset_id, settings.url, settings.text_field)],
            questions={name: ToolQuestion() for name in annotation.answers} | questions,
            display_names={response.user.id: response.user.username},
        )
    )
