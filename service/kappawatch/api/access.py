"""Who may call what. Every route under /api names one guard, which runs before the body is read."""

import hmac
from collections.abc import Awaitable, Callable, Coroutine
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any

from fastapi import APIRouter, Depends, HTTPException, Path, Request, Response, params
from fastapi.concurrency import run_in_threadpool
from fastapi.routing import APIRoute
from fastapi.security import HTTPBearer
from fastapi.security.utils import get_authorization_scheme_param
from sqlalchemy import Connection

from kappawatch.api.lanes import download_turn, run_in_label_lane
from kappawatch.api.query import KnownParameters
from kappawatch.domain import limits
from kappawatch.platform import json_size
from kappawatch.runtime import Runtime
from kappawatch.store.projects import projects, tokens
from kappawatch.store.projects.projects import SLUG_PATTERN, Project, checked_slug
from kappawatch.store.projects.tokens import TokenRole

PROJECT = "/projects/{slug}"
_CHECKED_AT_ONCE_BYTES = 2**16  # quicker than handing it to a thread
_InThread = Callable[..., Awaitable[object]]
_bearer = HTTPBearer(auto_error=False, scheme_name="token", description="The admin token, or a project's token.")


@dataclass(frozen=True)
class Caller:
    role: TokenRole
    project: Project | None = None  # None for the admin
    name: str = tokens.ADMIN_NAME  # under which their actions are recorded
    rater: str | None = None  # for a rater's token

    @property
    def project_id(self) -> int | None:
        return self.project.id if self.project else None

    def may(self, needed: TokenRole) -> bool:
        return tokens.includes(self.role, needed)


def identify(runtime: Runtime, connection: Connection, secret: str) -> Caller | None:
    """Return whom a token stands for, or None if it is unknown or revoked."""
    given = runtime.settings.admin_token
    if given and hmac.compare_digest(tokens.digest_of(secret), tokens.digest_of(given.get_secret_value())):
        return Caller("admin")
    found = tokens.find(connection, secret)
    if found is None:
        return None
    token, project = found
    return Caller(token.role, project, token.recorded_as, token.rater)


def project_for(connection: Connection, caller: Caller, slug: str) -> Project:
    """Return the project if the caller may have it. A project's token does not learn which others exist."""
    slug = checked_slug(slug)
    if caller.role == "admin":
        return projects.get(connection, slug)
    if caller.project and caller.project.slug == slug:
        return caller.project
    raise HTTPException(403, "This token belongs to another project.")


class Guard:
    """Lets in the tokens whose role includes the given one. As a dependency it gives the `Caller`."""

    def __init__(self, role: TokenRole) -> None:
        self.role = role

    def check(self, request: Request) -> None:
        runtime: Runtime = request.app.state.runtime
        scheme, secret = get_authorization_scheme_param(request.headers.get("Authorization"))
        if scheme.lower() != "bearer":
            raise _unauthorized("Send a token, in the header Authorization: Bearer TOKEN.")
        with runtime.database.read() as connection:
            caller = identify(runtime, connection, secret.strip())
            if caller is None:
                raise _unauthorized("The token is unknown or has been revoked.")
            if not caller.may(self.role):
                raise HTTPException(403, f"This call needs a token with the role {self.role}, not {caller.role}.")
            request.state.caller = caller
            request.state.admitted = self.admit(connection, caller, request)

    def admit(self, connection: Connection, caller: Caller, request: Request) -> object:
        return caller

    async def __call__(self, request: Request, _documented: Annotated[object, Depends(_bearer)]) -> object:
        return request.state.admitted


class ProjectGuard(Guard):
    """Also keeps a token to its own project. As a dependency it gives the `Project` that the path names."""

    def admit(self, connection: Connection, caller: Caller, request: Request) -> object:
        return project_for(connection, caller, request.path_params["slug"])


class LabelGuard(ProjectGuard):
    """Lets in labels and webhooks. Its route is asynchronous, and does its work with `run_in_label_lane`."""

    def __init__(self) -> None:
        super().__init__("ingest")


class GuardedRoute(APIRoute):
    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        # A route without a guard fails here, at import.
        (guard,) = (each.call for each in self.dependant.dependencies if isinstance(each.call, Guard))
        handle = super().get_route_handler()

        takes_json = self.body_field is not None and not isinstance(self.body_field.field_info, params.Form)
        parameters = KnownParameters(self.dependant)
        is_webhook = "/webhooks/" in self.path  # a tool may never send a refused event again

        async def guarded(request: Request) -> Response:
            in_thread: _InThread = run_in_threadpool
            if isinstance(guard, LabelGuard):
                in_thread = partial(run_in_label_lane, request)
            await in_thread(guard.check, request)
            if not is_webhook:
                parameters.check(request)
            if takes_json:
                await _check_size(await request.body(), in_thread)
            async with download_turn(request):
                return await handle(request)

        return guarded


async def _check_size(body: bytes, in_thread: _InThread) -> None:
    check = partial(
        json_size.check, values=limits.JSON_VALUES, containers=limits.JSON_VALUES, nesting=limits.JSON_NESTING
    )
    if len(body) < _CHECKED_AT_ONCE_BYTES:
        check(body)
    else:
        await in_thread(check, body)


def guarded_router(tag: str) -> APIRouter:
    return APIRouter(route_class=GuardedRoute, tags=[tag])


async def _documented_slug(slug: Annotated[str, Path(examples=["reviews"], pattern=SLUG_PATTERN)]) -> None:
    """Guards read the slug before FastAPI does; this puts it in the OpenAPI document."""


def project_router(tag: str) -> APIRouter:
    """Return a router for guarded routes under one project."""
    return APIRouter(route_class=GuardedRoute, tags=[tag], prefix=PROJECT, dependencies=[Depends(_documented_slug)])


def _unauthorized(detail: str) -> HTTPException:
    return HTTPException(401, detail, headers={"WWW-Authenticate": "Bearer"})


async def _runtime(request: Request) -> Runtime:
    runtime: Runtime = request.app.state.runtime
    return runtime


async def _caller(request: Request) -> Caller:
    caller: Caller = request.state.caller
    return caller


CurrentCaller = Annotated[Caller, Depends(_caller)]


async def _caller_name(caller: CurrentCaller) -> str:
    return caller.name


CallerName = Annotated[str, Depends(_caller_name)]
CurrentRuntime = Annotated[Runtime, Depends(_runtime)]
Admin = Annotated[Caller, Depends(Guard("admin"))]
Manager = Annotated[Caller, Depends(Guard("manage"))]
Reader = Annotated[Caller, Depends(Guard("read"))]
# For whatever sets or shows an address that the service calls.
ProjectToAdminister = Annotated[Project, Depends(ProjectGuard("admin"))]
ProjectToManage = Annotated[Project, Depends(ProjectGuard("manage"))]
ProjectOfRater = Annotated[Project, Depends(ProjectGuard("rater"))]
ProjectToRead = Annotated[Project, Depends(ProjectGuard("read"))]
ProjectToLabel = Annotated[Project, Depends(LabelGuard())]
ProjectToIngest = Annotated[Project, Depends(ProjectGuard("ingest"))]
