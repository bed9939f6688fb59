"""Argilla's webhook. It is server-wide, so it also tells of other datasets."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from pydantic import BaseModel
from standardwebhooks import Webhook, WebhookVerificationError
from standardwebhooks.webhooks import EmptyWebhookSecretError

from kappawatch.connectors.argilla.records import (
    RawQuestion,
    RawRecord,
    RawResponse,
    read_questions,
    read_record,
    read_response,
)
from kappawatch.connectors.payloads import parse
from kappawatch.domain.annotations import Changes, Deletion, ToolQuestion
from kappawatch.domain.errors import InvalidInputError
from kappawatch.domain.fields import Name

EVENTS = ("response.created", "response.updated", "response.deleted", "record.deleted", "dataset.deleted")
_WHAT = "Argilla's webhook"


class Event(NamedTuple):
    changes: Changes
    dataset_deleted: bool = False


class _Envelope(BaseModel):
    type: str
    data: Any = None


class _Dataset(BaseModel):
    id: Name
    questions: list[RawQuestion] = []


class _Record(RawRecord):
    dataset: _Dataset


class _User(BaseModel):
    id: Name
    username: Name


class _Response(RawResponse):
    record: _Record
    user: _User


def check_secret(secret: str) -> None:
    try:
        Webhook(secret)
    except (ValueError, EmptyWebhookSecretError):
        raise InvalidInputError("The secret must be the base64 text that Argilla gave for the webhook.") from None


def is_signed(body: bytes, headers: Mapping[str, str], secret: str) -> bool:
    """Also false for a signature that is more than five minutes old."""
    try:
        Webhook(secret).verify(body, dict(headers), json_parse=False)
    except (WebhookVerificationError, ValueError):
        return False
    return True


def read(body: object, dataset_id: str, *, url: str | None = None, text_field: str | None = None) -> Event | None:
    """None for an event that is not about the dataset's labels."""
    envelope = parse(_Envelope, body, _WHAT)
    if envelope.type == "ping":
        return Event(Changes())
    if envelope.type not in EVENTS:
        return None
    if envelope.type == "dataset.deleted":
        return Event(Changes(), True) if parse(_Dataset, envelope.data, _WHAT).id == dataset_id else None
    if envelope.type == "record.deleted":
        record = parse(_Record, envelope.data, _WHAT)
        deletion = Deletion("task", record.name, record.inserted_at)
        return Event(Changes(deletions=[deletion])) if record.dataset.id == dataset_id else None
    response = parse(_Response, envelope.data, _WHAT)
    if response.record.dataset.id != dataset_id:
        return None
    if envelope.type == "response.deleted":
        return Event(Changes(deletions=[Deletion("annotation", response.id, response.inserted_at)]))
    questions = read_questions(response.record.dataset.questions)
    annotation = read_response(response, response.user.id, questions)
    return Event(
        Changes(
            [read_record(response.record, [annotation], dataset_id, url, text_field)],
            questions={name: ToolQuestion() for name in annotation.answers} | questions,
            display_names={response.user.id: response.user.username},
        )
    )
