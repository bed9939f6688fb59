"""Label Studio's API."""

import itertools
import json
import time
from collections.abc import Iterator
from datetime import datetime
from typing import Any
from urllib.parse import quote

from pydantic import BaseModel, Field, RootModel

from kappawatch.connectors.label_studio.config import RawProject, with_config
from kappawatch.connectors.label_studio.tasks import RawAnnotation, RawTask, RawUser, origin_of, read_tasks
from kappawatch.connectors.payloads import ToolList, ToolTime
from kappawatch.connectors.tool_api import RegisteredWebhook, RemoteProject, TaskPage, ToolError, WebhookApi
from kappawatch.domain import clock
from kappawatch.domain.annotations import storable_name
from kappawatch.domain.errors import InvalidInputError
from kappawatch.domain.fields import Name

_PAGE_SIZE = 100
_ACCESS_SECONDS = 120  # an access token lasts 300 s
_PRIVATE_ADDRESS = (
    "Label Studio refuses to send webhooks to {url}, which is a private address. Restart it with "
    "USE_DEFAULT_BANNED_SUBNETS=false and the subnets that should stay banned in USER_ADDITIONAL_BANNED_SUBNETS, or "
    "lift the ban wholly with SSRF_PROTECTION_ENABLED=false. Or set KAPPAWATCH_PUBLIC_URL to a public address, or "
    "connect without a webhook (--no-webhook)."
)


class _ListedTask(RawTask):
    # Required: a listing without them must not pass for one in which all are deleted.
    annotations: ToolList[RawAnnotation]


class _Tasks(BaseModel):
    total: int = Field(ge=0, lt=2**63)
    tasks: ToolList[_ListedTask]


class _Created(BaseModel):
    id: Name
    created_at: ToolTime


class _Access(BaseModel):
    access: str = Field(pattern=r"^[!-~]+$")


class LabelStudioApi(WebhookApi):
    PROJECT_PATH = r"/projects/([0-9]+)"
    TOKEN_ADVICE = (
        "Use the personal access token from its Account & Settings. A legacy token works only where the organization "
        "has turned those on."
    )
    LISTS_CHANGES = True

    _access: tuple[str, float] | None = None

    def project(self, reference: str) -> RemoteProject | None:
        if not (reference.isascii() and reference.isdigit()):
            raise InvalidInputError("A Label Studio project's id is the number in its address, as in /projects/3.")
        asked_at = clock.now()
        raw = self._find(RawProject, f"/api/projects/{reference}/")
        if raw is None:
            return None
        raw.updated_at = asked_at  # the API gives none, and its config is newer than any earlier webhook's
        title = raw.title and storable_name(raw.title)
        return RemoteProject(raw.id, title, raw.created_at, origin_of(raw.id), raw.questions)

    def display_names(self) -> dict[str, str]:
        users = self._get(RootModel[ToolList[RawUser]], "/api/users/").root
        return {user.id: user.display_name for user in users if user.display_name}

    def pages(self, project: RemoteProject, since: datetime | None, text_field: str | None) -> Iterator[TaskPage]:
        query: dict[str, Any] = {"ordering": ["tasks:id"]}
        if since:
            changed = {"filter": "filter:tasks:updated_at", "operator": "greater", "type": "Datetime"}
            changed["value"] = f"{since:%Y-%m-%dT%H:%M:%S.%fZ}"
            query["filters"] = {"conjunction": "and", "items": [changed]}
        # Resolving the tasks' links fails on a project that has credentials for its data.
        params = {"project": project.id, "fields": "all", "resolve_uri": "false", "query": json.dumps(query)}
        listed = 0
        for number in itertools.count(1):
            page = self._find(_Tasks, "/api/tasks/", page=number, page_size=_PAGE_SIZE, **params)
            if page is None:  # past the last page, which comes early if tasks are being deleted
                return
            changes = read_tasks(page.tasks, url=self.url, text_field=text_field)
            yield TaskPage(with_config(changes, project.questions, project.origin), page.total)
            listed += len(page.tasks)
            if not page.tasks or listed >= page.total:
                return

    def task_created_at(self, tool_id: str) -> datetime | None:
        task = self._find(_Created, f"/api/tasks/{quote(tool_id, safe='')}/", resolve_uri="false")
        return task.created_at if task else None

    def add_webhook(self, project: RemoteProject, url: str, ingest_token: str | None) -> RegisteredWebhook:
        hook = {"project": int(project.id), "url": url, "headers": {"Authorization": f"Bearer {ingest_token}"}}
        reply = self._send("POST", "/api/webhooks/", self._credentials(), json=hook)
        if reply.is_client_error and "reserved network address" in reply.text:
            raise ToolError(_PRIVATE_ADDRESS.format(url=url))
        if reply.status_code == 400:
            raise ToolError(
                f"Label Studio does not take {url} as a webhook's address. Set KAPPAWATCH_PUBLIC_URL to one whose host "
                "is an IP address or a name with a dot."
            )
        return RegisteredWebhook(self._read(_Created, self._checked(reply)).id)

    def remove_webhook(self, hook_id: str) -> None:
        self._call("DELETE", f"/api/webhooks/{quote(hook_id, safe='')}/")

    def provoke_event(self, project: RemoteProject, hook_id: str) -> None:
        # There is no ping, but an empty edit sends PROJECT_UPDATED.
        self._call("PATCH", f"/api/projects/{project.id}/", json={})

    def _credentials(self) -> dict[str, str]:
        if self._token.count(".") != 2:
            return {"Authorization": f"Token {self._token}"}
        # A personal access token is a JWT that only buys short-lived ones.
        if self._access is None or time.monotonic() > self._access[1]:
            reply = self._checked(self._send("POST", "/api/token/refresh/", {}, json={"refresh": self._token}))
            self._access = self._read(_Access, reply).access, time.monotonic() + _ACCESS_SECONDS
        return {"Authorization": f"Bearer {self._access[0]}"}
