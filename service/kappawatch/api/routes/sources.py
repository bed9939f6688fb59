"""Labeling tools: their webhooks and connections."""

from collections.abc import Awaitable, Callable
from datetime import datetime
from typing import Annotated, Any, NamedTuple

from fastapi import APIRouter, Depends, HTTPException, Request
from pydantic import BaseModel, ConfigDict, Field
from sqlalchemy import Connection

from kappawatch.api.access import (
    PROJECT,
    Admin,
    Caller,
    CurrentRuntime,
    LabelGuard,
    ProjectToAdminister,
    ProjectToManage,
    ProjectToRead,
    project_for,
    project_router,
)
from kappawatch.api.bodies import NewSource
from kappawatch.api.lanes import run_in_label_lane
from kappawatch.api.paging import Page, Pages, by_position
from kappawatch.connectors.base import Connector, ToolWebhook
from kappawatch.connectors.registry import CONNECTORS, SourceTool
from kappawatch.domain import clock
from kappawatch.domain.errors import KappawatchError
from kappawatch.intake import connections, webhooks
from kappawatch.store.projects import projects
from kappawatch.store.projects.projects import checked_slug
from kappawatch.store.tools import sources
from kappawatch.store.tools.sources import Source

_guarded = project_router("sources")
_signed = APIRouter(tags=["sources"], prefix=PROJECT)


class SourceDetails(BaseModel):
    model_config = ConfigDict(from_attributes=True)

    tool: SourceTool
    url: str | None = Field(
        description="Null for a source that only sends webhooks, and is not reconciled.",
        examples=["http://localhost:8080"],
    )
    remote_id: str | None
    text_field: str | None
    attribute_fields: list[str]
    options: dict[str, Any] = Field(description="The tool's own options, where they differ from its defaults.")
    notes: list[str] = Field(description="What the admin should know of how this tool's labels are read.")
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


class _Recipient(NamedTuple):
    """Whom a webhook is for."""

    project_id: int
    source: Source | None  # None before the tool's first webhook


class _WebhookGuard(LabelGuard):
    """Lets in a tool's webhooks by their token. As a dependency it gives their `_Recipient`."""

    def __init__(self, tool: str) -> None:
        super().__init__()
        self._tool = tool

    def admit(self, connection: Connection, caller: Caller, request: Request) -> _Recipient:
        project = project_for(connection, caller, request.path_params["slug"])
        return _Recipient(project.id, sources.find(connection, project.id, self._tool))


def _add_webhook_route(connector: Connector, webhook: ToolWebhook) -> None:
    """Add `P/webhooks/{tool}` under the tool's own name, so that the OpenAPI document has its payload and security."""
    schema = {"type": "object", "examples": [webhook.example]}
    documented: dict[str, Any] = {"requestBody": {"content": {"application/json": {"schema": schema}}}}
    description = f"Takes {connector.title}'s payloads as they are. A 2xx reply means that the event is committed."
    routes = _guarded
    admit: Callable[..., object] = _WebhookGuard(connector.tool)
    if webhook.signature:
        documented["security"] = [{webhook.signature.scheme: []}]
        description += " In place of a token it needs their signature."
        routes = _signed
        admit = _signature_check(connector)

    @routes.post(
        f"/webhooks/{connector.tool}",
        status_code=204,
        name=f"{connector.tool.replace('-', '_')}_webhook",
        description=description,
        openapi_extra=documented,
    )
    async def take_webhook(
        request: Request, runtime: CurrentRuntime, recipient: Annotated[_Recipient, Depends(admit)], body: Body
    ) -> None:
        project_id, source = recipient
        await run_in_label_lane(request, webhooks.receive, runtime, project_id, source, connector, body, clock.now())


def _signature_check(connector: Connector) -> Callable[..., Awaitable[_Recipient]]:
    """Return a dependency that gives a signed call's recipient. A refusal does not tell whether it exists."""
    refusal = f"The call is not signed with the secret of this project's {connector.title} webhook."

    def read_source(runtime: CurrentRuntime, slug: str) -> Source:
        try:
            with runtime.database.read() as connection:
                project = projects.get(connection, checked_slug(slug))
                return sources.get(connection, project.id, connector.tool)
        except KappawatchError:
            raise HTTPException(401, refusal) from None

    async def find_source(request: Request, runtime: CurrentRuntime, slug: str) -> Source:
        """Runs before the body is read."""
        return await run_in_label_lane(request, read_source, runtime, slug)

    async def check(
        runtime: CurrentRuntime,
        source: Annotated[Source, Depends(find_source)],
        body: Body,
        request: Request,
    ) -> _Recipient:
        if not await run_in_label_lane(request, webhooks.is_signed, runtime, source, connector, body, request.headers):
            raise HTTPException(401, refusal)
        return _Recipient(source.project_id, source)

    return check


for _connector in CONNECTORS.values():
    if _connector.webhook:
        _add_webhook_route(_connector, _connector.webhook)


@_guarded.get("/sources", response_model=Page[SourceDetails])
def list_sources(runtime: CurrentRuntime, project: ProjectToRead, pages: Pages) -> object:
    """The tools that send labels, each with its last event, last reconcile and last error."""
    with runtime.database.read() as connection:
        found = sources.of_project(connection, project.id)
    return pages.reply(by_position([SourceDetails.model_validate(source) for source in found]))


@_guarded.put("/sources/{tool}")
def connect_source(runtime: CurrentRuntime, _: Admin, slug: str, tool: SourceTool, new: NewSource) -> ConnectedSource:
    """Creates the project if need be, registers the webhook, checks that events arrive, and starts the backfill."""
    connected = connections.connect_and_backfill(runtime, slug, tool, **new.model_dump())
    details = SourceDetails.model_validate(connected.source)
    return ConnectedSource(**dict(details), webhook_url=connected.webhook_url, event_arrived=connected.event_arrived)


@_guarded.post("/sources/{tool}/reconcile", status_code=202)
def reconcile_source(runtime: CurrentRuntime, project: ProjectToManage, tool: SourceTool) -> SourceDetails:
    """Has every task listed again, within a few seconds."""
    return SourceDetails.model_validate(connections.reconcile_soon(runtime, project.id, tool))


@_guarded.delete("/sources/{tool}", status_code=204)
def disconnect_source(runtime: CurrentRuntime, project: ProjectToAdminister, tool: SourceTool) -> None:
    """Removes the webhook that connecting registered, and forgets the tool's token. The labels stay."""
    connections.disconnect_tool(runtime, project.id, tool)


router = APIRouter()
router.include_router(_guarded)
router.include_router(_signed)
