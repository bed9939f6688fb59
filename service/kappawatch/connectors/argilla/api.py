"""Argilla's API."""

from collections.abc import Iterator
from datetime import datetime
from typing import Generic, TypeVar
from urllib.parse import quote
from uuid import UUID

from pydantic import BaseModel, Field

from kappawatch.connectors.argilla import records, webhook
from kappawatch.connectors.argilla.records import RawQuestion, RawRecord, RawResponse, RawSuggestion
from kappawatch.connectors.payloads import ToolList, ToolTime
from kappawatch.connectors.tool_api import RegisteredWebhook, RemoteProject, TaskPage, ToolError, WebhookApi
from kappawatch.domain.annotations import Changes
from kappawatch.domain.errors import InvalidInputError
from kappawatch.domain.fields import Name

_Listed = TypeVar("_Listed")
_PAGE_SIZE = 1_000  # the most that it allows


class _Items(BaseModel, Generic[_Listed]):
    items: ToolList[_Listed]


class _Dataset(BaseModel):
    id: Name
    name: Name
    inserted_at: ToolTime


class _User(BaseModel):
    id: Name
    username: Name


class _Response(RawResponse):
    user_id: Name | None = None


class _Record(RawRecord):
    # Required: a listing without them must not pass for one in which all are deleted.
    responses: ToolList[_Response]
    suggestions: ToolList[RawSuggestion]


class _Records(_Items[_Record]):
    total: int = Field(ge=0, lt=2**63)


class _Webhook(BaseModel):
    id: Name
    secret: str


def dataset_id(reference: str) -> str:
    """Return a dataset's id as Argilla writes it. Refuse anything that is no UUID."""
    try:
        return str(UUID(reference))
    except ValueError:
        raise InvalidInputError("An Argilla dataset's id is the UUID in its address, after /dataset/.") from None


class ArgillaApi(WebhookApi):
    PROJECT_PATH = r"/dataset/([0-9a-fA-F-]{36})"
    TOKEN_ADVICE = "Use the API key of a user with the role owner, from My settings."
    WEBHOOK_IDS_ARE_UNIQUE = True

    def project(self, reference: str) -> RemoteProject | None:
        dataset = self._find(_Dataset, f"/api/v1/datasets/{dataset_id(reference)}")
        if dataset is None:
            return None
        questions = records.read_questions(self._questions(dataset.id))
        return RemoteProject(dataset.id, dataset.name, dataset.inserted_at, records.origin_of(dataset.id), questions)

    def display_names(self) -> dict[str, str]:
        return {user.id: user.username for user in self._get(_Items[_User], "/api/v1/users").items}

    def pages(self, project: RemoteProject, since: datetime | None, text_field: str | None) -> Iterator[TaskPage]:
        raw_questions = self._questions(project.id)
        questions = records.read_questions(raw_questions)
        names = {question.id: question.name for question in raw_questions}
        path = f"/api/v1/datasets/{project.id}/records"
        listed = 0
        while True:
            page = self._get(_Records, path, include=["responses", "suggestions"], offset=listed, limit=_PAGE_SIZE)
            tasks = []
            for record in page.items:
                reader = records.RecordReader(record, raw_questions, text_field)
                annotations = [reader.read_response(each, each.user_id) for each in record.responses]
                for each in record.suggestions:
                    if name := names.get(each.question_id):
                        annotations.append(reader.read_suggestion(each, name))
                tasks.append(records.read_record(record, annotations, project.id, self.url, text_field))
            yield TaskPage(Changes(tasks, questions=questions), page.total)
            listed += len(page.items)
            if not page.items or listed >= page.total:
                return

    def task_created_at(self, tool_id: str) -> datetime | None:
        record = self._find(RawRecord, f"/api/v1/records/{quote(tool_id, safe='')}")
        return record.inserted_at if record else None

    def add_webhook(self, project: RemoteProject, url: str, ingest_token: str | None) -> RegisteredWebhook:
        hook = {"url": url, "events": webhook.EVENTS, "description": "kappawatch"}
        reply = self._send("POST", "/api/v1/webhooks", self._credentials(), json=hook)
        if reply.status_code == 422:
            raise ToolError(
                f"Argilla did not take a webhook to {url}. It allows ten in all: delete one, or connect without a "
                "webhook (--no-webhook)."
            )
        made = self._read(_Webhook, self._checked(reply))
        return RegisteredWebhook(made.id, webhook.check_secret(made.secret))

    def remove_webhook(self, hook_id: str) -> None:
        self._call("DELETE", f"/api/v1/webhooks/{quote(hook_id, safe='')}")

    def provoke_event(self, project: RemoteProject, hook_id: str) -> None:
        self._call("POST", f"/api/v1/webhooks/{quote(hook_id, safe='')}/ping")

    def _questions(self, dataset: str) -> list[RawQuestion]:
        return self._get(_Items[RawQuestion], f"/api/v1/datasets/{dataset}/questions").items

    def _credentials(self) -> dict[str, str]:
        return {"X-Argilla-Api-Key": self._token}
