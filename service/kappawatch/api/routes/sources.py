"""Labeling tools: their webhooks and connections."""

from datetime import datetime
from typing import Annotated, Any

from fastapi import APIRouter, Depends, HTTPException, Request
from pydantic import BaseModel, ConfigDict, Field

from kappawatch.api.access import (
    PROJECT,
    Admin,
    CurrentRuntime,
    ProjectToIngest,
    ProjectToManage,
    ProjectToRead,
    project_router,
)
from kappawatch.api.bodies import NewSource
from kappawatch.api.paging import Page, Pages, by_position
from kappawatch.domain import clock
from kappawatch.domain.annotations import Tool
from kappawatch.domain.errors import KappawatchError
from kappawatch.intake import connections, webhooks
from kappawatch.store.projects import projects
from kappawatch.store.projects.projects import checked_slug
from kappawatch.store.tools import sources
from kappawatch.store.tools.sources import Source

_guarded = project_router("sources")
_signed = APIRouter(tags=["sources"], prefix=PROJECT)

_NOT_SIGNED = "The call is not signed with the secret of this project's Argilla webhook."


def _tools_payload(example: dict[str, Any]) -> dict[str, Any]:
    return {"requestBody": {"content": {"application/json": {"schema": {"type": "object", "examples": [example]}}}}}


_FROM_LABEL_STUDIO = _tools_payload({"action": "ANNOTATIONS_DELETED", "annotations": [{"id": 7}]})
_FROM_ARGILLA = {**_tools_payload({"type": "ping", "data": {}}), "security": [{"signature": []}]}


class SourceDetails(BaseModel):
    model_config = ConfigDict(from_attributes=True)

    tool: Tool
    url: str | None = Field(
        description="Null for a source that only sends webhooks, and is not reconciled.",
        examples=["http://localhost:8080"],
    )
    remote_id: str | None
    text_field: str | None
    last_event_at: datetime | None
    last_reconcile_at: datetime | None = Field(description="When the last one that succeeded began.")
    last_error: str | None = Field(description="It stays after the cause has gone; see `last_error_at`.")
    last_error_at: datetime | None
    failures: int = Field(description="Reconciles that have failed since the last that succeeded.")
    tasks_read: int | None = Field(description="By the running or the last listing of every task.")
    tasks_total: int | None


class ConnectedSource(SourceDetails):
    webhook_url: str | None = None
    event_arrived: bool | None = Field(default=None, description="Whether the tool's test event reached us.")


async def _body(request: Request) -> bytes:
    return await request.body()


Body = Annotated[bytes, Depends(_body)]


@_guarded.post("/webhooks/label-studio", status_code=204, openapi_extra=_FROM_LABEL_STUDIO)
def label_studio_webhook(runtime: CurrentRuntime, project: ProjectToIngest, body: Body) -> None:
    """Takes Label Studio's payloads as they are. A 2xx reply means that the event is committed."""
    webhooks.from_label_studio(runtime, project.id, body, clock.now())


def _argilla_source(runtime: CurrentRuntime, slug: str) -> Source:
    """Runs before the body is read. Its refusal does not tell whether the project exists."""
    try:
        with runtime.database.read() as connection:
            return sources.get(connection, projects.get(connection, checked_slug(slug)).id, "argilla")
    except KappawatchError:
        raise HTTPException(401, _NOT_SIGNED) from None


@_signed.post("/webhooks/argilla", status_code=204, openapi_extra=_FROM_ARGILLA)
def argilla_webhook(
    runtime: CurrentRuntime, source: Annotated[Source, Depends(_argilla_source)], body: Body, request: Request
) -> None:
    """Takes Argilla's payloads as they are. In place of a token it needs their Standard Webhooks signature."""
    if not webhooks.signed_by_argilla(runtime, source, body, request.headers):
        raise HTTPException(401, _NOT_SIGNED)
    webhooks.from_argilla(runtime, source, body, clock.now())


@_guarded.get("/sources", response_model=Page[SourceDetails])
def list_sources(runtime: CurrentRuntime, project: ProjectToRead, pages: Pages) -> object:
    """The tools that send labels, each with its last event, last reconcile and last error."""
    with runtime.database.read() as connection:
        found = sources.of_project(connection, project.id)
    return pages.reply(by_position([SourceDetails.model_validate(source) for source in found]))


@_guarded.put("/sources/{tool}")
def connect_source(runtime: CurrentRuntime, _: Admin, slug: str, tool: Tool, new: NewSource) -> ConnectedSource:
    """Creates the project if need be, registers the webhook, checks that events arrive, and starts the backfill."""
    connected = connections.connect_and_backfill(runtime, slug, tool, **new.model_dump())
    details = SourceDetails.model_validate(connected.source)
    return ConnectedSource(**dict(details), webhook_url=connected.webhook_url, event_arrived=connected.event_arrived)


@_guarded.post("/sources/{tool}/reconcile", status_code=202)
def reconcile_source(runtime: CurrentRuntime, project: ProjectToManage, tool: Tool) -> SourceDetails:
    """Has every task listed again, within a few seconds."""
    return SourceDetails.model_validate(connections.reconcile_soon(runtime, project.id, tool))


@_guarded.delete("/sources/{tool}", status_code=204)
def disconnect_source(runtime: CurrentRuntime, project: ProjectToManage, tool: Tool) -> None:
    """Removes the webhook that connecting registered, and forgets the tool's token. The labels stay."""
    connections.disconnect_tool(runtime, project.id, tool)


router = APIRouter()
router.include_router(_guarded)
router.include_router(_signed)
