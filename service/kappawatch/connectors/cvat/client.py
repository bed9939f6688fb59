"""The calls to CVAT's API."""

import json
import re
import secrets
from datetime import datetime
from itertools import count
from typing import Any
from urllib.parse import quote

from kappawatch.connectors.cvat import webhook
from kappawatch.connectors.cvat.answers import CvatLabels
from kappawatch.connectors.cvat.replies import (
    CvatId,
    CvatJob,
    CvatLabel,
    CvatPage,
    CvatProject,
    CvatRefusal,
    CvatTask,
    CvatUser,
    JobContent,
    MediaMeta,
    ValidationLayout,
)
from kappawatch.connectors.payloads import PayloadModel
from kappawatch.connectors.tool_api import RegisteredWebhook, RemoteProject, ToolError, WebhookApi
from kappawatch.domain.errors import InvalidInputError

_PAGE_SIZE = 100


def remote_id(reference: str) -> str:
    """Return "projects/N" or "tasks/N". A number alone is a project's."""
    found = re.fullmatch(r"(?:(projects|tasks)/)?([0-9]{1,18})", reference)
    if not found:
        raise InvalidInputError("In CVAT the id is the end of the page's address, such as projects/2 or tasks/7.")
    return f"{found[1] or 'projects'}/{int(found[2])}"


def project_name(reference: str) -> str:
    """Return "project N" or "task N"."""
    return remote_id(reference).replace("s/", " ")


class CvatClient(WebhookApi):
    """Follows a project or a single task. `project` must be called first, and says which."""

    PROJECT_PATH = r"/((?:projects|tasks)/\d+)"
    TOKEN_ADVICE = "Use a personal access token of the project's owner, or of a maintainer of its organization."

    followed: CvatProject  # a `CvatTask` if it is a task
    labels: list[CvatLabel]

    def project(self, reference: str) -> RemoteProject | None:
        path = remote_id(reference)
        followed = self._find(CvatTask if path.startswith("tasks/") else CvatProject, f"/api/{path}")
        if followed is None:
            return None
        self.followed = followed
        self.labels = self._list(CvatLabel, "/api/labels", **self._scope)
        labels = CvatLabels(self.labels, followed.updated_date, {})
        questions = labels.questions(labels.certain_questions)
        return RemoteProject(path, followed.name, followed.created_date, f"cvat:{path}", questions)

    def tasks(self) -> list[CvatTask]:
        if isinstance(self.followed, CvatTask):
            return [self.followed]
        return self._list(CvatTask, "/api/tasks", **self._scope)

    def jobs_of(self, task: CvatTask) -> list[CvatJob]:
        return self._list(CvatJob, "/api/jobs", task_id=task.id)

    def jobs_changed(self, since: datetime) -> list[CvatJob]:
        rule = {"and": [{">": [{"var": "updated_date"}, since.isoformat()]}]}
        return self._list(CvatJob, "/api/jobs", filter=json.dumps(rule), **self._scope)

    def job(self, job_id: int) -> CvatJob | None:
        """Return a job, or None if it has been deleted or moved to another project. A hidden one raises a 403."""
        reply = self._send("GET", f"/api/jobs/{job_id}", self._credentials())
        if reply.status_code == 404:
            self._read(CvatRefusal, reply)  # the proxy in front of CVAT also says 404, while CVAT restarts
            return None
        job = self._read(CvatJob, self._checked(reply))
        owner = job.task_id if isinstance(self.followed, CvatTask) else job.project_id
        return job if owner == self.followed.id else None

    def content_of(self, job: CvatJob) -> JobContent:
        return self._get(JobContent, f"/api/jobs/{job.id}/annotations/")

    def meta_of(self, owner: CvatTask | CvatJob) -> MediaMeta:
        kind = "tasks" if isinstance(owner, CvatTask) else "jobs"
        return self._get(MediaMeta, f"/api/{kind}/{owner.id}/data/meta")

    def honeypots_of(self, task: CvatTask) -> dict[int, int]:
        """Return the real frame that each of a task's honeypots stands for."""
        if not task.has_honeypots:
            return {}
        layout = self._get(ValidationLayout, f"/api/tasks/{task.id}/validation_layout")
        return dict(zip(layout.honeypot_frames, layout.honeypot_real_frames, strict=False))

    def user(self, user_id: int) -> CvatUser | None:
        """Return a user, or None if they are gone or hidden from our token."""
        reply = self._send("GET", f"/api/users/{user_id}", self._credentials(), params=self._organization)
        return None if reply.status_code in (403, 404) else self._read(CvatUser, self._checked(reply))

    def add_webhook(self, project: RemoteProject, url: str, ingest_token: str | None) -> RegisteredWebhook | None:
        project_id = self.followed.project_id if isinstance(self.followed, CvatTask) else self.followed.id
        if project_id is None and self.followed.organization is None:
            return None  # CVAT has no webhook for a task alone
        secret = secrets.token_hex(32)
        hook = {
            **({"type": "project", "project_id": project_id} if project_id else {"type": "organization"}),
            "target_url": url,
            "description": "kappawatch",
            "events": webhook.EVENTS,
            "secret": secret,
            "content_type": "application/json",
            "is_active": True,
            "enable_ssl": True,
        }
        reply = self._send("POST", "/api/webhooks", self._credentials(), params=self._organization, json=hook)
        if reply.status_code in (400, 403):
            raise ToolError(
                f"CVAT did not take a webhook to {url} ({reply.status_code}). That needs a token that may write, of "
                "the project's owner or a maintainer. Or connect without a webhook (--no-webhook)."
            )
        return RegisteredWebhook(str(self._read(CvatId, self._checked(reply)).id), secret)

    def remove_webhook(self, hook_id: str) -> None:
        self._call("DELETE", f"/api/webhooks/{quote(hook_id, safe='')}")

    def provoke_event(self, project: RemoteProject, hook_id: str) -> None:
        self._call("POST", f"/api/webhooks/{quote(hook_id, safe='')}/ping")

    @property
    def _scope(self) -> dict[str, Any]:
        return {"task_id" if isinstance(self.followed, CvatTask) else "project_id": self.followed.id}

    @property
    def _organization(self) -> dict[str, int]:
        return {"org_id": self.followed.organization} if self.followed.organization else {}

    def _list(self, model: type[PayloadModel], path: str, **params: Any) -> list[PayloadModel]:
        """Return all pages of a list. They are counted here, since a proxy may spoil the host in `next`."""
        params |= {"sort": "id", "page_size": _PAGE_SIZE, **self._organization}
        listed: list[PayloadModel] = []
        for number in count(1):
            page = self._get(CvatPage[model], path, page=number, **params)  # type: ignore[valid-type]
            listed += page.results
            if not page.next or not page.results:
                break
        return listed

    def _credentials(self) -> dict[str, str]:
        is_session_key = re.fullmatch(r"[0-9a-f]{40}", self._token)  # all that a CVAT before 2.48 has
        return {"Authorization": f"{'Token' if is_session_key else 'Bearer'} {self._token}"}
